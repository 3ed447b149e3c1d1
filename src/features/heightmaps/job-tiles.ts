import { growArea, squareOf } from "../../base/geometry.js";
import { chunkCoarseness, chunkSize } from "../surface/chunk-layout.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { InputOf, Work } from "../../jobs/work.js";

/** Metres around a job's area that stencils and spacing rules usually reach. */
const MARGIN = 24;

/** The tiles of the world's archive that a job is likely to read. */
export function tilesFor({ kind, input }: Work, { recipe: { tiles }, cellSize }: Terrain): number[] {
  if (tiles && kind === "foliage")
    return tiles.tilesUnder(growArea((input as InputOf<"foliage">).area, MARGIN), 0);
  if (!tiles || kind !== "chunk") return [];
  const { level, x, z } = (input as InputOf<"chunk">).address;
  const size = chunkSize(level, cellSize);
  const square = squareOf(x, z, size);
  return tiles.tilesUnder(growArea(square, MARGIN + size / 16), chunkCoarseness(level, cellSize));
}
