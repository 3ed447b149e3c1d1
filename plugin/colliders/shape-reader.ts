/**
 * Reads bodies' shapes from Havok. The game's objects would not do: a body goes on using a shape that the game has disposed,
 * as a child of a container or as that of a clone's template, and one that the game has set to null.
 */
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { distanceBetween, type Box, type Vec3 } from "../../src/base/geometry.js";
import { BodyShape, type ShapePart } from "./body-shape.js";
import { ALL_GROUPS, type HavokInternals, type Id } from "./havok-internals.js";

/** From this many times a shape's size away, its nearest point is its outermost one to within a thousandth of that size. */
const FAR = 250;
const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };

type Nearest = (shape: Id, point: Vec3) => Vec3 | undefined;

interface Reading {
  readonly shape: BodyShape;
  /** The game's objects for the shape and all inside it. Only these can change it. */
  readonly wrappers: readonly PhysicsShape[];
  /** It was right after this many changes to any shape. */
  changes: number;
}

/** The solid point of a shape that lies furthest to one side along an axis. */
function outermost(nearest: Nearest, id: Id, { min, max }: Box, axis: keyof Vec3, side: 1 | -1): Vec3 {
  const from = { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2, z: (min.z + max.z) / 2 };
  from[axis] += side * FAR * distanceBetween(min, max);
  return nearest(id, from) ?? (side > 0 ? max : min);
}

function solidBoundsOf(nearest: Nearest, id: Id, bounds: Box): Box {
  const cornerAt = (side: 1 | -1): Vec3 => ({
    x: outermost(nearest, id, bounds, "x", side).x,
    y: outermost(nearest, id, bounds, "y", side).y,
    z: outermost(nearest, id, bounds, "z", side).z,
  });
  return { min: cornerAt(-1), max: cornerAt(1) };
}

export class ShapeReader {
  readonly #havok: HavokInternals;
  /** By the game's shape, or by a body whose shape is null. */
  readonly #readings = new WeakMap<PhysicsShape | PhysicsBody, Reading>();
  readonly #changedAt = new WeakMap<PhysicsShape, number>();
  readonly #spines = new WeakMap<BodyShape, readonly Vec3[]>();
  #changes = 0;

  constructor(havok: HavokInternals) {
    this.#havok = havok;
  }

  noteChange(shape: PhysicsShape): void {
    this.#changedAt.set(shape, ++this.#changes);
  }

  /** The same object for as long as nothing about the shape changes. Its ids are good only until the game's code runs. */
  of(body: PhysicsBody): BodyShape | undefined {
    const key = body.shape ?? body;
    const reading = this.#readings.get(key);
    if (reading && this.#isCurrent(reading, body)) return reading.shape;
    const fresh = this.#read(body);
    if (fresh) this.#readings.set(key, fresh);
    return fresh?.shape;
  }

  /** Three points of a shape's solid parts: the nearest to its centre, the lowest and the highest. */
  spineOf(shape: BodyShape): readonly Vec3[] {
    const { id, center, outerRadius } = shape;
    const spine =
      this.#spines.get(shape) ??
      this.#havok.withSolidPoints((nearest) =>
        [0, -1, 1].map(
          (side) => nearest(id, { ...center, y: center.y + side * FAR * outerRadius }) ?? center,
        ),
      );
    this.#spines.set(shape, spine);
    return spine;
  }

  #isCurrent(reading: Reading, body: PhysicsBody): boolean {
    if (!body.shape && this.#havok.shapeIdOf(body)?.[0] !== reading.shape.id[0]) return false;
    if (reading.changes === this.#changes) return true;
    if (reading.wrappers.some((wrapper) => (this.#changedAt.get(wrapper) ?? 0) > reading.changes))
      return false;
    reading.changes = this.#changes;
    return true;
  }

  #read(body: PhysicsBody): Reading | undefined {
    const havok = this.#havok;
    const id = havok.shapeIdOf(body);
    const live = id && havok.liveShapeOf(body);
    if (!id || !live) return undefined;
    const { minimum: min, maximum: max } = live.getBoundingBox();
    const bounds = { min, max };
    const root = body.shape ?? havok.wrapperOf(id);
    const wrappers: PhysicsShape[] = [];
    const shape = havok.withSolidPoints((nearest) => {
      const partsOf = (shape: Id, wrapper = havok.wrapperOf(shape)): ShapePart[] => {
        if (wrapper) wrappers.push(wrapper);
        return (
          havok.childrenOf(shape)?.flatMap((child) => partsOf(child)) ?? [
            {
              id: shape,
              filter: havok.filterOf(shape),
              isTrigger: wrapper?.isTrigger ?? this.#isTrigger(nearest, shape),
            },
          ]
        );
      };
      const parts = partsOf(id, root);
      const isMixed = parts.some(({ isTrigger }) => isTrigger !== parts[0].isTrigger);
      const isHull = root?.type === PhysicsShapeType.CONVEX_HULL;
      return new BodyShape({
        id,
        type: root?.type,
        parts,
        bounds,
        solidBounds: isMixed ? solidBoundsOf(nearest, id, bounds) : bounds,
        centerOfMass: isHull ? body.computeMassProperties().centerOfMass : undefined,
      });
    });
    return { shape, wrappers, changes: this.#changes };
  }

  #isTrigger(nearest: Nearest, shape: Id): boolean {
    const filter = this.#havok.filterOf(shape);
    this.#havok.setFilter(shape, ALL_GROUPS);
    const isSolid = nearest(shape, ORIGIN) !== undefined;
    this.#havok.setFilter(shape, filter);
    return !isSolid;
  }
}
