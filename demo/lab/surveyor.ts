import type { Assets } from "../assets.js";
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

  useAssets(assets: Assets): void {
    this.#worker.postMessage({ assets });
  }

  request(definition: object, extent: Extent): void {
    if (this.#hasFailed) return this.#fail();
    const request: SurveyRequest = { id: ++this.#latest, json: JSON.stringify(definition), extent };
    this.#worker.postMessage(request);
  }
}
