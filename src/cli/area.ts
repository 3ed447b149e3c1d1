import { joinAreas, MAX_COORDINATE, type Area } from "../base/geometry.js";
import type { ResolvedDefinition } from "../world/definition.js";
import type { Flags, FlagTable } from "./flags.js";
import { formatNumber } from "./terminal.js";

/** In metres, of a world that has no area of its own. */
const USUAL_SIDE = 4096;

export const AREA_FLAG: FlagTable = {
  area: {
    value: "MINX,MINZ,MAXX,MAXZ",
    help: `Or one side, around the origin. Default: the world's maps, or ${USUAL_SIDE}`,
  },
};

function squareOf(side: number): number[] {
  return [-side / 2, -side / 2, side / 2, side / 2];
}

/** That of its heightmaps, or else of its bakes and rivers. */
export function ownAreaOf({ terrain }: ResolvedDefinition): Area | undefined {
  const placed = terrain.filter((layer) => "area" in layer);
  const maps = placed.filter(({ op }) => op === "heightmap");
  const areas = (maps.length > 0 ? maps : placed).map(({ area }) => area);
  return areas.length > 0 ? areas.reduce(joinAreas) : undefined;
}

export function areaFor(definition: ResolvedDefinition, flags: Flags): Area {
  const given = flags.numbers("area", 1, 4);
  const own = ownAreaOf(definition);
  if (!given && own) return own;
  const edges = given?.length === 4 ? given : squareOf(given?.[0] ?? USUAL_SIDE);
  const [minX, minZ, maxX, maxZ] = edges;
  if (edges.some((edge) => Math.abs(edge) > MAX_COORDINATE))
    throw flags.refusal("area", `within ${MAX_COORDINATE} m of the origin`);
  if (minX < maxX && minZ < maxZ) return { minX, minZ, maxX, maxZ };
  throw flags.refusal("area", "a side above 0, or MINX,MINZ,MAXX,MAXZ with each MAX above its MIN");
}

export function formatArea({ minX, minZ, maxX, maxZ }: Area): string {
  const [west, south, east, north] = [minX, minZ, maxX, maxZ].map(formatNumber);
  return `x ${west} to ${east}, z ${south} to ${north}`;
}
