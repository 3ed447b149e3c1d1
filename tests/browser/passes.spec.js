/** Babylon's other passes and ways to draw must show the world as the camera's picture does. */
import { FLAT } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installGarden } from "./garden.js";

test.beforeEach(async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installGarden);
});

const PARK = {
  ...FLAT,
  assets: [{ name: "tree", recipe: "conifer", variants: 1 }],
  scatter: [
    { name: "tree", spacing: 30, where: [{ by: "distance", from: 15, to: 16 }] },
    { name: "grass", density: 0.4 },
  ],
};
/** West of x = -20 it lies under the sea. */
const SEASIDE = {
  ...PARK,
  cellSize: 4,
  terrain: [
    {
      op: "arithmetic",
      operation: "add",
      value: -3,
      where: [{ by: "distance", x: -1e5, from: 99_990, to: 99_970 }],
    },
  ],
  water: { seaLevel: -1 },
};
/** One prop, at x and z of 1024. */
const LONE_PROP = {
  ...FLAT,
  assets: [{ name: "lamp", kind: "prop" }],
  scatter: [{ name: "lamp", nodes: [{ op: "grid", spacing: 2048 }] }],
};

for (const backend of ["WebGL2", "WebGPU"]) {
  test.describe(backend, () => {
    test("velocities are those of a world that stands still, in the prepass and in the geometry buffer", async ({
      page,
    }) => {
      const seen = await page.evaluate(
        async ([definition, backend]) => {
          const garden = await globalThis.openGarden(definition, {
            backend,
            width: 96,
            height: 72,
            showsGround: true,
            engineOptions: { useLargeWorldRendering: true },
          });
          garden.stream.viewDistance = 200;
          globalThis.kit.paintPlain(garden.stream.material);
          const { BABYLON, scene, camera, stream, width } = garden;
          const { Constants, GeometryBufferRenderer } = BABYLON;
          // These leave WebGPU the fewest varyings.
          Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 0.002 });
          if (backend === "WebGPU") {
            const generator = new BABYLON.CascadedShadowGenerator(16, garden.sun);
            Object.assign(generator, { filter: 0 }).addShadowCaster(BABYLON.CreateBox("caster"));
          }
          new BABYLON.MotionBlurPostProcess("blur", scene, 1, camera);
          const prepass = scene.prePassRenderer;
          const types = [Constants.PREPASS_DEPTH_TEXTURE_TYPE, Constants.PREPASS_VELOCITY_TEXTURE_TYPE];
          // It asks for depth, as SSAO would.
          new BABYLON.PassPostProcess("depth", 1, camera).setPrePassRenderer = () =>
            (prepass.addEffectConfiguration({ name: "depth", texturesRequired: types }).enabled = true);
          const buffer = Object.assign(new GeometryBufferRenderer(scene), { enableVelocity: true });
          camera.customRenderTargets.push(buffer.getGBuffer());
          const textures = () => [
            types.map((type) => prepass.getRenderTarget().textures[prepass.getIndex(type)]),
            [GeometryBufferRenderer.DEPTH_TEXTURE_TYPE, GeometryBufferRenderer.VELOCITY_TEXTURE_TYPE].map(
              (type) => buffer.getGBuffer().textures[buffer.getTextureIndex(type)],
            ),
          ];

          /** For each of the two: the share of its pixels whose speed is not what a step of the camera gives at that depth. */
          const wrongAfter = (step) => {
            camera.position.x += step;
            garden.draw();
            const focalLength = (camera.getProjectionMatrix().m[0] * width) / 2;
            return Promise.all(
              textures().map(async (pair) => {
                const [depths, velocities] = await Promise.all(pair.map((texture) => texture.readPixels()));
                const [count, stride] = [velocities.length / 4, (4 * depths.length) / velocities.length];
                const range = velocities instanceof Uint8Array ? 255 : 1;
                let [drawn, wrong] = [0, 0];
                for (let at = 0; at < count; at++) {
                  const depth = depths[stride * at];
                  if (!(depth > 0 && depth < camera.maxZ)) continue;
                  const [x, y] = [0, 1].map(
                    (part) => width * ((2 * velocities[4 * at + part]) / range - 1) ** 3,
                  );
                  const expected = (-step * focalLength) / depth;
                  drawn++;
                  if (Math.hypot(x - expected, y) > 0.05 + 0.15 * Math.abs(expected)) wrong++;
                }
                return drawn > count / 3 ? wrong / drawn : NaN;
              }),
            );
          };

          const stand = (z) => garden.look([0, 2, z], [0, 2, z + 10]);
          stand(0);
          garden.draw();
          await stream.whenIdle();
          await scene.whenReadyAsync(true);
          garden.draw();
          const walking = await wrongAfter(0.3);
          // Meshes are refilled out of sight, and show another place when the camera has stood still for a frame.
          camera.position.z += 600;
          stream.frameBudgetMs = 0.01;
          garden.draw();
          stream.frameBudgetMs = 20;
          await stream.whenIdle();
          const refilled = await wrongAfter(0);
          scene.useConstantAnimationDeltaTime = true;
          stream.wind = { x: 30, z: 0 };
          garden.draw();
          return { walking, refilled, windy: await wrongAfter(0) };
        },
        [SEASIDE, backend],
      );
      expect(Math.max(...seen.walking, ...seen.refilled)).toBeLessThan(0.01);
      expect(Math.min(...seen.windy)).toBeGreaterThan(0.03);
    });

    test("a prop of OpenPBR leaves and a glowing lamp sways and fades, in the glow and under TAA too", async ({
      page,
    }) => {
      const seen = await page.evaluate(
        async ([definition, backend]) => {
          const createAssets = ({ scene }) => {
            const { BABYLON } = globalThis.kit;
            // OpenPBR would fetch a noise texture, which this material never reads, from Babylon's site.
            BABYLON.Tools.GetAssetUrl = () => document.createElement("canvas").toDataURL();
            const lamp = BABYLON.CreateBox("lamp", { size: 0.3 }, scene);
            lamp.material = new BABYLON.StandardMaterial("lamp", scene);
            lamp.material.emissiveColor.set(0, 1, 0);
            const leaves = BABYLON.CreatePlane("leaves", { size: 0.7 }, scene);
            leaves.position.y = 0.65;
            leaves.parent = lamp;
            const texels = new Uint8Array([255, 0, 0, 255].flatMap((value) => [value, value, value, 255]));
            leaves.material = Object.assign(new BABYLON.OpenPBRMaterial("leaves", scene), {
              geometryOpacityTexture: BABYLON.RawTexture.CreateRGBATexture(
                texels,
                2,
                2,
                scene,
                false,
                false,
                1,
              ),
              transparencyMode: BABYLON.Material.MATERIAL_ALPHATEST,
            });
            lamp.setEnabled(false);
            return { lamp };
          };
          const garden = await globalThis.openGarden(definition, { backend }, createAssets);
          const { BABYLON, scene, camera, stream } = garden;
          const { plantsIn, overlap } = globalThis.pictures;
          const from = async (distance) => {
            garden.look([1024, 0.5, 1024 - distance], [1024, 0.5, 1024]);
            camera.fov = 2 / distance;
            await garden.settleUnread();
            await scene.whenReadyAsync(true);
            return garden.draw();
          };
          scene.useConstantAnimationDeltaTime = true;
          const buffer = scene.enableGeometryBufferRenderer();
          const still = await from(20);
          stream.wind = { x: 30, z: 0 };
          const blown = garden.draw();
          const depths = await buffer.getGBuffer().textures[0].readPixels();
          const inBuffer = depths.filter((depth, at) => at % 4 === 0 && Math.abs(depth - 20) < 1).length;
          scene.disableGeometryBufferRenderer();
          stream.wind = { x: 0, z: 0 };

          // A prop of 1 m has sunk away at 50 m, and its mesh keeps it for some metres more.
          const glow = new BABYLON.GlowLayer("glow", scene);
          const [glowing, faded] = [await from(20), await from(52)];
          const tiers = garden.tiers();
          glow.dispose();

          const taa = new BABYLON.TAARenderingPipeline("taa", scene, [camera]);
          Object.assign(taa, { reprojectHistory: true, disableOnCameraMove: false, factor: 1 });
          const smoothed = await from(20);
          const size = plantsIn(still).length;
          return {
            swayed: overlap(still, blown),
            inBuffer: inBuffer / plantsIn(blown).length,
            glowing: plantsIn(glowing).length / size,
            faded: [plantsIn(faded).length, tiers],
            smoothed: overlap(still, smoothed),
          };
        },
        [LONE_PROP, backend],
      );
      expect(seen.swayed).toBeLessThan(0.9);
      expect(seen.inBuffer).toBeCloseTo(1, 1);
      expect(seen.glowing).toBeGreaterThan(1.3);
      expect(seen.faded).toEqual([0, ["near"]]);
      expect(seen.smoothed).toBeGreaterThan(0.8);
    });
  });
}
