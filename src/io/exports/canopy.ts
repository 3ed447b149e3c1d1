/** A map's trees, as seen from above. */
import type { Ground } from "../../ground/ground.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import { clamp, lengthOf, squareOf, type Area } from "../../base/geometry.js";
import { linearColor } from "../../base/portable.js";
import { finish, type Progress } from "../../base/steps.js";
import { dearestStep } from "../../features/scatter/graph.js";
import { Stand } from "../../features/scatter/items.js";
import { Scatter, squaresUnder } from "../../features/scatter/scatter.js";
import { addedStandsIn } from "../../features/scatter/state/additions.js";
import { areaOfGrid } from "./job.js";

/** Past this many points only a share of the trees is drawn, each wider to make up for it. */
const MAX_POINTS = 1_000_000;
const SHARES = [1, 1 / 2, 1 / 4];
const TILE = 256;
/** A crown's radius over the tree's height. */
const CROWN = 0.24;
/** In pixels: a smaller crown is drawn this wide, and fainter. */
const LEAST_RADIUS = 0.8;

/** Four values for each pixel of a grid: linear red, green and blue, times the fourth, which is how much of it is covered. */
export type Canopy = Float32Array;

interface Crown {
  /** In pixels. */
  readonly column: number;
  readonly row: number;
  readonly radius: number;
  readonly color: readonly number[];
}

/** A disc that is lit from the north-west. */
function drawCrown(canopy: Canopy, { columns, rows }: SampleGrid, crown: Crown): void {
  const radius = Math.max(crown.radius, LEAST_RADIUS);
  const opacity = (crown.radius * crown.radius) / (radius * radius);
  const span = (middle: number, count: number): number[] => [
    Math.max(Math.floor(middle - radius), 0),
    Math.min(Math.ceil(middle + radius), count - 1),
  ];
  const [[left, right], [bottom, top]] = [span(crown.column, columns), span(crown.row, rows)];
  for (let row = bottom; row <= top; row++) {
    for (let column = left; column <= right; column++) {
      const [east, north] = [column - crown.column, row - crown.row];
      const cover = opacity * clamp(radius + 0.5 - lengthOf(east, 0, north), 0, 1);
      const light = 0.62 + 0.3 * clamp((north - east) / radius, -1.3, 1.3);
      const at = 4 * (row * columns + column);
      for (let channel = 0; channel < 3; channel++)
        canopy[at + channel] += cover * (light * crown.color[channel] - canopy[at + channel]);
      canopy[at + 3] += cover * (1 - canopy[at + 3]);
    }
  }
}

function shareFor({ plan, graph }: Scatter, layers: readonly number[], area: Area): number | undefined {
  const pointsAt = (share: number): number =>
    layers.reduce(
      (sum, layer) =>
        sum + dearestStep(plan.nodes, graph.stepsTo(plan.layers[layer].output), area, share).points,
      0,
    );
  return SHARES.find((share) => pointsAt(share) <= MAX_POINTS);
}

/** Undefined where the world has no trees, or the area too many to draw. */
export function* drawCanopy(ground: Ground, grid: SampleGrid): Progress<Canopy | undefined> {
  const scatter = Scatter.of(ground.terrain);
  const { assets } = scatter.plan;
  // An asset without a recipe may be a model of any colour, or a marker that is never drawn.
  const isTree = assets.map(({ kind, shapes }) => kind === "tree" && shapes.length > 0);
  const layers = scatter.plan.layers.flatMap((layer, index) =>
    layer.assets.some((asset) => isTree[asset]) ? index : [],
  );
  const area = areaOfGrid(grid);
  const share = shareFor(scatter, layers, area);
  if (layers.length === 0 || share === undefined) return undefined;

  const colors = assets.map(({ color }) => linearColor(color));
  const canopy = new Float32Array(4 * grid.columns * grid.rows);
  const squares = [...squaresUnder(area, TILE)];
  for (const [index, square] of squares.entries()) {
    for (const layer of layers) {
      const query = { area: squareOf(...square, TILE), minRank: 0, maxRank: share };
      const generated = new Stand(scatter, layer, finish(scatter.plantsIn(layer, query)));
      for (const stand of [generated, ...addedStandsIn(ground, layer, query.area)]) {
        const spread = stand === generated ? Math.sqrt(share) : 1;
        const [x, z, asset, scale, ...tint] = ["x", "z", "asset", "scale", "red", "green", "blue"].map(
          (name) => stand.column(name),
        );
        for (let at = 0; at < x.length; at++) {
          if (!isTree[asset[at]] || Number.isNaN(stand.rootOn(ground, at))) continue;
          drawCrown(canopy, grid, {
            column: (x[at] - grid.x) / grid.spacing,
            row: (z[at] - grid.z) / grid.spacing,
            radius: (CROWN * assets[asset[at]].height * scale[at]) / spread / grid.spacing,
            color: colors[asset[at]].map((part, channel) => part * tint[channel][at]),
          });
        }
      }
    }
    yield index / squares.length;
  }
  return canopy;
}
