/** The contract of all that is streamed: chunks, colliders, plants, structures, and whatever a game adds. */
import type { Area, Vec3 } from "../base/geometry.js";
import type { Ground } from "../ground/ground.js";
import type { GroundChange } from "./ground-changes.js";
import type { SourceState } from "./source.js";
import type { TileBuild } from "./tile-build.js";

/** A part of a layer that is built, shown and freed as a whole. */
export interface StreamTile {
  /** Unique in its layer. */
  readonly key: string;
  /** An edit that touches this has the tile built again. */
  readonly area: Area;
  /** Higher is built first, from 0 to 6. Ground in view is sharpened at 1, and ground near a source at 3. Default 1. */
  readonly priority?: number;
  /** Its level of detail, where 0 is the finest. The tile is built again when this changes. Default 0. */
  readonly level?: number;
  /** It stays if it is there, but is not built. A margin of such tiles keeps a source that paces from making work. */
  readonly isOptional?: boolean;
  /** Whether `whenReady` waits for it. Default: unless it is optional. */
  readonly isAwaited?: boolean;
}

/** Work in small steps. `yield` lets the frame go on, and `yield () => isLoaded` waits until that is true. */
export type Steps<Result> = Generator<unknown, Result, void>;

/** Something that a stream keeps around its sources, and up to date with edits, inside its frame budget. */
export interface StreamLayer<Tile extends StreamTile = StreamTile, Content = unknown> {
  /** Leaves out the sources that want no picture, as those of a server. Default false. */
  readonly isDrawn?: boolean;
  /** The tiles that a source needs. It may be called at any time, and must change nothing. */
  tilesFor(source: Vec3 & { readonly viewRadius: number }): Iterable<Tile>;
  /** Works out a tile's content, and leaves the scene alone. It is given up at any `yield` if the tile is no longer needed. */
  build(tile: Tile): Steps<Content>;
  /** Puts the content into the scene, in place of what the tile had. */
  commit(tile: Tile, content: Content, replaced: Content | undefined): void;
  /** Takes it out of the scene. */
  free(tile: Tile, content: Content): void;
}

/** A layer in a stream. */
export interface LayerHandle {
  /** Has `tilesFor` asked again, for when its answer has changed although no source has moved. */
  invalidate(): void;
  /** Has the tile with this key built again. */
  spoil(key: string): void;
  /** Frees all its tiles at once. Safe to repeat, and runs when the stream is disposed. */
  dispose(): void;
}

/** Tiles that are there, and tiles to come. */
export interface Readiness {
  done: number;
  missing: number;
}

/** What the package's own layers may do beyond that. One that lists no tiles tells its runner what it needs. */
export interface OwnLayer<Tile extends StreamTile = StreamTile, Content = unknown> extends Omit<
  StreamLayer<Tile, Content>,
  "tilesFor" | "build"
> {
  /** Of a tile that is in the scene, and spoiled. Default: the tile's own. */
  readonly refreshPriority?: number;
  /** For a layer that keeps track of edits itself: the time of the oldest that it does not show. */
  readonly staleSince?: number;
  /** It stays in the stream when the definition changes, though a feature has added it. */
  readonly isLasting?: boolean;
  /** Each tile is one piece of the sink, under the tile's key. So a layer of the next definition can take over what is shown. */
  readonly isOnePiecePerTile?: boolean;
  tilesFor?(source: SourceState): Iterable<Tile>;
  /** In place of asking `tilesFor` for each source. It yields nothing to pause. */
  plan?(sources: readonly SourceState[]): Iterable<Tile | undefined>;
  /** The keys of the tiles to build again. Default: of those whose area the change touches. */
  spoiledBy?(change: GroundChange, time: number): Iterable<string>;
  /** More such keys, for what has changed in the tables of features. It is asked once for each pair of states. */
  spoiledBetween?(before: Ground, after: Ground): Iterable<string>;
  build(tile: Tile, build: TileBuild<Content>): Steps<Content>;
  /** In place of counting the awaited tiles of `tilesFor`. */
  readinessOf?(source: SourceState): Readiness;
  /** Whether all that it has in the scene can be drawn. */
  isReady?(): boolean;
  onFrame?(): void;
  onSourcesMoved?(): void;
  /** All changes so far have been through `spoiledBy`. */
  onChangesNoted?(): void;
  /** The definition has changed under all its tiles. */
  onRestart?(): void;
  /** What has failed is to be tried again. */
  onRetry?(): void;
  onDispose?(): void;
}
