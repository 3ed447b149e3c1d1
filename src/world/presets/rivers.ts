/** What `rivers: true` changes in a preset. */
import type { ScatterLayer } from "../../features/scatter/layers.js";
import { awayFromOrigin, byWater, patches, type Landscape } from "./parts.js";

/** In clumps, from the water's edge up to `height` above it. Nothing grows by a frozen river. */
function bankPlants(name: string, density: number, height: number): ScatterLayer {
  return {
    name,
    density,
    where: [
      patches(name, 14, -0.1, 0.2),
      { by: "water", from: height, to: height / 2 },
      { by: "water", from: 0.15, to: 0.3 },
      { by: "temperature", from: -9, to: -5 },
    ],
    scale: [0.65, 1.3],
  };
}

/** The rivers bring their own lakes. A preset that has lakes already has a material for shores, unless it is the tundra. */
export function withRivers({
  terrain,
  materials = [],
  assets = [],
  scatter = [],
  ...rest
}: Landscape): Landscape {
  const hasShores = materials.some(({ where }) => where?.some(({ by }) => by === "water"));
  return {
    ...rest,
    terrain: [
      ...terrain.filter(({ op }) => op !== "lakes"),
      { op: "endlessRivers", where: [awayFromOrigin(220, 221)] },
    ],
    materials: hasShores
      ? materials
      : [...materials, { name: "shingle", color: "#857a5e", where: [byWater(0.3)] }],
    assets: [
      ...assets,
      { name: "reeds", recipe: "grass", height: 1.5, groundTint: 0.5 },
      { name: "willows", recipe: "bush", height: 2.6 },
    ],
    scatter: [...scatter, bankPlants("reeds", 2.5, 0.9), bankPlants("willows", 0.04, 1.5)],
  };
}
