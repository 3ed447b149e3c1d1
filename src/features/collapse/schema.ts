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
  /**
   * The cubic metres that each square metre of a thin neck can hold. A neck is thin if it is under three cells thick. 100 suits rock.
   * Default: any thread holds any piece.
   */
  strength?: number;
}

const atLeastZero = numberIn(0, Number.MAX_VALUE, "a number of 0 or more");

export const collapseSchema = fields({
  /** The largest piece that falls, in cubic metres. With 0 nothing falls. Default: 65,536 cells. */
  maxVolume: v.optional(atLeastZero),
  /** The cubic metres that each square metre of a neck under three cells thick can hold. Default: no limit. */
  strength: v.optional(atLeastZero),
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
