/** The `endlessRivers` layer. Each step reads only the one before it, a bounded way around: lattice, drainage, network, squares, samples. */
import type { Workspace } from "../../kernels/workspace.js";
import { isLeftOut } from "../../terrain/distant.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { BANK_HEIGHT, cutBeds, pourWater, type Water } from "./beds.js";
import { Drainage, MOUTH_DEPTH } from "./drainage.js";
import { Gauge } from "./gauge.js";
import { Lattice } from "./lattice.js";
import { Network } from "./network.js";
import type { EndlessRiversLayer } from "./schema.js";
import { DETAILS, Squares, VALLEY_REACH } from "./squares.js";
import { cutValleys } from "./valleys.js";

/** No bed lies deeper under its water. */
const DEEPEST = 12;

export function compileEndlessRivers(layer: EndlessRiversLayer, context: LayerContext): Layer {
  const { width, valleyDepth, maxCut } = layer;
  const lattice = new Lattice(layer, context);
  const squares = new Squares(new Network(new Drainage(layer, lattice)));
  const waters: (Water | undefined)[] = [];

  /** Undefined for a picture from too far away to show a valley. */
  const waterFor = ({ inner, coarseness }: Workspace): Water | undefined => {
    lattice.probe = inner;
    if (isLeftOut(2 * VALLEY_REACH, coarseness)) return undefined;
    const detail = DETAILS.findIndex(({ below }) => coarseness < below);
    return (waters[detail] ??= { gauge: new Gauge(squares, detail), seaLevel: lattice.seaLevel });
  };
  const { low, high } = context.below;
  return {
    span: { low: low - valleyDepth - MOUTH_DEPTH - DEEPEST, high: high + BANK_HEIGHT },
    isBridged: true,
    apply(workspace, heights) {
      const water = waterFor(workspace);
      if (!water) return;
      cutValleys(workspace, heights, squares);
      cutBeds(workspace, heights, water.gauge);
    },
    pour(workspace, heights, planes) {
      const water = waterFor(workspace);
      if (water) pourWater(workspace, heights, planes, water);
    },
    hiddenDetail: (_area, spacing, hidden) =>
      hidden +
      (spacing > width ? BANK_HEIGHT : 0) +
      (isLeftOut(2 * VALLEY_REACH, spacing) ? valleyDepth + maxCut : 0),
  };
}
