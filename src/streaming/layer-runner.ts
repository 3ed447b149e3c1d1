/** Runs one layer: keeps its tiles planned, built, up to date and freed, most urgent first, in steps that fit a budget. */
import { touches } from "../base/geometry.js";
import { finish } from "../base/steps.js";
import type { Ground } from "../ground/ground.js";
import type { Task } from "./frame-budget.js";
import type { GroundChange, GroundChanges } from "./ground-changes.js";
import { PRIORITY } from "./job-queue.js";
import { removePieces } from "./scene-sink.js";
import type { SourceState } from "./source.js";
import type { OwnLayer, Readiness, Steps, StreamTile } from "./stream-layer.js";
import { JobFailed, TileBuild, type BuildHost } from "./tile-build.js";
import { planTiles } from "./tile-plan.js";

/** A tile starts only while fewer builds than this are ahead of it. That bounds the results which wait to be shown. */
const LOOKAHEAD = 24;
/** While the last plan still has work to give, a new one is made only every so many frames, or sooner after a teleport. */
const BUSY_PLAN_FRAMES = 8;
const SUDDEN_PLAN_FRAMES = 4;
const CHANGES_PER_STEP = 48;

export interface LayerHost extends BuildHost {
  readonly changes: GroundChanges;
  sources(areDrawn: boolean): readonly SourceState[];
}

interface Running<Tile, Content> {
  readonly tile: Tile;
  readonly build: TileBuild<Content>;
  readonly steps: Steps<Content>;
  /** Of the changes that it will show. */
  readonly staleSince: number;
  awaited?: (() => boolean) | undefined;
  isStepping?: boolean;
}

interface Entry<Tile, Content> {
  tile: Tile;
  isPlanned: boolean;
  shown: { readonly content: Content; readonly level: number } | undefined;
  running: Running<Tile, Content> | undefined;
  /** The time of the oldest change that no build has taken up. */
  staleSince: number;
  hasFailed: boolean;
  /** What it shows was built for another definition. */
  isOutdated?: boolean;
  /** Of its next step. */
  priority: number;
}

export class LayerRunner<Tile extends StreamTile = StreamTile, Content = unknown> implements Task {
  /** Tiles in the scene. */
  shownCount = 0;
  isDisposed = false;
  /** The keys of pieces that an earlier layer has left in the scene. Each stays until its tile is shown, or is not needed. */
  leftovers = new Set<string>();
  readonly layer: OwnLayer<Tile, Content>;
  readonly #host: LayerHost;
  readonly #absorbs: (error: unknown) => boolean;
  readonly #entries = new Map<string, Entry<Tile, Content>>();
  /** Needed, and missing or stale. Those that are being built are in `#running` instead. */
  readonly #due = new Set<Entry<Tile, Content>>();
  readonly #running = new Set<Entry<Tile, Content>>();
  /** In the scene, and no longer needed. */
  readonly #unwanted = new Set<Entry<Tile, Content>>();
  /** The one to step next. Undefined while that is not known. */
  #next: Entry<Tile, Content> | null | undefined;
  /** The ground for which it knows what is stale, and the earliest time at which that may have changed. */
  #ground: Ground;
  #unseenSince: number;
  #noting: Generator<void> | undefined;
  #planning: Generator<void> | undefined;
  #needsPlan = false;
  #plannedIn = -Infinity;
  #planFrames = BUSY_PLAN_FRAMES;

  /** A tile whose build throws an error that `absorbs` takes is left alone until `retry`. Other errors are thrown on. */
  constructor(layer: OwnLayer<Tile, Content>, host: LayerHost, absorbs: (error: unknown) => boolean) {
    this.layer = layer;
    this.#host = host;
    this.#absorbs = absorbs;
    this.#ground = host.changes.ground();
    this.#unseenSince = host.changes.time;
  }

