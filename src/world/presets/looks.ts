/** Climates, materials and plants for ground that a heightmap gives, from its lowest height to its highest. */
import type { Mask } from "../../terrain/mask-schema.js";
import {
  awayFromOrigin,
  boulders,
  byWater,
  inBiomes,
  mottles,
  notSteep,
  patches,
  steep,
  tufts,
  type Landscape,
} from "./parts.js";
import { temperatePlants } from "./plants.js";

type Look = Omit<Landscape, "terrain">;

/** It puts the tree line 1,200 m above the lowest ground. */
const LAPSE = 0.009;

export function temperateLook(low: number): Look {
  return {
    climate: {
      temperature: Math.round(Math.min(Math.max(11 + LAPSE * low, -100), 100)),
      temperatureSpread: 1.5,
      moisture: 0.57,
      moistureSpread: 0.2,
      wavelength: 700,
      lapse: LAPSE,
    },
    materials: [
      { name: "grass", color: "#5b7437" },
      {
        name: "meadow",
        color: "#8c924c",
        where: [{ by: "noise", wavelength: 130, octaves: 7, from: -0.3, to: 0.55 }],
      },
      { name: "heath", color: "#75704a", where: [inBiomes("alpine", "tundra")] },
      {
        name: "forest",
        color: "#504a2d",
        farColor: "#2f4422",
        where: [inBiomes("forest", "taiga"), awayFromOrigin(30)],
      },
      { name: "shingle", color: "#857a5e", where: [byWater(0.3)] },
      { name: "soil", color: "#6a5d42", where: [steep(0.58)] },
      { name: "rock", color: "#7a776f", roughness: 0.85, hardness: 4, where: [steep(0.66)] },
      { name: "snow", color: "#e6ebf0", where: [{ by: "temperature", from: -6, to: -8 }, notSteep()] },
    ],
    underground: [
      { material: "soil", depth: 0.15 },
      { material: "rock", depth: 3 },
    ],
    ...temperatePlants(),
  };
}

export function aridLook(low: number, high: number): Look {
  const relief = Math.max(high - low, 1);
  const above = (share: number): Mask => ({
    by: "height",
    from: Math.round(low + relief * share),
    to: Math.round(low + relief * (share + 0.03)),
    jitter: { wavelength: Math.round(40 + relief / 6), amplitude: Math.ceil(relief / 40), octaves: 4 },
  });
  const gentle = (from: number, to: number): Mask => ({
    by: "slope",
    from,
    to,
    jitter: { wavelength: 25, amplitude: 0.12, octaves: 4 },
  });
  return {
    climate: { temperature: 26, moisture: 0.1, moistureSpread: 0.1 },
    materials: [
      { name: "schist", color: "#5e4c44" },
      { name: "shale", color: "#94805c", where: [above(0.17)] },
      { name: "red limestone", strata: 0.7, color: "#96634a", where: [above(0.33)] },
      { name: "sandstone", strata: 0.7, color: "#ab8160", where: [above(0.46)] },
      { name: "red shale", color: "#8f5a45", where: [above(0.57)] },
      { name: "cap rock", color: "#c4aa80", where: [above(0.68)] },
      { name: "dust", color: "#a88660", where: [gentle(0.42, 0.16)] },
      { name: "scrub", color: "#6f6f45", where: [gentle(0.4, 0.1), mottles("scrub", 60, -0.2, 0.7)] },
    ],
    assets: [
      { name: "rock", color: "#a06c48", accent: "#b58a5c" },
      { name: "bush", height: 1, color: "#77774a" },
      { name: "grass", color: "#b3a064", accent: "#d2c08a", groundTint: 0.4 },
    ],
    scatter: [
      { name: "trees", asset: "bush", spacing: 5, density: 0.012, materials: ["scrub"], scale: [0.6, 1.6] },
      boulders(0.003, patches("boulders", 200, -0.1, 0.3)),
      tufts(0.3, ["dust", "scrub"], patches("tufts", 30, 0, 0.5)),
    ],
  };
}
