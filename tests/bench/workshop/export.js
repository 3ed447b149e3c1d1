import { exportScene, exportTextures, exportTiles, presets, World } from "../../../src/core.ts";

const square = (side) => ({ minX: 0, minZ: 0, maxX: side, maxZ: side });

async function time(run, sizeOf) {
  const start = performance.now();
  const megabytes = sizeOf(await run()) / 1e6;
  return { seconds: +((performance.now() - start) / 1000).toFixed(2), MB: +megabytes.toFixed(1) };
}

export async function measure() {
  const world = await World.create(presets.temperate({ seed: 7 }));
  const scene = (options) =>
    time(
      () => exportScene(world, options),
      ({ bytes }) => bytes.length,
    );
  const textures = (size) =>
    time(
      () => exportTextures(world, { area: square(256), size }),
      ({ albedo, normal }) => albedo.length + normal.length,
    );
  await scene({ area: square(32), textureSize: 256 });
  return {
    "textures of 256 m, 650²": await textures(650),
    "textures of 256 m, 2048²": await textures(2048),
    "a scene of 256 m": await scene({ area: square(256) }),
    "the same with JPEG": await scene({ area: square(256), textureFormat: "jpeg" }),
    "16 tiles of 256 m in all, four levels": await time(
      () => exportTiles(world, { area: square(256) }),
      ({ files }) => files.reduce((sum, { bytes }) => sum + bytes.length, 0),
    ),
  };
}
