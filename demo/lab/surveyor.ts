import { keptAssets, type Assets } from "../assets.js";
import type { Design } from "../link.js";
import type { Atlas, SurveyReply, SurveyRequest } from "./survey-worker.js";
import type { Extent } from "./survey.js";

interface SurveyListener {
  onAccepted(): void;
  onAtlas(atlas: Atlas): void;
  onRefusal(message: string): void;
}

/** The page's end of the survey worker. Only the latest request is ever answered. */
export class Surveyor {
  readonly #worker = new Worker(new URL("./survey-worker.ts", import.meta.url), { type: "module" });
  #latest = 0;
  #hasFailed = false;
  /** Those that the worker has. */
  #assets: Assets | undefined;
  readonly #fail: () => void;

  constructor(listener: SurveyListener) {
    this.#fail = () => {
      this.#hasFailed = true;
      listener.onRefusal(
        "The worker that makes the maps has failed. Reload the page: its address keeps the definition.",
      );
    };
    this.#worker.onerror = this.#fail;
    this.#worker.onmessage = ({ data: reply }: MessageEvent<SurveyReply>) => {
      if (reply.id !== this.#latest) return;
      if (reply.status === "accepted") listener.onAccepted();
      else if (reply.status === "surveyed") listener.onAtlas(reply.atlas);
      else listener.onRefusal(reply.message);
    };
  }

  async request({ definition, files }: Design, extent: Extent): Promise<void> {
    if (this.#hasFailed) return this.#fail();
    const request: SurveyRequest = { id: ++this.#latest, json: JSON.stringify(definition), extent };
    const assets = await keptAssets(files);
    if (request.id !== this.#latest) return;
    if (assets !== this.#assets) this.#worker.postMessage({ assets: (this.#assets = assets) });
    this.#worker.postMessage(request);
  }
}
