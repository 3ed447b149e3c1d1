import type { Colliders } from "../features/colliders/colliders.js";
import type { Layers } from "./layers.js";
import type { Source, SourceState } from "./source.js";

/** A place that wants ground. It also stands for the colliders that are held for it. */
interface Place {
  readonly state: SourceState | undefined;
}

/** Copies of sources that stay where those stood, until they are released. */
export interface Pin {
  isReady(): boolean;
  release(): void;
}

/** The sources of one stream, and the places that `whenReady` has pinned. */
export class SourceSet {
  readonly #sources = new Set<Source>();
  readonly #pinned = new Set<Place>();
  readonly #layers: Layers;
  readonly #colliders: Colliders;

  constructor(layers: Layers, colliders: Colliders) {
    this.#layers = layers;
    this.#colliders = colliders;
  }

  get all(): Source[] {
    return [...this.#sources];
  }

  get hasPins(): boolean {
    return this.#pinned.size > 0;
  }

  /** From 0 to 1: for the pinned places while somebody waits, else for the sources where they are. */
  get readiness(): number {
    return this.#readiness(this.hasPins ? this.#pinned : this.#sources);
  }

  /** Of all that are somewhere, or only of those that want a picture. */
  states(areDrawn: boolean): SourceState[] {
    const states: SourceState[] = [];
    for (const places of [this.#sources, this.#pinned])
      for (const { state } of places) if (state && (!areDrawn || state.viewRadius > 0)) states.push(state);
    return states;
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
    let [hasMoved, hasJumped, isDrawn] = [false, false, false];
    for (const source of this.#sources) {
      const wasDrawn = Boolean(source.state?.viewRadius);
      if (source.refresh()) [hasMoved, isDrawn] = [true, isDrawn || wasDrawn || source.viewRadius > 0];
      hasJumped ||= source.hasJumped;
      // Reading a source may have removed it.
      this.#colliders.hold(source, this.#sources.has(source) ? source.solidArea : undefined, source.isRacing);
    }
    if (hasMoved) this.#layers.noteSourcesMoved(isDrawn, hasJumped);
  }

  pin(sources: readonly Source[]): Pin {
    const places = sources.map(({ state, solidArea }): Place => {
      const place = { state: state && { ...state, aheadX: state.x, aheadZ: state.z, isAwaited: true } };
      this.#colliders.hold(place, solidArea);
      this.#pinned.add(place);
      return place;
    });
    this.#layers.noteSourcesMoved(true);

    // Pinned ground stays, so each place is checked only until it is ready.
    let readyPlaces = 0;
    const showsEdits = this.#layers.mark();
    return {
      isReady: () => {
        while (readyPlaces < places.length && this.#readiness([places[readyPlaces]]) === 1) readyPlaces++;
        return readyPlaces === places.length && showsEdits() && this.#readiness(places) === 1;
      },
      release: () => {
        for (const place of places) if (this.#pinned.delete(place)) this.#leave(place);
      },
    };
  }

  #readiness(places: Iterable<Place>): number {
    let [done, missing] = [0, 0];
    for (const place of places) {
      missing += this.#colliders.missingFrom(place);
      for (const part of place.state ? this.#layers.readinessOf(place.state) : []) {
        done += part.done;
        missing += part.missing;
      }
    }
    return missing === 0 ? 1 : done / (done + missing);
  }

  #leave(place: Place): void {
    this.#colliders.hold(place, undefined);
    this.#layers.noteSourcesMoved(true);
  }
}
