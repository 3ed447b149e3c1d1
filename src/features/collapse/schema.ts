/** The definition's `collapse`. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { fields, numberIn } from "../../base/schema.js";

/** In cells of the lattice, since the search's time depends on those. */
const DEFAULT_SAMPLES = 1 << 16;
const MAX_SAMPLES = 1 << 24;

/** How ground falls. */
export interface CollapseDefinition {
  /**
   * The largest piece that falls, in cubic metres. A larger one stays in the air, and with 0 all do. Default: 65,536 cells, which
   * is 8,192 m³ at a `cellSize` of 0.5.
   */
  maxVolume?: number;
}

export const collapseSchema = fields({
  /** The largest piece that falls, in cubic metres. With 0 nothing falls. Default: 65,536 cells. */
  maxVolume: v.optional(numberIn(0, Number.MAX_VALUE, "a number of 0 or more")),
});

interface Sizes {
  readonly cellSize: number;
  readonly collapse?: CollapseDefinition;
}

/** Of a piece that falls. */
export function maxSamplesOf({ cellSize, collapse }: Sizes): number {
  const maxVolume = collapse?.maxVolume;
  return maxVolume === undefined ? DEFAULT_SAMPLES : maxVolume / (cellSize * cellSize * cellSize);
}

export function checkCollapse(definition: Sizes): void {
  if (maxSamplesOf(definition) <= MAX_SAMPLES) return;
  const { cellSize, collapse } = definition;
  throw new WorldError(
    "limit-exceeded",
    `collapse.maxVolume must be at most ${MAX_SAMPLES * cellSize * cellSize * cellSize} m³ ` +
      `(${MAX_SAMPLES} cells of ${cellSize} m), got ${collapse?.maxVolume}.`,
  );
}
