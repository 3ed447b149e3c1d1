import { RawCubeTexture, RawTexture } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { WorldStream } from "../../plugin/index.ts";
import { recipeOf } from "../../src/features/surface/recipes.ts";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { FLAT } from "../support/worlds.js";

const DEFINITION = { ...FLAT, materials: [{ name: "grass" }, { name: "constructor" }] };
const SETTINGS = { physics: false, camera: true, stream: false };

describe("the materials option", () => {
  it.each([
    [
      { gras: {} },
      /materials option must be one of the world's materials \("grass", "constructor"\), got "gras"/,
    ],
    [{ grass: "grass.png" }, /^materials.grass must be an object/],
    [{ grass: { albedo: 1 } }, /^materials.grass.albedo is not a known key/],
    [
      { grass: { albedoTexture: "grass.png" } },
      /^materials.grass.albedoTexture must be a 2D Babylon texture/,
    ],
    [
      { grass: { bumpTexture: Object.create(RawCubeTexture.prototype, { isCube: { value: true } }) } },
      /a 2D Babylon/,
    ],
    [{ grass: { tileSize: 0 } }, /^materials.grass.tileSize must be a number from 0.05 to 1024, got 0/],
    [{ grass: { antiTiling: 1 } }, /^materials.grass.antiTiling must be true or false/],
    [null, /^materials must be an object/],
  ])("refuses what it cannot use: case %#", async (materials, message) => {
    const { scene, world } = await createStage(DEFINITION, SETTINGS);
    await expectRefusal(() => new WorldStream(scene, world, { materials }), "invalid-argument", message);
  });

  it("makes no texture arrays under NullEngine, is ready all the same, and leaves the game's textures alone", async () => {
    const { scene, world } = await createStage(DEFINITION, SETTINGS);
    const albedoTexture = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
    const stream = new WorldStream(scene, world, {
      workers: 0,
      viewDistance: 50,
      materials: { grass: { albedoTexture } },
    });
    await stream.whenReady();
    scene.render();
    expect(stream.terrainMeshes.length).toBeGreaterThan(0);
    expect(scene.textures.filter(({ is2DArray }) => is2DArray)).toEqual([]);
    stream.dispose();
    expect(scene.textures).toContain(albedoTexture);
  });
});

it.each([
  [{ name: "Red sandstone" }, "rock"],
  [{ name: "beach" }, "sand"],
  [{ name: "forest" }, "litter"],
  [{ name: "forest", texture: "snow" }, "snow"],
  [{ name: "fairway", color: "#508030" }, "grass"],
  [{ name: "mithril", hardness: 9 }, "rock"],
  [{ name: "loess" }, "soil"],
])("the material %j gets the %s recipe", (material, recipe) => {
  expect(recipeOf({ color: "#907050", hardness: 1, ...material })).toBe(recipe);
});
