/** The moments after which a page may never run again. Outside a page there are none. */

interface Page {
  readonly document?: EventTarget & { readonly visibilityState: string };
  addEventListener(type: string, listener: () => void, options: { signal: AbortSignal }): void;
}

export class PageWatch {
  /** The page is being closed, reloaded or left. Only what runs without a pause will run. */
  isLeaving = false;
  readonly #listening = new AbortController();

  constructor(onHidden: () => void) {
    const page = globalThis as unknown as Page;
    const { document } = page;
    if (!document) return;
    const options = { signal: this.#listening.signal };
    const onLeaving = (): void => {
      this.isLeaving = true;
      onHidden();
    };
    // A phone ends a hidden page without another event.
    document.addEventListener("visibilitychange", () => this.isHidden && onHidden(), options);
    // This one comes while the next page is still being fetched, which gives a write some time.
    page.addEventListener("beforeunload", onHidden, options);
    page.addEventListener("pagehide", onLeaving, options);
    page.addEventListener("pageshow", () => (this.isLeaving = false), options);
  }

  /** It draws no frames. */
  get isHidden(): boolean {
    return this.isLeaving || (globalThis as unknown as Page).document?.visibilityState === "hidden";
  }

  dispose(): void {
    this.#listening.abort();
  }
}
