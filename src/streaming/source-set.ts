import type { ChunkScheduler } from "./chunk-scheduler.js";
import { ColliderHold, type Colliders } from "../features/colliders/colliders.js";
import type { Anchor } from "../features/surface/demand.js";
import type { ShownFixtures } from "./fixtures.js";
import type { FoliageScheduler } from "../features/scatter/foliage/foliage-scheduler.js";
import type { ScatterWatch } from "../features/scatter/item-layer.js";
import type { Source } from "./source.js";

/** A place that wants ground, and the colliders held for it. */
interface Place {
  readonly anchor: Anchor | undefined;
  readonly hold: ColliderHold;
}

/** Copies of sources that stay where those stood, until they are released. */
export interface Pin {
  isReady(): boolean;
  release(): void;
}

/** All that follows the sources. */
export interface Followers {
  readonly chunks: ChunkScheduler;
  readonly colliders: Colliders;
  readonly foliage: FoliageScheduler | undefined;
  readonly watch: ScatterWatch;
}

/** The sources of one stream, and the places that `whenReady` has pinned. */
export class SourceSet {
  /** Undefined until the stream has a structure. */
  fixtures: ShownFixtures | undefined;
  readonly #sources = new Set<Source>();
  readonly #pinned = new Set<Place>();
  readonly #chunks: ChunkScheduler;
  readonly #colliders: Colliders;
  readonly #foliage: FoliageScheduler | undefined;
  readonly #watch: ScatterWatch;

  constructor({ chunks, colliders, foliage, watch }: Followers) {
    this.#foliage = foliage;
    this.#watch = watch;
    this.#chunks = chunks;
    this.#colliders = colliders;
  }

  get all(): Source[] {
    return [...this.#sources];
  }

  /** Those that want ground drawn. */
  get anchors(): Anchor[] {
    return [...this.#sources, ...this.#pinned].flatMap(({ anchor }) => (anchor?.viewRadius ? [anchor] : []));
  }

  /** Of all sources that are somewhere. */
  get places(): Anchor[] {
    return this.all.flatMap(({ anchor }) => anchor ?? []);
  }

  get hasPins(): boolean {
    return this.#pinned.size > 0;
  }

  has(source: Source): boolean {
    return this.#sources.has(source);
  }

  add(source: Source): void {
    this.#sources.add(source);
  }

  remove(source: Source): void {
    if (this.#sources.delete(source)) this.#leave(source);
  }

  refresh(): void {
    for (const source of this.#sources) {
      const wantedPicture = Boolean(source.anchor?.viewRadius);
      if (source.refresh()) this.#invalidate(wantedPicture || source.viewRadius > 0);
      // Reading a source may have removed it.
      const area = this.#sources.has(source) ? source.solidArea : undefined;
      if (area) this.#colliders.hold(source.hold, area);
      else this.#colliders.release(source.hold);
    }
    this.fixtures?.beginFrame();
  }

  pin(sources: readonly Source[]): Pin {
    const places = sources.map(({ anchor, solidArea }): Place => {
      const hold = new ColliderHold();
      if (solidArea) this.#colliders.hold(hold, solidArea);
      return { anchor: anchor && { ...anchor, aheadX: anchor.x, aheadZ: anchor.z, isAwaited: true }, hold };
    });
    for (const place of places) this.#pinned.add(place);
    this.#invalidate();

    // Pinned ground stays, so each place is checked only until it is ready.
    let readyPlaces = 0;
    const edits = [this.#chunks.markEdits(), this.#colliders.markEdits(), this.#watch.rounds.mark()];
    if (this.fixtures) edits.push(this.fixtures.markEdits());
    // Plants are ready once they stand on the ground as it was when that became ready.
    let groundTime = Infinity;
    return {
      isReady: () => {
        while (readyPlaces < places.length && this.#readiness([places[readyPlaces]]) === 1) readyPlaces++;
        if (readyPlaces < places.length || !edits.every((areShown) => areShown())) return false;
        if (groundTime === Infinity) groundTime = this.#foliage?.now ?? 0;
        return groundTime < Infinity && this.#readiness(places, groundTime) === 1;
      },
      release: () => {
        for (const place of places) if (this.#pinned.delete(place)) this.#leave(place);
      },
    };
  }

  /** From 0 to 1: for the pinned places while somebody waits, else for the sources where they are. */
  get readiness(): number {
    return this.#readiness(this.#pinned.size > 0 ? this.#pinned : this.#sources);
  }

  /** Plants count as ready if they show all changes up to `plantTime`, and without it as soon as they are shown. */
  #readiness(places: Iterable<Place>, plantTime = -Infinity): number {
    let done = 0;
    let missing = 0;
    for (const { anchor, hold } of places) {
      missing += this.#colliders.missingFrom(hold);
      if (!anchor?.viewRadius) continue;
      const plants = this.#foliage?.readinessOf(anchor, plantTime);
      for (const part of [this.#chunks.readinessOf(anchor), plants, this.fixtures?.readinessOf(anchor)]) {
        done += part?.done ?? 0;
        missing += part?.missing ?? 0;
      }
    }
    return missing === 0 ? 1 : done / (done + missing);
  }

  #leave({ hold }: Place): void {
    this.#colliders.release(hold);
    this.#invalidate();
  }

  #invalidate(changesPicture = true): void {
    this.#watch.invalidate();
    if (!changesPicture) return;
    this.#chunks.invalidate();
    this.#foliage?.invalidate();
    this.fixtures?.invalidate();
  }
}
