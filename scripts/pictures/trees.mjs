/** docs/trees.jpg: each species, skeleton, kind of leaves and L-system, and forks from nearby. */
import { growLSystem } from "../../src/generators/l-systems/l-system.generator.ts";
import { dropUnusedVertices } from "../../src/generators/meshes/groups.ts";
import { growTree } from "../../src/generators/trees/tree.generator.ts";
import { writeContactSheet } from "./contact-sheet.mjs";
import { renderMesh } from "./render.mjs";

const SIZE = 270;
const REACH = 4;
const cell = (label, mesh, pitch = 0.1) => ({ label, ...renderMesh(mesh, { size: SIZE, pitch }) });
const tree = (label, options) => cell(label, growTree({ seed: 1, ...options }));

/** The middle third of a picture of the wood within `REACH` of the trunk at the height `y`. */
function closeUp(label, options, y) {
  const mesh = growTree({ seed: 1, leaves: "none", ...options });
  const isNear = (vertex) =>
    Math.hypot(
      mesh.positions[3 * vertex],
      mesh.positions[3 * vertex + 1] - y,
      mesh.positions[3 * vertex + 2],
    ) <
    0.9 * REACH;
  const indices = mesh.indices.filter((_, at) =>
    mesh.indices.subarray(at - (at % 3), at - (at % 3) + 3).some(isNear),
  );
  const part = dropUnusedVertices({
    ...mesh,
    indices,
    groups: [{ name: "bark", start: 0, count: indices.length }],
  });
  // What lies far outside the middle is pressed into the frame. Two corners that no triangle uses fix that frame.
  const positions = Float32Array.of(...part.positions, -REACH, y - REACH, 0, REACH, y + REACH, 0).map(
    (value, at) => {
      const middle = at % 3 === 1 ? y : 0;
      return Math.min(Math.max(value, middle - REACH), middle + REACH);
    },
  );
  const large = renderMesh({ ...part, positions }, { size: 3 * SIZE, yaw: 0, pitch: 0 });
  const rows = Array.from({ length: SIZE }, (_, row) => 4 * ((SIZE + row) * large.size + SIZE));
  return {
    label,
    size: SIZE,
    texels: Uint8ClampedArray.from(rows.flatMap((at) => [...large.texels.subarray(at, at + 4 * SIZE)])),
  };
}

const colonized = { skeleton: "spaceColonization" };
const cells = [
  ...["broadleaf", "conifer", "palm", "dead", "bush"].map((species) => tree(species, { species })),
  tree("weberPenn, no leaves", { leaves: "none", levels: 3, twigCount: 4 }),
  tree("spaceColonization, no leaves", { ...colonized, leaves: "none" }),
  tree("spaceColonization", colonized),
  closeUp("a fork: weberPenn", {}, 3.6),
  closeUp("a fork: spaceColonization", { ...colonized, seed: 2 }, 3.8),
  ...["cards", "blobs", "clusters"].map((leaves) => tree(leaves, { leaves })),
  tree("droop", {
    leaves: "cards",
    droop: 4,
    tropism: 1,
    lengthFalloff: 1,
    segments: 10,
    leafSize: 0.8,
    leafDensity: 3,
    foliageStart: 0.2,
    crownStart: 0.3,
    color: "#6f8a3a",
  }),
  tree("a poplar", {
    crownRadius: 3,
    trunkRadius: 0.2,
    apicalDominance: 0.85,
    branchCount: 26,
    branchAngle: 0.7,
    tropism: 0.8,
    leafSize: 0.9,
    leafDensity: 1.5,
    color: "#b08a2a",
  }),
  ...["tree", "fern", "plant", "weed"].map((preset) =>
    cell(`L-system: ${preset}`, growLSystem({ preset, seed: 1 }), preset === "fern" ? 0.5 : 0.1),
  ),
  cell(
    "L-system: own rules",
    growLSystem({
      axiom: "FFFA",
      rules: [
        { from: "A", to: "F[&&&B]///[&&&B]///[&&&B]///[&&&B]///[&&&B]////A" },
        { from: "B", to: "F[++L][--L]B" },
      ],
      iterations: 9,
      angle: 0.45,
      angleVariation: 0.08,
      stepFalloff: 0.45,
      height: 8,
      radiusFalloff: 0.4,
      leaves: "needles",
      leafSymbols: "LAB",
      leafSize: 1,
      color: "#3d552c",
    }),
  ),
];
await writeContactSheet("docs/trees.jpg", cells, 5);
