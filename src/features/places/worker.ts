/** Levels the plots of places, and lays the roads between them. */
import type { Vec2 } from "../../base/polygon.js";
import type { WorkerFeature } from "../../jobs/feature.js";
import type { LaidRoad } from "../roads/laid.js";
import { Link } from "./network.js";
import { PlaceWorks, settlementOf } from "./place-works.js";
import type { Plot } from "./plots.js";
import type { SquareNews } from "./settlement.js";

export const worker = {
  name: "places",
  placeWorks: (rules, land) => new PlaceWorks(rules, land),
  jobs: {
    *placeSquares(squares: readonly Vec2[], { terrain }): Generator<void, SquareNews[]> {
      const news: SquareNews[] = [];
      for (const { x, z } of squares) yield void news.push(settlementOf(terrain).describe(x, z));
      return news;
    },
    *road({ from, to }: { from: Plot; to: Plot }, { terrain }): Generator<void, LaidRoad | undefined> {
      const road = settlementOf(terrain).roadOf(new Link(from, to));
      yield;
      // This thread goes on using its own.
      return structuredClone(road);
    },
  },
} satisfies WorkerFeature;
