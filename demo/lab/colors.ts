/** The colours of the maps, which the histograms share. */
import { BIOMES } from "babylon-worldstream/core";

export type Color = readonly number[];

/** Colours at even steps from one value to another. */
export interface Ramp {
  readonly stops: readonly string[];
  readonly from: number;
  readonly to: number;
}

export const HEIGHT_STOPS = ["#3f7350", "#7d9f5f", "#cdc386", "#b98c5a", "#94756a", "#f4f1ec"];
/** In degrees. It turns from green to yellow where walking ends. */
export const SLOPE_RAMP: Ramp = {
  stops: ["#24485a", "#4c9a82", "#eedc72", "#dd6a3c", "#6e1a42"],
  from: 0,
  to: 60,
};
export const FLOW_STOPS = ["#2c333a", "#2b5470", "#2f93cf", "#8fdcff", "#ffffff"];
/** In metres of depth. */
export const WATER_RAMP: Ramp = { stops: ["#4f9bc0", "#2c6699", "#1b3f6e"], from: 0, to: 60 };
export const HOLLOW_COLOR = "#5d5488";

const BIOME_COLORS: Record<(typeof BIOMES)[number], string> = {
  ocean: "#2b5d94",
  beach: "#efe0ae",
  desert: "#dba85e",
  grassland: "#a9c266",
  forest: "#4f9147",
  rainforest: "#17694a",
  tundra: "#a79d94",
  taiga: "#4b7772",
  alpine: "#eef1f5",
  wetland: "#67b9a4",
};

/** Materials' own colours are often too alike to tell apart. Blue is left to water. */
const SPLAT_COLORS = [
  "#5aa861",
  "#e3b341",
  "#a678cf",
  "#d9604c",
  "#f0ead8",
  "#946443",
  "#e88fb8",
  "#b7d957",
  "#8b949e",
  "#2c6b4f",
  "#f08a2e",
  "#8e2f5c",
];

export function parseColor(hex: string): Color {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

export function cssOf(color: Color): string {
  return `rgb(${color.map(Math.round).join(" ")})`;
}

/** Each further round through the list is darker. */
export function splatColor(index: number): Color {
  const round = Math.floor(index / SPLAT_COLORS.length);
  return parseColor(SPLAT_COLORS[index % SPLAT_COLORS.length]).map((part) => part * 0.62 ** round);
}

/** It is level beyond its ends. */
export function compileRamp({ stops, from, to }: Ramp): (value: number) => Color {
  const colors = stops.map(parseColor);
  const table = Array.from({ length: 256 }, (_, entry) => {
    const place = (entry / 256) * (colors.length - 1);
    const [low, high] = colors.slice(Math.floor(place));
    return low.map((part, channel) => part + (high[channel] - part) * (place % 1));
  });
  const scale = to > from ? 255 / (to - from) : 0;
  return (value) => table[Math.min(Math.max(Math.round((value - from) * scale), 0), 255)];
}

/** Loud, so that a game's own biomes stand out from the built-in ones. */
const OWN_BIOME_COLORS = ["#c2569b", "#e2703a", "#7d5fc4", "#35b6b0", "#d6c92e", "#a83c3c"];

export function biomeColor(index: number): string {
  const own = index - BIOMES.length;
  return own < 0 ? BIOME_COLORS[BIOMES[index]] : OWN_BIOME_COLORS[own % OWN_BIOME_COLORS.length];
}
