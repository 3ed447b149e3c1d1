/** A shaded map of an area, north up. */
import * as v from "valibot";
import { createSrgbEncoder } from "../formats/srgb.js";
import type { Ground } from "../../ground/ground.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import { clamp, lengthOf, type Area } from "../../base/geometry.js";
import { linearColor } from "../../base/portable.js";
import { flag, integerIn, numberIn } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { weighTopmost } from "../../world/surface-maps.js";
import { groundOf, type World } from "../../world/world.js";
import { drawCanopy, type Canopy } from "./canopy.js";
import { sampleInBands } from "./heights.js";
import { bandsOf, checkExportOptions, runExport, type Band, type ExportOptions } from "./job.js";
import { surveyWater } from "./map-water.js";

const USUAL_SIZE = 1024;
const MAX_SIZE = 4096;
/** Pixels between pauses: about a millisecond of a preset. */
const BAND_PIXELS = 1024;
/** Pixels around the map, and so how far off a hollow is told from a crest. */
const MARGIN = 6;
/** Gentler ground is shaded as if its typical slope were this, within `MAX_EXAGGERATION`. */
const READABLE_SLOPE = 0.45;
const MAX_EXAGGERATION = 4;
/** Toward the sun, which stands in the north-west as on printed maps. */
const SUN = { x: -0.62, y: 0.48, z: 0.62 };
/** How softly the light fades where a slope turns from the sun. */
const DUSK = 0.25;
const SUNLIGHT = [2.1, 2, 1.7];
const SKYLIGHT = [0.26, 0.32, 0.42];
/** Added to every colour, so that the darkest forest still shows its slopes. */
const PALLOR = 0.012;
/** Of the sky, in water. It keeps a dark river apart from a dark forest. */
const REFLECTION = [0.035, 0.1, 0.19];

/** The options of `drawMap`. */
export interface MapOptions extends ExportOptions {
  /** Pixels along the area's longer side, up to 4096. Default 1024. */
  size?: number;
  /** Whether trees are drawn one by one. Without them a map of a forest is far quicker. Default true. */
  trees?: boolean;
  /** Slopes are shaded as if they were this many times as steep. Maps that must join need the same. Default: from 1 to 4, by the area's slopes. */
  exaggeration?: number;
}

/** What `drawMap` gives. */
export interface MapImage {
  /** Opaque sRGB, as red, green, blue and alpha. The first row is the northern one. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** Its scale. */
  readonly metresPerPixel: number;
}

/** Through the pixels' middles. */
function pixelsOver({ minX, minZ, maxX, maxZ }: Area, size: number): SampleGrid {
  const spacing = Math.max(maxX - minX, maxZ - minZ) / size;
  const [columns, rows] = [maxX - minX, maxZ - minZ].map((side) => Math.max(Math.round(side / spacing), 1));
  return { x: minX + spacing / 2, z: minZ + spacing / 2, columns, rows, spacing };
}

function withMargin({ x, z, columns, rows, spacing }: SampleGrid): SampleGrid {
  const reach = MARGIN * spacing;
  return { x: x - reach, z: z - reach, columns: columns + 2 * MARGIN, rows: rows + 2 * MARGIN, spacing };
}

function exaggerationOf(heights: Float32Array, { columns, spacing }: SampleGrid): number {
  let sum = 0;
  for (let at = columns; at < heights.length; at++)
    if (at % columns > 0)
      sum += lengthOf(heights[at] - heights[at - 1], 0, heights[at] - heights[at - columns]);
  return clamp(READABLE_SLOPE / (sum / heights.length / spacing), 1, MAX_EXAGGERATION);
}

/** The heights under a map and its margin. */
interface Relief {
  readonly wide: SampleGrid;
  readonly heights: Float32Array;
  readonly exaggeration: number;
}

class Painter {
  readonly #ground: Ground;
  readonly #definition: ResolvedDefinition;
  /** With the margin. */
  readonly #heights: Float32Array;
  readonly #stride: number;
  /** Turns a difference of heights between neighbouring pixels into the slope that is shaded. */
  readonly #steepness: number;
  readonly #canopy: Canopy | undefined;
  readonly #materialColors: number[][];
  readonly #waterColors: number[][];
  readonly #toSrgb = createSrgbEncoder();
  /** Of the pixel in hand, linear. */
  readonly #color = new Float64Array(3);

