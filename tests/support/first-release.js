/** Shared by the script that ran release 0.1 and by the test of its saves. */
import { createHash } from "node:crypto";

/** One of each kind that it misread. */
export const MISREAD = [
  "us-feet.tif",
  "web-mercator.tif",
  "south-up.tif",
  "mask.tif",
  "untagged-9999.tif",
  "transparent-grey-png.png",
];

export function hashOfMap({ data, ...others }) {
  const { width, height, unit, spacing } = others;
  const samples = Array.from(data, (value) => (Object.is(value, -0) ? "-0" : value));
  return createHash("sha256")
    .update(JSON.stringify([width, height, unit, spacing, samples]))
    .digest("hex")
    .slice(0, 12);
}

export function worldOn({ World, definitionFor }, map) {
  return World.create(definitionFor(map, { rivers: false }), { heightmaps: { map } });
}

/** Its edits, and the ground beside them. */
export function survey(world) {
  const heights = [-20, -8, 0, 8, 20].map((x) => world.heightAt(x, x / 2));
  return { checksum: world.checksum(), heights };
}

export function editAndSurvey(world) {
  world.edit({ op: "dig", center: { x: 0, y: world.heightAt(0, 0), z: 0 }, radius: 3 });
  world.edit({ op: "raise", center: { x: 8, y: 0, z: 4 }, radius: 3, amount: 2 });
  return survey(world);
}
