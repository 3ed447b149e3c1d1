/** Has workers find the places and lay the roads around each source, so that the main thread's colliders and queries find them ready. */
import type { Area } from "../../base/geometry.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { SourceState } from "../../streaming/source.js";
import { nearness, squaresAround } from "../../streaming/square-tiles.js";
import type { OwnLayer, Steps, StreamTile } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import type { Terrain } from "../../terrain/terrain.js";
import { settlementOf } from "./place-works.js";
import { SQUARE_SIZE, squaresOver } from "./settlement.js";

/** A collider asks about the bridges within 300 m, and this leaves a few seconds at any speed but a jet's. */
const REACH = 500;
const TILE_SIZE = 2 * SQUARE_SIZE;

export function* prefetch(
  terrain: Terrain,
  area: Area,
  build: Pick<TileBuild<unknown>, "start">,
): Steps<void> {
  if (!terrain.recipe.placeRules) return;
  const settlement = settlementOf(terrain);
  const input = squaresOver(area).filter(({ x, z }) => !settlement.knows(x, z));
  const subject = `The places at x ${area.minX}, z ${area.minZ}`;
  for (const news of input.length > 0 ? yield* build.start({ kind: "placeSquares", input, subject }) : [])
    settlement.learnSquare(news);
  for (const link of settlement.linksNear(area)) {
    if (settlement.hasRoadOf(link)) continue;
    const { id, from, to } = link;
    const road = yield* build.start({
      kind: "road",
      input: { from, to },
      subject: `The road ${id}`,
      affinity: id,
    });
    settlement.learnRoad(id, road);
  }
}

export class PrefetchLayer implements OwnLayer<StreamTile, void> {
  *tilesFor(source: SourceState): Generator<StreamTile> {
    for (const { key, area, distance, isOptional } of squaresAround(source, REACH, TILE_SIZE))
      yield { key, area, isOptional, isAwaited: false, priority: PRIORITY.usual + nearness(distance) };
  }

  /** No edit moves a place or a road. */
  spoiledBy(): string[] {
    return [];
  }

  build({ area }: StreamTile, build: TileBuild<void>): Steps<void> {
    return prefetch(build.ground.terrain, area, build);
  }

  commit(): void {
    // The settlement has it all.
  }

  free(): void {
    // The settlement's caches are bounded.
  }
}
