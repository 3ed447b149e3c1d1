/** A stream's observables for the items that the game makes itself. */
import type { Observable, Observer } from "@babylonjs/core/Misc/observable.pure.js";
import type { ScatterItem } from "../src/features/scatter/items.js";
import type { StreamerOptions } from "../src/streamer-options.js";
import type { HeldErrors } from "./held-errors.js";

export class ItemEvents {
  readonly onEnter: Observable<ScatterItem>;
  readonly onChange: Observable<ScatterItem>;
  readonly onLeave: Observable<ScatterItem>;
  readonly streamerOptions: StreamerOptions = {
    hearsScatter: () => this.#all.some((observable) => observable.hasObservers()),
    onScatterEnter: (item) => {
      this.#entering = item;
      this.onEnter.notifyObservers(item);
      this.#entering = undefined;
    },
    onScatterChange: (item) => this.onChange.notifyObservers(item),
    onScatterLeave: (item) => this.onLeave.notifyObservers(item),
  };
  /** The item that listeners are being told of. */
  #entering: ScatterItem | undefined;

  constructor(errors: HeldErrors, entered: () => readonly ScatterItem[]) {
    const catchUp = (observer: Observer<ScatterItem>): void => {
      // `notifyObserver` calls a callback without its scope.
      if (observer.scope) observer.callback = observer.callback.bind(observer.scope);
      for (const item of entered()) {
        // A listener that another has just added is still to hear of that item in its turn.
        if (item !== this.#entering) errors.attempt(() => this.onEnter.notifyObserver(observer, item));
      }
    };
    this.onEnter = errors.createObservable(catchUp);
    this.onChange = errors.createObservable();
    this.onLeave = errors.createObservable();
  }

  clear(): void {
    for (const observable of this.#all) observable.clear();
  }

  get #all(): Observable<ScatterItem>[] {
    return [this.onEnter, this.onChange, this.onLeave];
  }
}
