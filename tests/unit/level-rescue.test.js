import { World } from "babylon-worldstream/core";
import { describe, expect, it } from "vitest";
import { defineLevel, GORGE, PLACES } from "../../demo/level/ground.ts";
import { OBJECTIVES } from "../../demo/level/objectives.ts";
import { startProgress } from "../../demo/level/progress.ts";
import { findRescue } from "../../demo/level/rescue.ts";

const [world, generated] = await Promise.all([World.create(defineLevel()), World.create(defineLevel())]);
const untouched = world.checkpoint();
const floorOf = (ground, { x, z, belowY }) => ground.heightAt(x, z, belowY);

/** What each objective asks the player to get past. */
const OBSTACLES = { 2: PLACES.rockfall.z, 3: PLACES.ore.z, 4: PLACES.ore.z, 5: GORGE.south };

describe.each(OBJECTIVES.map((objective, index) => ({ ...objective, index })))(
  "a player who is stuck in $title",
  ({ start, guide, index }) => {
    const floor = { x: start.x, y: floorOf(generated, start), z: start.z };
    const { marker } = guide(startProgress(), floor);
    const rescueAfter = (edits) => {
      untouched.restore();
      for (const edit of edits) world.edit(edit);
      return findRescue(world, generated, start, marker);
    };
    const expectWholeGround = (place) => {
      const y = floorOf(world, place);
      expect(Math.abs(y - floorOf(generated, place))).toBeLessThan(0.25);
      expect(Math.abs(y - floor.y)).toBeLessThan(3);
      expect([0.5, 1, 1.7].some((height) => world.isSolid({ ...place, y: y + height }))).toBe(false);
      expect(Math.hypot(place.x - start.x, place.z - start.z)).toBeLessThan(12);
      expect(place.z).toBeLessThan(OBSTACLES[index] ?? Infinity);
    };

    it("goes to its start, while that is whole", () => {
      const place = rescueAfter([]);
      expect([place.x, floorOf(world, place), place.z]).toEqual([floor.x, floor.y, floor.z]);
    });

    it("is put beside a pit or a heap there", () => {
      const pit = [0, 2, 4].map((depth) => ({
        op: "dig",
        center: { ...floor, y: floor.y - depth },
        radius: 2.5,
      }));
      expectWholeGround(rescueAfter(pit));
      expectWholeGround(rescueAfter([{ op: "fill", material: "rubble", center: floor, radius: 2.5 }]));
    });
  },
);

it("a player who is stuck is put outside a moat, and past a pit that spans the mine", () => {
  untouched.restore();
  const moat = Array.from({ length: 16 }, (_, at) => ({
    op: "dig",
    center: { x: 5 * Math.cos(0.4 * at), y: PLACES.camp.y - 1, z: 5 * Math.sin(0.4 * at) },
    radius: 2,
  }));
  world.edit([...moat, { op: "dig", center: { ...PLACES.cave, z: PLACES.cave.z + 5 }, radius: 3.5 }]);
  const outside = findRescue(world, generated, OBJECTIVES[0].start, PLACES.bridge);
  expect(Math.hypot(outside.x, outside.z)).toBeGreaterThan(7);
  expect(findRescue(world, generated, OBJECTIVES[3].start, PLACES.ore).z).toBeGreaterThan(PLACES.cave.z + 8);
});
