import { applyEdit } from "../ground/apply-edit.js";
import { parseBrush, parseEdit, type Edit, type GroundEdit } from "../ground/edit.js";
import { checkBrush, checkEdit } from "../ground/edit-limits.js";
import type { EditTree } from "../ground/edit-tree.js";
import type { Ground } from "../ground/ground.js";
import { measureChange, type Measurement } from "../ground/measure.js";
import { checkOptions, type KeysOf } from "../base/arguments.js";
import { describe, WorldError } from "../base/errors.js";
import { finish } from "../base/steps.js";
import { findHook } from "../terrain/feature.js";
import { changeOf, Listeners, resultOf, type EditResult, type WorldChange } from "./changes.js";
import type { EditHandler, EditOutcome, Feature, Queries } from "../features/feature.js";
import type { ResolvedDefinition } from "./definition.js";
import { FEATURES } from "./feature-table.js";
import { History } from "./history.js";
import { queriesOf } from "./queries.js";
import type { Follower } from "./redefine/follower.js";
import { loadSaveWriter } from "./saves/save-options.js";
import { Simulations } from "./simulations.js";
import { OpenStroke, type Stroke } from "./stroke.js";
import { lastingOptions, type WorldOptions } from "./world-options.js";

const DEFAULT_UNDO_BYTES = 16 * 1024 * 1024;
const MAX_LISTED_EDITS = 65536;
/** A longer list is measured as it goes, or its result would keep every state on the way alive. */
const MAX_UNMEASURED_EDITS = 32;

/** A state of the ground to come back to. */
export interface Checkpoint {
  /** It may be called any number of times. */
  restore(): void;
}

/** The options of `world.edit` and `world.beginStroke`. */
export interface EditOptions {
  /** Passed on in the `change` event, say to tell local edits from those that came over the network. */
  tag?: unknown;
  /** Makes this edit part of the last undo step, as for a tool that bites again while its button is held. */
  joinUndo?: boolean;
}

const OPTION_KEYS: KeysOf<EditOptions> = { tag: true, joinUndo: true };

/** Made out here, so that it keeps nothing else alive. */
function constant<Value>(value: Value): () => Value {
  return () => value;
}

function isOfFeature(edit: Edit): edit is Exclude<Edit, GroundEdit> {
  return Object.values(FEATURES).some(({ edits }) => edits?.includes(edit.op));
}

function missingFeature({ op }: Edit, path: string): WorldError {
  const [name] = Object.entries(FEATURES).find(([, { edits }]) => edits?.includes(op)) ?? [];
  return new WorldError(
    "invalid-edit",
    `${path}.op is ${describe(op)}, which needs the key "${name}" in the world's definition.`,
  );
}

