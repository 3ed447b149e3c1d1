/** Reads the game's maps, and those of bakes and archives. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { terrain } from "./terrain.js";
import { TileInbox } from "./tile-inbox.js";

export const worker = {
  ...terrain,
  createTileInbox: () => new TileInbox(),
} satisfies WorkerFeature;
