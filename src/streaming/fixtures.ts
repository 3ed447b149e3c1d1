/** What a stream asks of things that are built on its ground and streamed with it. A game that has none bundles none of their code. */
import type { Area } from "../base/geometry.js";
import type { Anchor } from "../features/surface/demand.js";

interface Fixtures {
  /** Sections to be built, checked or removed. */
  readonly pending: number;
  beginFrame(): void;
  /** Returns a test of whether they have followed the edits made so far. */
  markEdits(): () => boolean;
}

/** A holder is any object that stands for a source or a body. */
export interface SolidFixtures extends Fixtures {
  readonly urgentBuilds: number;
  setEnabled(isEnabled: boolean): void;
  hold(holder: object, area: Area): void;
  release(holder: object): void;
  /** Builds what a holder has over an area now, whatever the budget says. Returns whether there was anything to build. */
  buildNow(holder: object, area: Area): boolean;
  missingFrom(holder: object): number;
}

export interface ShownFixtures extends Fixtures {
  /** The sources have moved. */
  invalidate(): void;
  readinessOf(anchor: Anchor): { done: number; missing: number };
  /** Whether all that is in the scene can be drawn. */
  isReady(): boolean;
  dispose(): void;
}
