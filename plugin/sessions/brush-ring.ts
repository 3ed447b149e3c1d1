import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { Ground } from "../../src/ground/ground.js";
import { along, cross, toUnit, type Vec3 } from "../../src/base/geometry.js";
import type { GroundHit } from "../../src/world/raycast.js";
import { registerBabylonParts } from "../register.js";
import { prepareStreamedMaterial, prepareStreamedMesh } from "../streamed-mesh.js";

const SEGMENTS = 48;
/** The band's inner edge, as a share of the radius. */
const INNER = 0.95;
/** Keeps the band out of the ground between its vertices. A share of the radius. */
const LIFT = 0.015;
const BISECTIONS = 10;
const STEEPEST = 1.5;

/** Where a ball meets the ground on one side: between the solid under its middle and the air over it. */
function outlineOfBall(ground: Ground, { point, normal }: GroundHit, outward: Vec3, radius: number): Vec3 {
  const at = (angle: number): Vec3 =>
    along(along(point, outward, radius * Math.cos(angle)), normal, radius * Math.sin(angle));
  let [low, high] = [-STEEPEST, STEEPEST];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (low + high) / 2;
    if (ground.isSolid(at(middle))) low = middle;
    else high = middle;
  }
  return along(at(high), normal, LIFT * radius);
}

function outlineOfDisc(ground: Ground, { point }: GroundHit, outward: Vec3, radius: number): Vec3 {
  const { x, z } = along(point, outward, radius);
  return { x, y: ground.heightAt(x, z) + LIFT * radius, z };
}

/** A band that lies on the ground where a brush's edge will. */
export class BrushRing {
  readonly mesh: Mesh;
  readonly #positions = new Float32Array(6 * SEGMENTS);
  #shown: unknown[] = [];

  constructor(scene: Scene) {
    registerBabylonParts(scene.getEngine());
    const material = new PBRMaterial("brush ring", scene);
    material.unlit = true;
    material.albedoColor.set(1, 0.8, 0.3);
    material.backFaceCulling = false;
    material.fogEnabled = false;
    material.zOffset = -2;
    prepareStreamedMaterial(material);

    const mesh = (this.mesh = new Mesh("brush ring", scene));
    mesh.setVerticesData(VertexBuffer.PositionKind, this.#positions, true);
    // Unlit or not, the material wants normals.
    mesh.setVerticesData(
      VertexBuffer.NormalKind,
      this.#positions.map((_, at) => Number(at % 3 === 1)),
    );
    mesh.setIndices(
      Array.from({ length: SEGMENTS }, (_, segment) =>
        [0, 1, 2, 1, 3, 2].map((step) => (2 * segment + step) % (2 * SEGMENTS)),
      ).flat(),
    );
    mesh.material = material;
    prepareStreamedMesh(mesh, { isPickable: false });
    mesh.setEnabled(false);
    mesh.onDisposeObservable.add(() => material.dispose());
  }

  /** A height brush `isFlat`: it is a circle on the map. */
  update(ground: Ground, hit: GroundHit | null, radius: number, isFlat: boolean): void {
    this.mesh.setEnabled(hit !== null);
    if (!hit) return;
    const { point } = hit;
    const shown = [ground, point.x, point.y, point.z, radius, isFlat];
    if (shown.every((value, index) => value === this.#shown[index])) return;
    this.#shown = shown;

    const up = isFlat ? { x: 0, y: 1, z: 0 } : hit.normal;
    const first = toUnit(cross(up, Math.abs(up.z) < 0.9 ? { x: 0, y: 0, z: 1 } : { x: 1, y: 0, z: 0 }));
    const second = cross(up, first);
    for (let vertex = 0; vertex < 2 * SEGMENTS; vertex++) {
      const angle = (2 * Math.PI * (vertex >> 1)) / SEGMENTS;
      const outward = along(along({ x: 0, y: 0, z: 0 }, first, Math.cos(angle)), second, Math.sin(angle));
      const { x, y, z } = (isFlat ? outlineOfDisc : outlineOfBall)(
        ground,
        hit,
        outward,
        vertex & 1 ? radius : INNER * radius,
      );
      this.#positions.set([x - point.x, y - point.y, z - point.z], 3 * vertex);
    }
    this.mesh.position.set(point.x, point.y, point.z);
    this.mesh.updateVerticesData(VertexBuffer.PositionKind, this.#positions, true);
  }
}
