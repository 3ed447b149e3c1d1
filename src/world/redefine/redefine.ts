/** `world.redefine`. All that is slow or can fail comes first. The world and its streams then change in one go. */
import { finish } from "../../base/steps.js";
import type { Ground } from "../../ground/ground.js";
import { finishInSlices } from "../../jobs/slices.js";
import { emptyResult } from "../changes.js";
import type { Editor } from "../editor.js";
import type { Scan } from "../load-features.js";
import { queriesOf } from "../queries.js";
import { lastingOptions, type RedefineOptions } from "../world-options.js";
import { EditCarrier } from "./edit-carrier.js";
import type { Follower, Preparation, Prepare, Redefinition } from "./follower.js";
import { loadGround } from "./load-ground.js";

/** For work that calls the game's listeners. It has happened whatever they throw, and a rejection would say that it had not. */
function logErrors(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    console.error(error);
  }
}

function carryCheckpoint(from: Ground, to: Ground): Ground {
  const carrier = new EditCarrier(from, to);
  carrier.check(from.edits);
  return to.with(finish(carrier.carry(from.edits)));
}

/** Leaves the results in the carrier. */
function* carryAhead({ history, committed }: Editor, carrier: EditCarrier): Generator<void> {
  for (const edits of [...history.steps.flatMap(({ before, after }) => [before, after]), committed.edits])
    if (carrier.fits(edits)) yield* carrier.carry(edits);
}

function carryHistory({ history }: Editor, carrier: EditCarrier): void {
  if (!history.steps.every(({ before, after }) => carrier.fits(before) && carrier.fits(after)))
    history.clear();
  // In place, because checkpoints refer to steps.
  for (const step of history.steps)
    [step.before, step.after] = [finish(carrier.carry(step.before)), finish(carrier.carry(step.after))];
}

function abortAll(preparations: readonly Preparation[]): void {
  for (const preparation of preparations) preparation.abort?.();
}

function prepareAll(prepares: readonly Prepare[], redefinition: Redefinition): Preparation[] {
  const preparations: Preparation[] = [];
  try {
    for (const prepare of prepares) preparations.push(prepare(redefinition));
    return preparations;
  } catch (error) {
    abortAll(preparations);
    throw error;
  }
}

interface Switch {
  readonly ground: Ground;
  readonly redefinition: Redefinition;
  readonly options: RedefineOptions;
  readonly carrier: EditCarrier;
}

function switchTo(editor: Editor, next: Switch, preparations: readonly Preparation[]): void {
  const { ground, redefinition, options, carrier } = next;
  carryHistory(editor, carrier);
  const { simulations } = editor;
  // Water lies on the lattice, as edits do.
  const snapshot = ground.cellSize === editor.committed.cellSize ? simulations.snapshot() : ground;
  editor.committed = ground.with(finish(carrier.carry(editor.committed.edits)));
  simulations.use(redefinition.features);
  if (redefinition.difference.ground) finish(simulations.read(editor.committed, snapshot, false))();
  editor.definition = redefinition.definition;
  editor.features = redefinition.features;
  editor.queries = queriesOf(redefinition.features);
  editor.options = lastingOptions(options);
  editor.carry = carryCheckpoint;
  const revision = ++editor.revision;
  logErrors(() =>
    editor.listeners.tell({ ...emptyResult(), changed: true, cause: "redefine", edits: [], revision }, () => {
      for (const preparation of preparations) logErrors(() => preparation.commit());
    }),
  );
}

export async function redefine(editor: Editor, scan: Scan<unknown>, given: RedefineOptions): Promise<void> {
  const options = { ...editor.options, ...given };
  const stopIfAborted = (): void => options.signal?.throwIfAborted();
  stopIfAborted();
  const { ground, redefinition } = await loadGround(editor, scan, options);
  const carrier = new EditCarrier(editor.committed, ground, redefinition.difference.ground);
  await finishInSlices(carryAhead(editor, carrier), stopIfAborted);
  options.onProgress?.(1);

  const prepares = new Map<Follower, Prepare>();
  // Streams, edits and strokes may begin during each download, and in the listeners of a stroke that ends.
  for (;;) {
    for (const follower of editor.followers)
      if (!prepares.has(follower)) prepares.set(follower, await follower());
    stopIfAborted();
    carrier.check(editor.ground.edits);
    finish(carryAhead(editor, carrier));
    const present = Array.from(editor.followers, (follower) => prepares.get(follower) as Prepare);
    const preparations = prepareAll(present, redefinition);
    if (!editor.stroke) return switchTo(editor, { ground, redefinition, options, carrier }, preparations);
    abortAll(preparations);
    logErrors(() => editor.stroke?.commit());
  }
}
