/** Paints a survey as maps, each with its legend. */
import {
  biomeColor,
  compileRamp,
  cssOf,
  FLOW_STOPS,
  HEIGHT_STOPS,
  HOLLOW_COLOR,
  parseColor,
  SLOPE_RAMP,
  splatColor,
  WATER_RAMP,
  type Color,
  type Ramp,
} from "./colors.js";
import { formatArea, formatNumber, formatShare } from "./format.js";
import { gradientAt, slopeDegreesAt, spacingOf, type Survey } from "./survey.js";

export interface Legend {
  /** Its labels are evenly spaced. */
  readonly scale?: { readonly stops: readonly string[]; readonly labels: readonly string[] };
  readonly swatches: readonly (readonly [label: string, color: string])[];
}

export interface PaintedMap {
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  readonly legend: Legend;
}

interface Style extends Legend {
  /** The result may be overwritten by the next call. */
  colorAt(at: number): Color;
  /** How strongly the hill shading shows, from 0 to 1. */
  readonly relief: number;
  /** Below 1 it dims water, which would outshine the map. */
  readonly waterBrightness?: number;
  /** Whether the ground's colour shows there, even under water. */
  showsThroughWater?(at: number): boolean;
}

/** In metres: anything shallower is left out of the flow map, which it would only speckle. */
const LEAST_HOLLOW = 0.5;

function scaleOf({ stops, from, to }: Ramp, format: (value: number) => string): Legend["scale"] {
  return { stops, labels: [0, 0.25, 0.5, 0.75, 1].map((share) => format(from + (to - from) * share)) };
}

export function heightRampOf({ statistics }: Survey): Ramp {
  const { percentiles } = statistics.heights;
  return { stops: HEIGHT_STOPS, from: percentiles[0], to: percentiles[100] };
}

function blendMaterials({ materials, weights, waterLevels }: Survey, colors: readonly Color[]): Style {
  const count = materials.length;
  const totals = new Float64Array(count);
  // Its shares are of the map as it is seen, so what lies under water is left out.
  waterLevels.forEach((level, at) => {
    if (!Number.isNaN(level)) return;
    for (let index = 0; index < count; index++) totals[index] += weights[at * count + index] / 255;
  });
  const blend = [0, 0, 0];
  return {
    relief: 0.6,
    swatches: materials.map(({ name }, index) => [
      `${name} ${formatShare(totals[index] / waterLevels.length)}`,
      cssOf(colors[index]),
    ]),
    colorAt(at) {
      blend[0] = blend[1] = blend[2] = 0;
      for (let index = 0; index < count; index++) {
        const share = weights[at * count + index] / 255;
        for (let channel = 0; share > 0 && channel < 3; channel++)
          blend[channel] += share * colors[index][channel];
      }
      return blend;
    },
  };
}

const STYLES = {
  height(survey): Style {
    const ramp = heightRampOf(survey);
    const colorOf = compileRamp(ramp);
    const scale = scaleOf(ramp, (height) => `${formatNumber(height, ramp.to - ramp.from < 10 ? 1 : 0)} m`);
    return { relief: 1, scale, swatches: [], colorAt: (at) => colorOf(survey.heights[at]) };
  },

  slope(survey): Style {
    const colorOf = compileRamp(SLOPE_RAMP);
    const scale = scaleOf(SLOPE_RAMP, (degrees) => `${degrees}°`);
    return { relief: 0, scale, swatches: [], colorAt: (at) => colorOf(slopeDegreesAt(survey, at)) };
  },

  biome({ biomes, biomeNames }): Style {
    const colors = biomeNames.map((_, index) => parseColor(biomeColor(index)));
    const counts = biomeNames.map(() => 0);
    for (const biome of biomes) counts[biome]++;
    return {
      relief: 0.5,
      swatches: biomeNames.flatMap((name, index) =>
        counts[index] > 0
          ? [[`${name} ${formatShare(counts[index] / biomes.length)}`, biomeColor(index)] as const]
          : [],
      ),
      colorAt: (at) => colors[biomes[at]],
      showsThroughWater: (at) => biomeNames[biomes[at]] === "ocean",
    };
  },

  flow({ flow, filled, heights, extent }): Style {
    // In powers of ten, from what eight samples gather to a quarter of the map.
    const ramp = {
      stops: FLOW_STOPS,
      from: Math.log10(8 * spacingOf(extent) ** 2),
      to: Math.log10(extent.size ** 2 / 4),
    };
    const colorOf = compileRamp(ramp);
    const hollow = parseColor(HOLLOW_COLOR);
    return {
      relief: 0.7,
      waterBrightness: 0.5,
      scale: scaleOf(ramp, (power) => formatArea(10 ** power)),
      swatches: [["hollow", HOLLOW_COLOR]],
      colorAt: (at) => (filled[at] - heights[at] > LEAST_HOLLOW ? hollow : colorOf(Math.log10(flow[at]))),
    };
  },

  splat: (survey) =>
    blendMaterials(
      survey,
      survey.materials.map((_, index) => splatColor(index)),
    ),
  colour: (survey) =>
    blendMaterials(
      survey,
      survey.materials.map(({ color }) => parseColor(color)),
    ),
} satisfies Record<string, (survey: Survey) => Style>;

export type MapName = keyof typeof STYLES;
export const MAP_NAMES = Object.keys(STYLES) as MapName[];

/** Light from the upper left, and 1 on level ground. Gentle land is steepened, or plains would show nothing. */
export function shadeHills(survey: Survey): Float32Array {
  const steepening = Math.min(Math.max(0.25 / Math.tan(survey.statistics.slopes.mean), 1), 5);
  return survey.heights.map((_, at) => {
    const [x, z] = gradientAt(survey, at);
    const facing =
      (1 + Math.SQRT1_2 * steepening * (x - z)) / Math.sqrt(1 + steepening ** 2 * (x * x + z * z));
    return 0.3 + 0.7 * Math.max(facing, 0);
  });
}

export function paintMap(name: MapName, survey: Survey, light: Float32Array): PaintedMap {
  const style = STYLES[name](survey);
  const { waterBrightness = 1 } = style;
  const waterColorOf = compileRamp(WATER_RAMP);
  const pixels = new Uint8ClampedArray(4 * light.length).fill(255);
  let showsWater = false;
  for (let at = 0; at < light.length; at++) {
    const depth = survey.waterLevels[at] - survey.heights[at];
    const isWater = !Number.isNaN(depth) && !style.showsThroughWater?.(at);
    const color = isWater ? waterColorOf(depth) : style.colorAt(at);
    const relief = Number.isNaN(depth) ? style.relief : 0.15;
    const brightness = (1 + (light[at] - 1) * relief) * (isWater ? waterBrightness : 1);
    for (let channel = 0; channel < 3; channel++) pixels[4 * at + channel] = color[channel] * brightness;
    showsWater ||= isWater;
  }
  const shallows = cssOf(waterColorOf(0).map((part) => part * waterBrightness));
  const water = showsWater ? [["water", shallows] as const] : [];
  return { pixels, legend: { scale: style.scale, swatches: [...style.swatches, ...water] } };
}
