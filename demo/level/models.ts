/** The level's few models, each a list of plain shapes in one mesh. */
import {
  Color3,
  CreateBox,
  CreateCylinder,
  CreateSphere,
  Mesh,
  PBRMaterial,
  VertexBuffer,
  type Scene,
} from "@babylonjs/core";

const SHAPES = {
  box: (scene: Scene) => CreateBox("", {}, scene),
  rod: (scene: Scene) => CreateCylinder("", { height: 1, tessellation: 16 }, scene),
  cone: (scene: Scene) => CreateCylinder("", { height: 1, diameterTop: 0.02, tessellation: 12 }, scene),
  bowl: (scene: Scene) => CreateCylinder("", { height: 1, diameterBottom: 0.5, tessellation: 12 }, scene),
  ball: (scene: Scene) => CreateSphere("", { segments: 6 }, scene),
};
const PAINTS = {
  wood: "#6f4f31",
  iron: "#3b3f46",
  steel: "#aeb6bf",
  brass: "#c9973c",
  red: "#c2452b",
  stone: "#8d897f",
  coal: "#161412",
};

type Triple = [number, number, number];
/** Rods, cones and bowls stand along y until they are turned. */
type Part = [keyof typeof SHAPES, keyof typeof PAINTS, size: Triple, place: Triple, turn?: Triple];

const AHEAD: Triple = [Math.PI / 2, 0, 0];
const fourTimes = (part: (x: number, z: number) => Part): Part[] => [
  part(1, 1),
  part(1, -1),
  part(-1, 1),
  part(-1, -1),
];

const MODELS = {
  pick: [
    ["rod", "wood", [0.035, 0.62, 0.035], [0, 0, 0]],
    ["box", "iron", [0.05, 0.06, 0.09], [0, 0.28, 0]],
    ["cone", "steel", [0.04, 0.24, 0.055], [0, 0.255, 0.155], [1.8, 0, 0]],
    ["cone", "steel", [0.04, 0.2, 0.055], [0, 0.26, -0.135], [-1.8, 0, 0]],
  ],
  drill: [
    ["rod", "red", [0.15, 0.3, 0.15], [0, 0.1, 0], AHEAD],
    ["rod", "iron", [0.165, 0.04, 0.165], [0, 0.1, -0.1], AHEAD],
    ["rod", "iron", [0.11, 0.08, 0.11], [0, 0.1, 0.18], AHEAD],
    ["cone", "steel", [0.1, 0.3, 0.1], [0, 0.1, 0.37], AHEAD],
    ["box", "iron", [0.045, 0.2, 0.06], [0, -0.04, -0.08], [0.25, 0, 0]],
  ],
  cannon: [
    ["rod", "iron", [0.14, 0.62, 0.14], [0, 0.08, 0.12], AHEAD],
    ["ball", "iron", [0.18, 0.18, 0.22], [0, 0.08, -0.17]],
    ["rod", "brass", [0.17, 0.05, 0.17], [0, 0.08, 0.42], AHEAD],
    ["rod", "brass", [0.16, 0.03, 0.16], [0, 0.08, 0.08], AHEAD],
    ["rod", "coal", [0.11, 0.06, 0.11], [0, 0.08, 0.42], AHEAD],
    ["box", "wood", [0.07, 0.12, 0.45], [0, -0.02, 0]],
  ],
  ramp: [
    ["rod", "wood", [0.032, 0.55, 0.032], [0, -0.05, 0], [0.5, 0, 0]],
    ["box", "steel", [0.15, 0.2, 0.012], [0, 0.26, 0.17], [0.5, 0, 0]],
  ],
  torch: [
    ["rod", "wood", [0.035, 0.5, 0.035], [0, -0.05, 0]],
    ["bowl", "iron", [0.085, 0.09, 0.085], [0, 0.2, 0]],
  ],
  crate: [
    ["box", "wood", [0.9, 0.8, 0.9], [0, 0.35, 0]],
    ...fourTimes((x, z) => ["box", "iron", [0.09, 0.84, 0.09], [0.42 * x, 0.35, 0.42 * z]]),
  ],
  lintel: [
    ["box", "wood", [6.6, 0.45, 0.45], [0, 4.9, 0]],
    ...[-1, 1].map((side): Part => ["box", "wood", [0.4, 5.6, 0.4], [2.9 * side, 2, 0]]),
  ],
  beacon: [
    ["rod", "stone", [3, 0.5, 3], [0, 0.15, 0]],
    ["rod", "stone", [1.9, 1.1, 1.9], [0, 0.8, 0]],
    ...fourTimes((x, z) => [
      "rod",
      "iron",
      [0.1, 1.3, 0.1],
      [0.45 * x, 1.7, 0.45 * z],
      [-0.25 * z, 0, 0.25 * x],
    ]),
    ["bowl", "iron", [2, 0.55, 2], [0, 2.4, 0]],
    ...fourTimes((x, z) => [
      "rod",
      "wood",
      [0.2, 1.3, 0.2],
      [0.28 * x, 2.95, 0.28 * z],
      [-0.5 * z, 0, 0.5 * x],
    ]),
  ],
} satisfies Record<string, Part[]>;

export function createModel(scene: Scene, name: keyof typeof MODELS): Mesh {
  const parts = (MODELS[name] as Part[]).map(([shape, paint, size, place, turn = [0, 0, 0]]) => {
    const part = SHAPES[shape](scene);
    const color = Color3.FromHexString(PAINTS[paint]).toLinearSpace().toColor4().asArray();
    part.setVerticesData(
      VertexBuffer.ColorKind,
      Array.from({ length: part.getTotalVertices() }, () => color).flat(),
    );
    part.scaling.set(...size);
    part.position.set(...place);
    part.rotation.set(...turn);
    return part;
  });
  const model = Mesh.MergeMeshes(parts) as Mesh;
  const material = scene.getMaterialByName("painted") ?? new PBRMaterial("painted", scene);
  return Object.assign(model, {
    name,
    receiveShadows: true,
    material: Object.assign(material, { metallic: 0, roughness: 0.55 }),
  });
}

/** It shows its colour in any light. */
export function createGlow(scene: Scene, color: string, alpha = 1): PBRMaterial {
  const albedoColor = Color3.FromHexString(color).toLinearSpace();
  return Object.assign(new PBRMaterial("glow", scene), { unlit: true, albedoColor, alpha });
}
