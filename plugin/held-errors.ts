/** A game's listener that throws must not leave the stream's work half done, so its error waits until that work is. */
import { Observable, type Observer } from "@babylonjs/core/Misc/observable.pure.js";

export class HeldErrors {
  #first: { readonly error: unknown } | undefined;

  createObservable<Value>(onObserverAdded?: (observer: Observer<Value>) => void): Observable<Value> {
    const observable = new Observable<Value>(onObserverAdded);
    const notify = observable.notifyObservers.bind(observable);
    observable.notifyObservers = (...event) => this.attempt(() => notify(...event)) ?? false;
    return observable;
  }

  /** Runs something that may call the game. Undefined if it threw. */
  attempt<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.#first ??= { error };
      return undefined;
    }
  }

  /** Throws the first error since the last call, if there was one. */
  release(): void {
    const first = this.#first;
    this.#first = undefined;
    if (first) throw first.error;
  }
}
