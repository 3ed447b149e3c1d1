import { FLAT, ROUGH } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

test.beforeEach(async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installStudio);
});

const spot = (name, color, x, z) => ({
  name,
  color,
  texture: "snow",
  where: [{ by: "distance", x, z, from: 9, to: 7 }],
});
const SPOTS = [
  ["#c00000", -40, 15],
  ["#00c000", -10, -20],
  ["#0000c0", 10, 20],
  ["#c0c000", 45, -12],
  ["#00c0c0", 20, -5],
];

/** For pictures that are compared whole, or of which a few wide patches are read. */
const SMALL = { width: 160, height: 90 };

const CRAGS = {
  ...ROUGH,
  materials: [
    { name: "grass" },
    { name: "rock", color: "#86837c", where: [{ by: "slope", from: 0.5, to: 0.7 }] },
  ],
};

for (const backend of ["WebGL2", "WebGPU"]) {
  test.describe(backend, () => {
    test("draws each material's colour where its rule puts it, in a world of 32", async ({ page }) => {
      const materials = [
        { name: "base", color: "#101010" },
        ...SPOTS.flatMap(([color, x, z]) => [
          ...[1, 2, 3, 4, 5].map((filler) => ({
            name: `${color} ${filler}`,
            color: "#ffffff",
            texture: "snow",
          })),
          spot(color, color, x, z),
        ]),
        { name: "last", color: "#ffffff", texture: "snow" },
      ];
      const colors = await page.evaluate(
        async ([definition, settings, spots]) => {
          const studio = await globalThis.openStudio(definition, settings);
          studio.lookDownFrom(0, 80, -5);
          const pixels = await studio.settle();
          return [...spots, [0, -30, -15]].map(([, x, z]) => studio.colorAt(pixels, x, 0, z));
        },
        [{ ...FLAT, materials }, { backend, ...SMALL }, SPOTS],
      );
      const asHex = (color) => `#${color.map((channel) => (channel > 100 ? "c0" : "00")).join("")}`;
      expect(colors.map(asHex)).toEqual([...SPOTS.map(([color]) => color), "#000000"]);
    });

    test("keeps the old picture after a redefinition, and then draws as a fresh stream does", async ({
      page,
    }) => {
      const spots = SPOTS.slice(1).map(([color, x, z]) => spot(color, color, x / 2, z / 2));
      const before = { ...FLAT, materials: [{ name: "base", color: "#c00000", texture: "snow" }, spots[0]] };
      const after = { ...FLAT, materials: [{ name: "gravel" }, ...spots.reverse(), before.materials[0]] };
      const [meanwhile, changed, settled] = await page.evaluate(
        async ([before, after, settings]) => {
          const open = async (definition) => {
            const studio = await globalThis.openStudio(definition, settings);
            studio.stream.viewDistance = 30;
            studio.lookDownFrom(0, 25, -5);
            return [studio, await studio.settle()];
          };
          const [studio, old] = await open(before);
          await studio.stream.world.redefine(after);
          const pictures = [await studio.draw(), await studio.settle()];
          const [, fresh] = await open(after);
          const { meanDifference } = globalThis;
          return [
            meanDifference(pictures[0], old),
            meanDifference(pictures[1], old),
            meanDifference(pictures[1], fresh),
          ];
        },
        [before, after, { backend, width: 64, height: 36 }],
      );
      expect([meanwhile, settled]).toEqual([0, 0]);
      expect(changed).toBeGreaterThan(10);
    });

    test("draws the ground in the first frame after whenReady, and takes fog", async ({ page }) => {
      const [first, clear, foggy] = await page.evaluate(
        async ([definition, settings]) => {
          const { scene, BABYLON, ...studio } = await globalThis.openStudio(definition, settings);
          studio.lookDownFrom(0, 30, 0);
          await studio.stream.whenReady();
          const first = studio.colorAt(studio.draw(), 0, 0, 0);
          studio.lookDownFrom(0, 80, 0);
          const before = studio.colorAt(await studio.settle(), 0, 0, 0);
          Object.assign(scene, {
            fogMode: BABYLON.Scene.FOGMODE_EXP,
            fogDensity: 0.1,
            fogColor: BABYLON.Color3.Blue(),
          });
          return [first, before, studio.colorAt(await studio.settle(), 0, 0, 0)];
        },
        [FLAT, { backend, ...SMALL }],
      );
      expect(first[1]).toBeGreaterThan(Math.max(first[0], first[2]));
      expect(clear[1]).toBeGreaterThan(clear[2] + 20);
      expect(foggy.map((channel) => Math.round(channel / 255))).toEqual([0, 0, 1]);
    });

    for (const kind of ["ShadowGenerator", "CascadedShadowGenerator"]) {
      test(`casts and receives shadows with a ${kind}`, async ({ page }) => {
        const area = { minX: -30, minZ: -10, maxX: -20, maxZ: 10 };
        const brightness = await page.evaluate(
          async ([definition, settings, kind]) => {
            const block = { width: 2, height: 2, data: new Float32Array(4).fill(20), unit: "metres" };
            const { BABYLON, ...studio } = await globalThis.openStudio(definition, settings, {
              heightmaps: { block },
            });
            studio.lookDownFrom(0, 70, -5);
            studio.camera.maxZ = 300;
            studio.sun.position = studio.sun.direction.scale(-200);
            const generator = Object.assign(new BABYLON[kind](512, studio.sun), { bias: 0.005 });
            generator.addShadowCaster(BABYLON.CreateBox("crate", { size: 8 }, studio.scene));
            generator.getShadowMap().renderList[0].position.set(20, 10, -12);
            const read = (pixels) =>
              [
                [-8, 4],
                [32, -8.5],
                [20, 15],
              ].map(([x, z]) => studio.colorAt(pixels, x, 0, z)[1]);

            const casting = studio.stream.addShadowGenerator(generator);
            const withGround = read(await studio.settle());
            casting.dispose();
            return { withGround, withoutGround: read(await studio.settle()) };
          },
          [
            { seed: 1, terrain: [{ op: "heightmap", source: "block", area, falloff: 1 }] },
            { backend, ...SMALL },
            kind,
          ],
        );
        // Behind the block of ground, behind the crate, and in the open.
        const inShade = (greens) => greens.map((green) => green < 0.75 * greens[2]);
        expect(inShade(brightness.withGround)).toEqual([true, true, false]);
        expect(inShade(brightness.withoutGround)).toEqual([false, true, false]);
      });
    }

    test("with large-world rendering, draws the same picture 8,000 km out, with no seam where positions wrap", async ({
      page,
    }) => {
      const { far, moved, seam } = await page.evaluate(
        async ([definition, backend]) => {
          const studio = await globalThis.openStudio(definition, {
            backend,
            engineOptions: { useLargeWorldRendering: true },
          });
          const pictureAt = (x) => {
            studio.lookDownFrom(x + 0.3, 1.7, -x + 0.2);
            return studio.settle();
          };
          // The shader's patterns repeat every 4096 m, and flat ground has nothing else to tell places apart.
          const home = await pictureAt(0);
          const { meanDifference } = globalThis;
          // From this low a texel spans several pixels, and the wrap runs down the middle of the picture.
          studio.camera.minZ = 0.05;
          studio.lookDownFrom(4096 * 244 + 2048, 0.3, 7);
          const close = await studio.settle();
          const stepAt = (column) => {
            const [left, right] = [column - 1, column].map((at) =>
              close.filter((_, byte) => (byte >> 2) % 320 === at),
            );
            return meanDifference(left, right);
          };
          return {
            seam: stepAt(160) / Math.max(...[100, 130, 190, 220].map(stepAt)),
            far: meanDifference(home, await pictureAt(4096 * 2000)),
            moved: meanDifference(home, await pictureAt(4096 * 2000 + 0.25)),
          };
        },
        [FLAT, backend],
      );
      expect(far).toBeLessThan(0.3);
      expect(moved).toBeGreaterThan(2);
      expect(seam).toBeLessThan(1.5);
    });
  });
}