  /** Tiles to be built or freed. A plan that is due counts as one, and so do the edits that it has not looked at. */
  get pending(): number {
    const own = Number(this.isBehind) + Number(this.#needsPlan || this.#planning !== undefined);
    return this.isDisposed ? 0 : own + this.#due.size + this.#running.size + this.#unwanted.size;
  }

  /** Whether there are edits that it has not looked at. */
  get isBehind(): boolean {
    return this.#noting !== undefined || this.#ground !== this.#host.changes.ground();
  }

  get hasStep(): boolean {
    return this.priority >= 0;
  }

  /** Below 0 without a step. */
  get priority(): number {
    if (this.isDisposed) return -1;
    const noting = this.isBehind
      ? Math.max(this.layer.refreshPriority ?? PRIORITY.urgent, PRIORITY.near)
      : -1;
    const freeing = this.#unwanted.size > 0 ? PRIORITY.freeing : -1;
    return Math.max(noting, freeing, this.#choose()?.priority ?? -1, this.#isPlanDue ? PRIORITY.missing : -1);
  }

  /** The time of the oldest change that is not in the scene yet. */
  get staleSince(): number {
    let oldest = Math.min(this.layer.staleSince ?? Infinity, this.isBehind ? this.#unseenSince : Infinity);
    for (const { shown, staleSince, running } of [...this.#due, ...this.#running])
      if (shown) oldest = Math.min(oldest, staleSince, running?.staleSince ?? Infinity);
    return this.isDisposed ? Infinity : oldest;
  }

  get keys(): string[] {
    return [...this.#entries.keys()];
  }

  /** Those that are not in the scene as they should be. */
  get unsettled(): Tile[] {
    return [...this.#due, ...this.#running, ...this.#unwanted].map(({ tile }) => tile);
  }

  get unwanted(): Tile[] {
    return Array.from(this.#unwanted, ({ tile }) => tile);
  }

  tileOf(key: string): Tile | undefined {
    return this.#entries.get(key)?.tile;
  }

  isShown(key: string): boolean {
    return this.#entries.get(key)?.shown !== undefined;
  }

  /** Whether it is in the scene, and shows all changes that have been noted. */
  isCurrent(key: string): boolean {
    const entry = this.#entries.get(key);
    return entry?.shown !== undefined && !entry.running && entry.staleSince === Infinity;
  }

  step(): void {
    // An edit in every frame must not keep it from building, so noting is no step of its own unless it takes several.
    if (this.isBehind && !(this.#noting ??= this.#noteChanges()).next().done) return;
    const next = this.#choose();
    if (this.#freeOne()) return;
    if (this.#isPlanDue && (!next || next.priority < PRIORITY.missing))
      this.#guard(() => (this.#planning ??= this.#plan()).next());
    else if (next) this.#guard(() => this.#advance(next));
  }

  beginFrame(): void {
    this.#next = undefined;
    if (!this.isBehind) this.#unseenSince = this.#host.changes.time;
    this.layer.onFrame?.();
  }

  invalidate(isSudden = false): void {
    if (isSudden) this.#planFrames = SUDDEN_PLAN_FRAMES;
    this.#needsPlan = (this.layer.plan ?? this.layer.tilesFor) !== undefined;
  }

  /** Also drops a plan that has paused, which may list tiles that no longer exist. */
  planAfresh(): void {
    this.#planning = undefined;
    this.invalidate();
  }

  /** Has a tile built, and kept until it is released. */
  need(tile: Tile, isPlanned = false): void {
    if (this.isDisposed) return;
    let entry = this.#entries.get(tile.key);
    if (!entry) {
      entry = {
        tile,
        isPlanned,
        shown: undefined,
        running: undefined,
        staleSince: Infinity,
        hasFailed: false,
        priority: 0,
      };
      this.#entries.set(tile.key, entry);
    }
    entry.tile = tile;
    // Most of what a plan lists is in the scene, and stays as it is.
    const isSettled = entry.shown?.level === (tile.level ?? 0) && entry.staleSince === Infinity;
    if (!this.#unwanted.delete(entry) && isSettled && !entry.running && !this.#due.has(entry)) return;
    this.#review(entry);
    entry.running?.build.prioritize(entry.priority);
  }

  /** Has a tile freed in a later step. */
  release(key: string): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    if (entry.shown) this.#unwanted.add(entry);
    else this.#entries.delete(key);
    this.#stop(entry);
  }

  /** Frees a tile at once. */
  drop(key: string): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    this.#unwanted.delete(entry);
    this.#stop(entry);
    if (!entry.shown) return;
    this.shownCount--;
    this.layer.free(entry.tile, entry.shown.content);
  }

  spoil(key: string, time = this.#host.changes.time): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    entry.staleSince = Math.min(entry.staleSince, time);
    entry.hasFailed = false;
    this.#review(entry);
  }

  /** Has every tile built again, on the ground of another definition. What is in the scene stays until then. */
  restart(): void {
    [this.#ground, this.#noting] = [this.#host.changes.ground(), undefined];
    for (const [key, entry] of this.#entries) {
      this.#stop(entry);
      entry.isOutdated = true;
      this.spoil(key, this.#unseenSince);
    }
    this.invalidate(true);
    this.layer.onRestart?.();
  }

  isOutdated(key: string): boolean {
    return this.#entries.get(key)?.isOutdated ?? false;
  }

  /** Before it is disposed: returns the keys of all that it has in the scene, and will not free them. */
  abandon(): Set<string> {
    const keys = new Set([...this.leftovers, ...this.keys.filter((key) => this.isShown(key))]);
    for (const entry of this.#entries.values()) entry.shown = undefined;
    this.leftovers.clear();
    return keys;
  }

  /** Looks at all edits so far, whatever the budget says. */
  catchUp(): void {
    while (this.isBehind) finish((this.#noting ??= this.#noteChanges()));
  }

  /** Runs one build of a tile to its end, whatever the budget says: the one that has paused, or else a new one. It must wait for nothing. */
  buildNow(key: string): void {
    const entry = this.#entries.get(key);
    if (!entry || this.#unwanted.has(entry)) return this.drop(key);
    do this.#advance(entry);
    while (entry.running);
  }

  retry(): void {
    for (const entry of this.#entries.values()) if (entry.hasFailed) this.spoil(entry.tile.key);
    this.layer.onRetry?.();
  }

  readinessOf(source: SourceState): Readiness {
    if (this.layer.readinessOf) return this.layer.readinessOf(source);
    const readiness = { done: 0, missing: 0 };
    this.#guard(() => {
      for (const { key, level = 0, isOptional, isAwaited = !isOptional } of this.layer.tilesFor?.(source) ??
        []) {
        if (isAwaited)
          readiness[(this.#entries.get(key)?.shown?.level ?? Infinity) <= level ? "done" : "missing"]++;
      }
    });
    return readiness;
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    for (const key of this.keys) this.#guard(() => this.drop(key));
    this.#removeLeftovers();
    this.layer.onDispose?.();
  }

  get #isPlanDue(): boolean {
    const frames = this.#due.size + this.#running.size > 0 ? this.#planFrames : 1;
    return this.#planning !== undefined || (this.#needsPlan && this.#host.frame >= this.#plannedIn + frames);
  }

  #guard(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof JobFailed || this.#absorbs(error))) throw error;
    }
  }

  #priorityOf({ tile, shown, staleSince, running }: Entry<Tile, Content>): number {
    const isRefresh = shown && (running?.staleSince ?? staleSince) < Infinity;
    return (isRefresh ? this.layer.refreshPriority : undefined) ?? tile.priority ?? PRIORITY.inView;
  }

  /** Among equals, a build that has begun goes on, and the others take turns. */
  #choose(): Entry<Tile, Content> | null {
    if (this.#next !== undefined) return this.#next;
    if (this.#due.size + this.#running.size === 0) return null;
    let next: Entry<Tile, Content> | null = null;
    let best = -1;
    for (const entry of this.#due) {
      if (entry.priority <= best) continue;
      next = entry;
      best = entry.priority;
    }
    let ahead = 0;
    for (const entry of this.#running) if (entry.priority >= best) ahead++;
    if (ahead >= LOOKAHEAD) [next, best] = [null, -1];
    for (const entry of this.#running) {
      const isBetter = next?.running ? entry.priority > best : entry.priority >= best;
      if (!isBetter || !(entry.running?.awaited?.() ?? true)) continue;
      next = entry;
      best = entry.priority;
    }
    return (this.#next = next);
  }

  /** Files an entry under what it needs now. */
  #review(entry: Entry<Tile, Content>): void {
    const { tile, shown, running, staleSince, hasFailed } = entry;
    entry.priority = this.#priorityOf(entry);
    const isNeeded = this.#entries.get(tile.key) === entry && !this.#unwanted.has(entry);
    const isBehind = shown?.level !== (tile.level ?? 0) || staleSince < Infinity;
    if (isNeeded && isBehind && !running && !hasFailed) this.#due.add(entry);
    else this.#due.delete(entry);
    this.#next = undefined;
  }

  *#noteChanges(): Generator<void> {
    const { changes } = this.#host;
    const [ground, time] = [changes.ground(), changes.time];
    let count = 0;
    for (const change of changes.between(this.#ground, ground)) {
      for (const key of this.#spoiledBy(change)) this.spoil(key, this.#unseenSince);
      if (++count % CHANGES_PER_STEP === 0) yield;
    }
    for (const key of this.layer.spoiledBetween?.(this.#ground, ground) ?? []) {
      this.spoil(key, this.#unseenSince);
      if (++count % CHANGES_PER_STEP === 0) yield;
    }
    [this.#ground, this.#unseenSince, this.#noting] = [ground, time, undefined];
    this.layer.onChangesNoted?.();
  }

  #spoiledBy(change: GroundChange): Iterable<string> {
    if (this.layer.spoiledBy) return this.layer.spoiledBy(change, this.#unseenSince);
    const keys: string[] = [];
    for (const { tile } of this.#entries.values()) if (touches(tile.area, change.area)) keys.push(tile.key);
    return keys;
  }

  *#plan(): Generator<void> {
    this.#needsPlan = false;
    this.#plannedIn = this.#host.frame;
    this.#planFrames = BUSY_PLAN_FRAMES;
    let tiles: Map<string, Tile>;
    try {
      tiles = yield* planTiles(this.layer, this.#host.sources(this.layer.isDrawn ?? false));
    } finally {
      this.#planning = undefined;
    }
    this.#entries.forEach(({ isPlanned, shown }, key) => {
      const tile = tiles.get(key);
      if (isPlanned && (!tile || (tile.isOptional && !shown))) this.release(key);
    });
    for (const tile of tiles.values())
      if (!tile.isOptional || this.#entries.has(tile.key)) this.need(tile, true);
    this.#removeLeftovers();
  }

  #removeLeftovers(): void {
    const keys = [...this.leftovers].filter((key) => !this.#entries.has(key) && this.leftovers.delete(key));
    if (keys.length > 0) removePieces(this.#host.sink, keys);
  }

  /** Says whether there was a tile to free. */
  #freeOne(): boolean {
    const [entry] = this.#unwanted;
    if (entry) this.#guard(() => this.drop(entry.tile.key));
    return entry !== undefined;
  }

  #start(entry: Entry<Tile, Content>): Running<Tile, Content> {
    const { tile, shown, staleSince } = entry;
    const build = new TileBuild(this.#host, this.#ground, shown?.content, () => (this.#next = undefined));
    build.isOutdated = entry.isOutdated ?? false;
    build.prioritize(entry.priority);
    entry.running = { tile, build, staleSince, steps: this.layer.build(tile, build) };
    entry.staleSince = Infinity;
    this.#running.add(entry);
    this.#review(entry);
    // Freeing is part of the cost of building, so it cannot fall behind builds that ignore the budget.
    if (!shown && this.#freeOne()) this.#freeOne();
    return entry.running;
  }

  /** One step of an entry's build. Its last puts the tile into the scene. */
  #advance(entry: Entry<Tile, Content>): void {
    let { running } = entry;
    let progress: ReturnType<Steps<Content>["next"]>;
    try {
      running ??= this.#start(entry);
      running.isStepping = true;
      progress = running.steps.next();
      running.isStepping = false;
    } catch (error) {
      entry.hasFailed = error instanceof JobFailed || this.#absorbs(error);
      this.#stop(entry);
      throw error;
    }
    // A listener that the build has called may have dropped the tile.
    if (entry.running !== running) return this.#end(running);
    if (progress.done) return this.#commit(entry, running, progress.value);
    running.awaited = typeof progress.value === "function" ? (progress.value as () => boolean) : undefined;
    if (running.awaited) this.#next = undefined;
  }

  #commit(entry: Entry<Tile, Content>, { tile, build }: Running<Tile, Content>, content: Content): void {
    if (!entry.shown) this.shownCount++;
    entry.shown = { content, level: tile.level ?? 0 };
    entry.running = undefined;
    entry.hasFailed = entry.isOutdated = false;
    this.leftovers.delete(tile.key);
    this.#running.delete(entry);
    this.#review(entry);
    // These come last, because they call the game's listeners, which may throw or dispose the stream.
    this.layer.commit(tile, content, build.shown);
    build.commit();
  }

  /** Gives up an entry's build, if it has one. */
  #stop(entry: Entry<Tile, Content>): void {
    const { running } = entry;
    entry.running = undefined;
    entry.staleSince = Math.min(entry.staleSince, running?.staleSince ?? Infinity);
    this.#running.delete(entry);
    this.#review(entry);
    if (running?.isStepping) running.build.abort();
    else if (running) this.#end(running);
  }

  #end({ steps, build }: Running<Tile, Content>): void {
    build.abort();
    steps.return(undefined as Content);
  }
}
