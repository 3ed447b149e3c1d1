/** Babylon's picks against the triangles of plants, which are instances that Babylon does not know. */
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { along, areaAround, distanceBetween, dot, type Box, type Vec3 } from "../../src/base/geometry.js";
import { boxAround, enterBox, enterPlaced, meetTriangles } from "../../src/base/ray-shapes.js";
import type { ScatterItem } from "../../src/features/scatter/items.js";
import type { World } from "../../src/world/world.js";
import { toVector3 } from "../to-vector3.js";
import type { Vertices } from "./geometry.js";

/** An instance's root is in float32. */
const ROUNDING = 0.01;

/** What a pick needs of a mesh whose instances are matrices. */
export interface PickedPlants {
  readonly vertices: Vertices;
  readonly instances: Float32Array;
  readonly floats: number;
  readonly count: number;
  /** The mesh's. The ray and the instances are relative to it. */
  readonly origin: Vec3;
}

export class PlantPick extends PickingInfo {
  readonly #root: Vec3;
  readonly #normal: Vec3;

  constructor(root: Vec3, normal: Vec3) {
    super();
    this.#root = root;
    this.#normal = normal;
  }

  /** Of the triangle, in the world's space. */
  override getNormal(): Vector3 {
    return toVector3(this.#normal).normalize();
  }

  itemIn(world: World): ScatterItem | undefined {
    const root = this.#root;
    const distanceOf = ({ position }: ScatterItem): number => distanceBetween(position, root);
    return world
      .scatterIn(areaAround(root.x, root.z, ROUNDING))
      .sort((a, b) => distanceOf(a) - distanceOf(b))[0];
  }
}

const shapesByVertices = /* @__PURE__ */ new WeakMap<
  Vertices,
  { positions: Float32Array; box: Box; radius: number }
>();

function shapeOf(vertices: Vertices) {
  let shape = shapesByVertices.get(vertices);
  if (shape) return shape;
  const stride = vertices.layout.reduce((sum, [, size]) => sum + size, 0);
  const positions = vertices.data.filter((_, at) => at % stride < 3);
  const box = boxAround(positions);
  const radius = Math.hypot(
    ...(["x", "y", "z"] as const).map((axis) => Math.max(-box.min[axis], box.max[axis])),
  );
  shapesByVertices.set(vertices, (shape = { positions, box, radius }));
  return shape;
}

export function pickPlants(
  { vertices, instances, floats, count, origin }: PickedPlants,
  ray: Ray,
): PickingInfo {
  const { positions, box, radius } = shapeOf(vertices);
  const { origin: from, direction } = ray;
  const column = (at: number): Vec3 => ({ x: instances[at], y: instances[at + 1], z: instances[at + 2] });
  let pick = new PickingInfo();
  for (let at = 0, range = ray.length; at < count * floats; at += floats) {
    const [root, first] = [column(at + 12), column(at)];
    const nearest = along(
      from,
      direction,
      Math.max(dot(along(root, from, -1), direction), 0) / dot(direction, direction),
    );
    if (distanceBetween(nearest, root) > radius * Math.sqrt(dot(first, first))) continue;
    const entry = enterPlaced(ray, root, [first, column(at + 4), column(at + 8)], (local) =>
      (enterBox(local, box)?.distance ?? Infinity) < range
        ? meetTriangles(local, positions, vertices.indices)
        : undefined,
    );
    if (!entry || entry.distance >= range) continue;
    range = entry.distance;
    pick = new PlantPick(along(origin, root, 1), entry.normal);
    pick.hit = true;
    pick.distance = range * direction.length();
    pick.pickedPoint = toVector3(along(along(origin, from, 1), direction, range));
  }
  return pick;
}
