/** The presets' released bits, and how they are hashed. It runs in Node and in a page. */
import { hashBytes, hashItems } from "./fingerprint.js";

/** Saves will lie on this ground. Different bits need a new version of the preset or the operator. */
export const GOLDEN = {
  temperate: { heights: "b7a6916e", weights: "fdbda34a" },
  alpine: { heights: "195650e6", weights: "e9f1cae8" },
  desert: { heights: "2106b6a3", weights: "493dd520" },
  arctic: { heights: "1f26c4d6", weights: "a006dd2e" },
  plains: { heights: "7e14e18e", weights: "d6c691fe" },
  tundra: { heights: "2f2ba0c1", weights: "2614f272" },
  scorchedMoor: { heights: "34cbbb95", weights: "240c6534" },
  crimson: { heights: "68a83c60", weights: "024306c6" },
};

export const GOLDEN_STAGES = {
  temperate: "5cd37510 20cd74e7 1de28155 20f0516e 7468dce1 c1295ad1 e902f41f 4e007956",
  alpine: "2ebb4c5c 26ab8d4c e4b21e32 20e037a6 0111cd6c e902a6eb e902a6eb e4d138e3",
  desert: "dff8cde0 993e8a61 ee579134 8fb102f5 1bb005d1 3bed1601 7c71a41d 7c71a41d",
  arctic: "e7512a79 327325d2 517d3a6b 2dab2812 6f19f524 3d246fb1 8de804e1 8de804e1",
  plains: "9e3990d4 06c6d0bd dac2b714 84eb25c0 8e4ea2f2 24df6af3 e369b394 e369b394",
  tundra: "7f3ccc44 7eead28f 088e07b4 ea9d9a3d 68963f94 c900206b c9b23a7e 6ba14c88",
  scorchedMoor: "4ad318dd e224dc75 4a26754b 933d4185 8081efa0 f12f7315 a2519cb5 a2519cb5",
  crimson: "f2259a42 110f4689 e46db94b 907ba299 f669628f f0dbf60f 1bd75aa0 1bd75aa0",
};

/** Saves name removed plants by their ids. */
export const GOLDEN_PLANTS = {
  temperate: "c704724a",
  alpine: "f01d38e8",
  desert: "3dcc5aa7",
  arctic: "91cd09c7",
  plains: "88eb443b",
  tundra: "be243b9a",
  scorchedMoor: "d1668f70",
  crimson: "15ffdf2b",
};

const STAGES = ["regions", "groups", "borders", "support", "forms", "residual", "stamps", "water"];

export function hashHeights(world) {
  return hashBytes(world.sampleHeights({ x: -3000, z: -2000, columns: 97, rows: 61, spacing: 64 }));
}

export async function hashStages({ World, presets }, name) {
  const grid = { x: -3000, z: -2000, columns: 49, rows: 31, spacing: 128 };
  const hashes = [];
  for (const stopAfter of STAGES)
    hashes.push(
      hashBytes((await World.create({ ...presets[name]({ seed: 7 }), stopAfter })).sampleHeights(grid)),
    );
  return hashes.join(" ");
}

export function hashPlants(world) {
  return hashItems(world.scatterIn({ minX: -100, minZ: -100, maxX: 100, maxZ: 100 }));
}
