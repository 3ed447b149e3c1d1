/** What `rivers: true` changes in a preset. */
import type { ScatterLayer } from "../../features/scatter/layers.js";
import { awayFromOrigin, byWater, patches, type Landscape } from "./parts.js";

/** In clumps, between two heights above the water. A frozen river has none. */
function onBanks(name: string, density: number, low: number, high: number): ScatterLayer {
  return {
    name,
    density,
    where: [
      { by: "water", from: high, to: high / 2 },
      { by: "water", from: low, to: 2 * low },
      patches(name, 10 * high, -0.3, 0.1),
      { by: "temperature", from: -9, to: -5 },
    ],
    scale: [0.5, 1.3],
  };
}

/** The rivers bring their own lakes. */
export function withRivers({
  terrain,
  materials = [],
  assets = [],
  scatter = [],
  ...rest
}: Landscape): Landscape {
  const color = assets.find(({ name }) => name === "broadleaf")?.color ?? "#667c36";
  return {
    ...rest,
    terrain: [
      ...terrain.filter(({ op }) => op !== "lakes"),
      { op: "endlessRivers", where: [awayFromOrigin(220, 221)] },
    ],
    materials: materials.some(({ where }) => where?.some(({ by }) => by === "water"))
      ? materials
      : [...materials, { name: "shingle", color: "#857a5e", where: [byWater(0.3)] }],
    assets: [
      ...assets,
      { name: "alders", recipe: "broadleaf", height: 10, color },
      { name: "willows", recipe: "bush", height: 2.6, color },
      { name: "reeds", recipe: "grass", height: 1.1, groundTint: 0, color },
    ],
    scatter: [
      ...scatter,
      onBanks("alders", 0.035, 0.45, 7),
      onBanks("willows", 0.1, 0.3, 3),
      onBanks("reeds", 2.5, 0.15, 1.1),
    ],
  };
}