/** The present state of a world's ground, and every way to another. Each either happens whole or throws before it starts. */
export class Editor {
  readonly listeners = new Listeners();
  readonly history: History;
  /** The streams that take part in a change of definition. */
  readonly followers = new Set<Follower>();
  readonly simulations = new Simulations(() => this.committed);
  definition: ResolvedDefinition;
  features: readonly Feature[];
  queries: Queries;
  options: WorldOptions;
  revision = 0;
  /** Without the open stroke. */
  committed: Ground;
  stroke: OpenStroke | undefined;
  /** Lays the edits of an earlier definition's ground over the present one. The first change of definition sets it. */
  carry: ((from: Ground, to: Ground) => Ground) | undefined;
  #hasChanged = false;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    definition: ResolvedDefinition,
    ground: Ground,
    features: readonly Feature[],
    options: WorldOptions,
  ) {
    this.definition = definition;
    this.features = features;
    this.queries = queriesOf(features);
    this.options = lastingOptions(options);
    this.committed = ground;
    this.history = new History(options.undoBytes ?? DEFAULT_UNDO_BYTES);
    this.simulations.use(features);
  }

  /** With the open stroke. */
  get ground(): Ground {
    return this.stroke?.ground ?? this.committed;
  }

  edit(input: unknown, options: EditOptions): EditResult {
    checkOptions(options, OPTION_KEYS);
    const list: unknown[] = Array.isArray(input) ? input : [input];
    if (list.length > MAX_LISTED_EDITS) {
      throw new WorldError(
        "limit-exceeded",
        `A list holds at most ${MAX_LISTED_EDITS} edits, got ${list.length}.`,
      );
    }
    const pathOf = (index: number): string => (list === input ? `edits[${index}]` : "edit");
    const edits = Array.from(list, (edit, index) => parseEdit(edit, pathOf(index)));
    // A feature checks its own edits.
    edits.forEach(
      (edit, index) => isOfFeature(edit) || checkEdit(this.committed.terrain, pathOf(index), edit),
    );

    let ground = this.committed;
    const pours: (() => void)[] = [];
    const poured: Record<string, number> = {};
    const measurements: Measurement[] = edits.flatMap((edit, index) => {
      const made = this.#make(ground, edit, pathOf(index));
      if (!made) return [];
      const { measurement, pour } = made;
      if (pour) {
        pours.push(() => {
          const volume = pour(this.simulations, ground);
          if (volume === 0) return;
          poured[edit.op] = (poured[edit.op] ?? 0) + volume;
          measurements.push(measurement);
        });
        return [];
      }
      ground = made.ground;
      if (index < MAX_UNMEASURED_EDITS) return [measurement];
      const amounts = measurement.amounts();
      return [{ ...measurement, amounts: constant(amounts) }];
    });
    for (const pour of pours) pour();
    return this.#record(ground, measurements, edits, options, poured);
  }

  /** A stroke that is still open is committed first. */
  beginStroke(input: unknown, options: EditOptions): Stroke {
    checkOptions(options, OPTION_KEYS);
    const brush = parseBrush(input);
    checkBrush(this.committed.terrain, "brush", brush);
    while (this.stroke) this.stroke.commit();
    return (this.stroke = new OpenStroke(this.committed, brush, {
      close: (made) => {
        this.stroke = undefined;
        const outcome = made && this.#outcomeOf(this.committed, made.ground);
        if (!made || !outcome) return this.#record(this.committed, [], [], options);
        return this.#record(outcome.ground, [outcome.measurement], [made.edit], options);
      },
    }));
  }

  step(cause: "undo" | "redo"): boolean {
    const edits = this.history[cause]();
    if (edits) this.#jump(edits, cause);
    return edits !== undefined;
  }

  checkpoint(hasWater: boolean): Checkpoint {
    let marked = this.committed;
    const snapshot = hasWater && this.simulations.snapshot();
    const rewindHistory = this.history.mark();
    return {
      restore: () => {
        if (this.carry && marked.terrain !== this.committed.terrain)
          marked = this.carry(marked, this.committed);
        const { edits } = marked;
        rewindHistory();
        if (snapshot) finish(this.simulations.read(marked, snapshot, snapshot.terrain === marked.terrain))();
        if (edits === this.committed.edits) return;
        if (this.#isSame(edits)) this.#moveTo(this.committed.with(edits));
        else this.#jump(edits, "restore");
      },
    };
  }

  /** Loads and changes of definition run one after another, in the order in which they were asked for. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = Promise.allSettled([result]).then(() => undefined);
    return result;
  }

  /** `revision` is the world's after this load, before any listener edits it. */
  load<Save extends { edits: EditTree; revision: number; take(): void }>(
    read: (ground: Ground) => Promise<Save>,
  ): Promise<Save> {
    return this.inTurn(async () => {
      const save = await read(this.committed);
      const revision = Math.max(this.revision + 1, save.revision);
      save.take();
      this.#replace(save.edits, revision);
      return { ...save, revision };
    });
  }

  #make(ground: Ground, edit: Edit, path: string): EditOutcome | undefined {
    const own = findHook<Feature, EditHandler<never>>(this.features, ({ edits }) => edits?.[edit.op]);
    if (own) return own(ground, edit as never, path);
    if (isOfFeature(edit)) throw missingFeature(edit, path);
    return this.#outcomeOf(ground, applyEdit(ground, edit, path));
  }

  /** Nothing where no surface has moved and no material has changed. */
  #outcomeOf(before: Ground, cut: Ground): EditOutcome | undefined {
    const { ground: after = cut, loose } =
      findHook(this.features, ({ dropLoose }) => dropLoose)?.(before, cut) ?? {};
    const measurement = { ...measureChange(before, after), loose };
    if (!measurement.bounds) return undefined;
    const ground = this.features.reduce(
      (ground, feature) => feature.afterEdit?.(before, ground) ?? ground,
      after,
    );
    return { ground, measurement };
  }

  #replace(edits: EditTree, revision: number): void {
    this.stroke?.cancel();
    this.history.clear();
    this.revision = revision - 1;
    try {
      this.#jump(edits, "load");
    } catch (error) {
      // It came from a listener. The load has happened, and a rejection would say that it had not.
      console.error(error);
    }
  }

  #isSame(edits: EditTree): boolean {
    return edits.digest.equals(this.committed.edits.digest);
  }

  #record(
    ground: Ground,
    measurements: Measurement[],
    edits: Edit[],
    { tag, joinUndo = false }: EditOptions,
    poured?: object,
  ): EditResult {
    const result = resultOf(
      [this.committed, ground],
      this.queries,
      measurements.length > 0,
      () => measurements,
    );
    if (!result.changed) return result;
    Object.assign(result, poured);
    if (ground !== this.committed) this.history.record(this.committed.edits, ground.edits, joinUndo);
    this.#moveTo(ground);
    this.listeners.tell(
      changeOf(result, {
        cause: "edit",
        edits,
        revision: ++this.revision,
        ...(tag !== undefined && { tag }),
      }),
    );
    return result;
  }

  #jump(edits: EditTree, cause: WorldChange["cause"]): void {
    const before = this.committed;
    const after = before.with(edits);
    const changed = cause !== "load" || !this.#isSame(edits);
    const result = resultOf(
      [before, after],
      this.queries,
      changed,
      () => [measureChange(before, after)],
      false,
    );
    this.#moveTo(after);
    this.listeners.tell(changeOf(result, { cause, edits: [], revision: ++this.revision }));
  }

  #moveTo(ground: Ground): void {
    // If it fails, `world.save` tries again and reports that.
    if (!this.#hasChanged) void Promise.allSettled([loadSaveWriter()]);
    this.#hasChanged = true;
    this.committed = ground;
    this.stroke?.rebase(ground);
  }
}
