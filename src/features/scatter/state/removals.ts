/**
 * The items that have been removed. A stack lists the ids of those that stood in it then. A changed definition may have moved
 * them since, so they are looked up by id, in an index of all those lists.
 */
import type { Vec3 } from "../../../base/geometry.js";
import { Table, type Row } from "../../../base/table.js";
import type { Ground } from "../../../ground/ground.js";
import { NO_STACK, Stack } from "../../../ground/stack.js";
import { stackIndex } from "../roots.js";
import { derived } from "./derived.js";

/** For each removed id, the stacks that list it. A save of release 0.1 may list one in several. */
export type Removals = Table<readonly { readonly x: number; readonly z: number }[]>;

export const removalsOf = /* @__PURE__ */ derived<Removals>(
  () => new Table(),
  (removals, before, { edits }) => {
    const changed = new Map<string, { x: number; z: number }[]>();
    for (const [now, was] of edits.differencesFrom(before)) {
      if (now.removed === was.removed) continue;
      const { x, z } = now === NO_STACK ? was : now;
      const elsewhere = (id: string) =>
        (changed.get(id) ?? removals.get(id) ?? []).filter((stack) => stack.x !== x || stack.z !== z);
      const gone = new Set(was.removed);
      for (const id of now.removed ?? []) if (!gone.delete(id)) changed.set(id, [...elsewhere(id), { x, z }]);
      for (const id of gone) changed.set(id, elsewhere(id));
    }
    return removals.with(Array.from(changed, ([id, stacks]) => [id, stacks.length > 0 ? stacks : undefined]));
  },
);

/** The ids that only one of the two has. Those of `ours` have a value. */
export function* removalsBetween(ours: Removals, theirs: Removals): Generator<Row<unknown>> {
  for (const row of ours.changesFrom(theirs)) if (!row[1] || !theirs.get(row[0])) yield row;
}

function relist(
  ground: Ground,
  entries: readonly { id: string; x: number; z: number }[],
  listOf: (listed: readonly string[], ids: Set<string>) => string[],
): Ground {
  const groups = new Map<string, { x: number; z: number; ids: Set<string> }>();
  for (const { id, x, z } of entries) {
    const group = groups.get(`${x} ${z}`) ?? { x, z, ids: new Set() };
    groups.set(`${x} ${z}`, group);
    group.ids.add(id);
  }
  const stacks = Array.from(groups.values(), ({ x, z, ids }) => {
    const old = ground.edits.stackAt(x, z);
    return new Stack(x, z, { ...old, removed: listOf(old.removed ?? [], ids) });
  });
  return ground.with(ground.edits.with(stacks));
}

export function noteRemoved(ground: Ground, items: readonly { id: string; position: Vec3 }[]): Ground {
  const entries = items.map(({ id, position: { x, z } }) => ({
    id,
    x: stackIndex(x, ground),
    z: stackIndex(z, ground),
  }));
  return relist(ground, entries, (listed, ids) => [...listed, ...ids].sort());
}

/** The ground with none of these ids noted as removed. */
export function clearRemoved(ground: Ground, ids: readonly string[]): Ground {
  const removals = removalsOf(ground);
  const entries = ids.flatMap((id) => removals.get(id)?.map((stack) => ({ id, ...stack })) ?? []);
  return relist(ground, entries, (listed, cleared) => listed.filter((id) => !cleared.has(id)));
}
