/** The `endlessRivers` layer. Each step reads only the one before it, a bounded way around: lattice, drainage, network, squares, samples. */
import type { Workspace } from "../../kernels/workspace.js";
import { isLeftOut } from "../../terrain/distant.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { BANK_HEIGHT, cutBeds, pourWater } from "./beds.js";
import { Drainage, MOUTH_DEPTH } from "./drainage.js";
import { Gauge } from "./gauge.js";
import { Lattice } from "./lattice.js";
import { Network } from "./network.js";
import type { EndlessRiversLayer } from "./schema.js";
import { Squares, VALLEY_REACH } from "./squares.js";
import { cutValleys } from "./valleys.js";

/** No bed lies deeper under its water. */
const DEEPEST = 12;

export function compileEndlessRivers(layer: EndlessRiversLayer, context: LayerContext): Layer {
  const { width, valleyDepth, maxCut } = layer;
  const lattice = new Lattice(layer, context);
  const squares = new Squares(new Network(new Drainage(layer, lattice)));
  const water = { gauge: new Gauge(squares), seaLevel: lattice.seaLevel };

  /** False for a picture from too far away to show a valley. */
  const begin = (workspace: Workspace): boolean => {
    lattice.probe = workspace.inner;
    return !isLeftOut(2 * VALLEY_REACH, workspace.coarseness);
  };
  const { low, high } = context.below;
  return {
    span: { low: low - valleyDepth - MOUTH_DEPTH - DEEPEST, high: high + BANK_HEIGHT },
    apply(workspace, heights) {
      if (!begin(workspace)) return;
      cutValleys(workspace, heights, squares);
      cutBeds(workspace, heights, water.gauge);
    },
    pour(workspace, heights, planes) {
      if (begin(workspace)) pourWater(workspace, heights, planes, water);
    },
    hiddenDetail: (_area, spacing, hidden) =>
      hidden +
      (spacing > width ? BANK_HEIGHT : 0) +
      (isLeftOut(2 * VALLEY_REACH, spacing) ? valleyDepth + maxCut : 0),
  };
}
