/**
 * Hears of each ray, cast and proximity query before Havok answers it. This wraps Havok's raw calls, because a character
 * controller makes those itself. Each Havok is wrapped once, for all its worlds, and the wrappers stay.
 */
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Sweep } from "../../src/features/colliders/sweep.js";
import type { Id } from "./havok-internals.js";

type Triple = readonly [number, number, number];
type Turn = readonly [number, number, number, number];

/** The first entries of each kind of query. */
interface Queries {
  HP_World_CastRayWithCollector: readonly [from: Triple, to: Triple];
  HP_World_PointProximityWithCollector: readonly [at: Triple, distance: number];
  HP_World_ShapeProximityWithCollector: readonly [shape: Id, at: Triple, turn: Turn, distance: number];
  HP_World_ShapeCastWithCollector: readonly [shape: Id, turn: Turn, from: Triple, to: Triple];
}

type Calls = { [Name in keyof Queries]: (world: Id, collector: Id, query: Queries[Name]) => unknown };

interface Havok extends Calls {
  HP_Shape_GetBoundingBox(
    shape: Id,
    pose: readonly [Triple, Turn],
  ): [unknown, readonly [min: Triple, max: Triple]];
}

/** `sweep` works out what the query can touch. */
export type QueryListener = (sweep: () => Sweep) => void;

const listenersByHavok = new WeakMap<Havok, Map<QueryListener, bigint>>();

function sweepOf(from: Triple, to: Triple, radius: number): Sweep {
  return { from: { x: from[0], z: from[2] }, to: { x: to[0], z: to[2] }, radius };
}

function wrap(havok: Havok): Map<QueryListener, bigint> {
  const listeners = new Map<QueryListener, bigint>();
  const radiusOf = (shape: Id, turn: Turn): number => {
    const [, [min, max]] = havok.HP_Shape_GetBoundingBox(shape, [[0, 0, 0], turn]);
    return Math.max(-min[0], -min[2], max[0], max[2]);
  };
  const hear = <Name extends keyof Queries>(name: Name, read: (query: Queries[Name]) => Sweep): void => {
    const calls: Calls = havok;
    const ask = calls[name];
    calls[name] = ((world: Id, collector: Id, query: Queries[Name]) => {
      for (const [listener, itsWorld] of listeners) if (itsWorld === world[0]) listener(() => read(query));
      return ask(world, collector, query);
    }) as Calls[Name];
  };
  hear("HP_World_CastRayWithCollector", ([from, to]) => sweepOf(from, to, 0));
  hear("HP_World_PointProximityWithCollector", ([at, distance]) => sweepOf(at, at, distance));
  hear("HP_World_ShapeProximityWithCollector", ([shape, at, turn, distance]) =>
    sweepOf(at, at, radiusOf(shape, turn) + distance),
  );
  hear("HP_World_ShapeCastWithCollector", ([shape, turn, from, to]) =>
    sweepOf(from, to, radiusOf(shape, turn)),
  );
  listenersByHavok.set(havok, listeners);
  return listeners;
}

/** Returns the function that unsubscribes. */
export function beforeQueries(plugin: HavokPlugin, listener: QueryListener): () => void {
  const { _hknp: havok, world } = plugin as unknown as { _hknp: Havok; world: Id };
  const listeners = (listenersByHavok.get(havok) ?? wrap(havok)).set(listener, world[0]);
  return () => void listeners.delete(listener);
}