test("WebGL2 and WebGPU draw the same picture, in rain, snow and LOD colours too", async ({ page }) => {
  const differences = await page.evaluate(
    async ([definition, size]) => {
      const pictures = [];
      for (const backend of ["WebGL2", "WebGPU"]) {
        const studio = await globalThis.openStudio(definition, { backend, ...size });
        studio.camera.rotation.x = 0.5;
        pictures.push(await studio.settle());
        Object.assign(studio.stream, { showLodColors: true, wetness: 0.7, snowCover: 0.4 });
        pictures.push(await studio.settle());
        studio.engine.dispose();
      }
      return [
        [0, 2],
        [1, 3],
        [0, 1],
      ].map(([a, b]) => globalThis.meanDifference(pictures[a], pictures[b]));
    },
    [CRAGS, SMALL],
  );
  expect(Math.max(differences[0], differences[1])).toBeLessThan(1);
  expect(differences[2]).toBeGreaterThan(10);
});

test("pooled meshes come back the same after a lost context", async ({ page, log }) => {
  const difference = await page.evaluate(
    async ([definition, size]) => {
      const studio = await globalThis.openStudio(definition, size);
      await studio.settleUnread();
      // By the third dig, meshes with volumes have been refilled too.
      for (const radius of [9, 14, 19]) {
        const { world } = studio.stream;
        world.edit({ op: "dig", center: { x: 900, y: world.heightAt(900, 0) + radius / 2, z: 0 }, radius });
        studio.lookDownFrom(900, 90, 0);
        await studio.settleUnread();
      }
      const before = await studio.settle();

      const { engine } = studio;
      const context = engine.getRenderingCanvas().getContext("webgl2").getExtension("WEBGL_lose_context");
      engine.onContextLostObservable.addOnce(() => setTimeout(() => context.restoreContext()));
      context.loseContext();
      await new Promise((restored) => engine.onContextRestoredObservable.addOnce(restored));
      await studio.settleUnread();
      return globalThis.meanDifference(before, await studio.settle());
    },
    [CRAGS, SMALL],
  );
  expect(difference).toBeLessThan(0.5);
  log.warnings = log.warnings.filter((warning) => !/context/i.test(warning));
});