  constructor(
    ground: Ground,
    definition: ResolvedDefinition,
    { wide, heights, exaggeration }: Relief,
    canopy?: Canopy,
  ) {
    this.#ground = ground;
    this.#definition = definition;
    this.#heights = heights;
    this.#stride = wide.columns;
    this.#steepness = exaggeration / wide.spacing;
    this.#canopy = canopy;
    // A forest's floor is seen from afar as its canopy, unless the trees themselves are drawn over it.
    const isClose = canopy !== undefined && wide.spacing < 1;
    this.#materialColors = definition.materials.map(({ color, farColor = color }) =>
      linearColor(isClose ? color : farColor),
    );
    this.#waterColors = [definition.water.shallowColor, definition.water.color].map(linearColor);
  }

  /** Writes the band's red, green and blue. */
  paint(band: Band, into: Uint8ClampedArray): void {
    const weights = weighTopmost(this.#ground, band);
    const { covers, depths } = surveyWater(this.#ground.terrain, band);
    for (const [line, row] of band.order.entries()) {
      for (let column = 0; column < band.columns; column++) {
        const sample = row * band.columns + column;
        const at = (band.first + row + MARGIN) * this.#stride + column + MARGIN;
        this.#mixMaterials(weights, sample);
        this.#addCanopy(band.first * band.columns + sample);
        this.#shade(at);
        if (covers[sample] > 0) this.#flood(covers[sample], depths[sample]);
        for (let channel = 0; channel < 3; channel++)
          into[4 * (line * band.columns + column) + channel] = this.#toSrgb(this.#color[channel]);
      }
    }
  }

  #mixMaterials(weights: Uint8Array, sample: number): void {
    const colors = this.#materialColors;
    this.#color.fill(0);
    for (let material = 0; material < colors.length; material++) {
      const share = weights[sample * colors.length + material] / 255;
      for (let channel = 0; channel < 3; channel++) this.#color[channel] += share * colors[material][channel];
    }
  }

  #addCanopy(pixel: number): void {
    const canopy = this.#canopy;
    for (let channel = 0; canopy && channel < 3; channel++)
      this.#color[channel] = this.#color[channel] * (1 - canopy[4 * pixel + 3]) + canopy[4 * pixel + channel];
  }

  #shade(at: number): void {
    const heights = this.#heights;
    const stride = this.#stride;
    const east = ((heights[at + 1] - heights[at - 1]) / 2) * this.#steepness;
    const north = ((heights[at + stride] - heights[at - stride]) / 2) * this.#steepness;
    // Unlike true light it goes on rising with the slope, so that the sunny sides keep their form.
    const facing = (SUN.y - SUN.x * east - SUN.z * north) / Math.sqrt(lengthOf(east, 1, north));
    const sun = Math.min((facing + lengthOf(facing, 0, DUSK)) / 2, 1.2);
    const around =
      heights[at - MARGIN] +
      heights[at + MARGIN] +
      heights[at - MARGIN * stride] +
      heights[at + MARGIN * stride];
    const openness = 1 + clamp(((heights[at] - around / 4) / MARGIN) * this.#steepness, -0.3, 0.2);
    for (let channel = 0; channel < 3; channel++) {
      const lit = (this.#color[channel] + PALLOR) * openness * (sun * SUNLIGHT[channel] + SKYLIGHT[channel]);
      // A shoulder, so that snow in the sun keeps its relief.
      this.#color[channel] = (1.25 * lit) / (1 + 0.8 * lit);
    }
  }

  #flood(cover: number, depth: number): void {
    const [shallow, deep] = this.#waterColors;
    const murk = depth / (depth + this.#definition.water.clarity);
    const opacity = cover * (0.8 + 0.2 * murk);
    for (let channel = 0; channel < 3; channel++) {
      const water = shallow[channel] + (deep[channel] - shallow[channel]) * murk + REFLECTION[channel];
      this.#color[channel] += opacity * (water - this.#color[channel]);
    }
  }
}

/** Checks the options, and returns the steps that draw the world as it is now. */
export function planMap(world: World, options: MapOptions): Progress<MapImage> {
  const [ground, { definition }] = [groundOf(world), world];
  checkExportOptions(options, {
    size: v.optional(integerIn(1, MAX_SIZE)),
    trees: v.optional(flag()),
    exaggeration: v.optional(numberIn(0, 100)),
  });
  const { area, size = USUAL_SIZE, trees = true, exaggeration } = options;
  const grid = pixelsOver(area, size);
  const { columns: width, rows: height } = grid;

  function* steps(): Progress<MapImage> {
    const wide = withMargin(grid);
    const heights = yield* asPart(sampleInBands(ground, wide), 0, 4);
    const canopy = trees ? yield* asPart(drawCanopy(ground, grid), 1, 4) : undefined;
    const relief = { wide, heights, exaggeration: exaggeration ?? exaggerationOf(heights, wide) };
    const painter = new Painter(ground, definition, relief, canopy);
    const pixels = new Uint8ClampedArray(4 * width * height).fill(255);
    for (const band of bandsOf(grid, "north-to-south", BAND_PIXELS)) {
      painter.paint(band, pixels.subarray(4 * width * (height - band.first - band.rows)));
      yield (1 + band.done) / 2;
    }
    return { pixels, width, height, metresPerPixel: grid.spacing };
  }
  return steps();
}

/** Hill shading, the materials' colours, water and trees, with edits, as pixels for a canvas or a texture. North, which is +z, is up. */
export async function drawMap(world: World, options: MapOptions): Promise<MapImage> {
  return runExport(planMap(world, options), options);
}
