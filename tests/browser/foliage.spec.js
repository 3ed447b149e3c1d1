import { FLAT } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installGarden } from "./garden.js";

test.beforeEach(async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installGarden);
});

const PINE = { name: "tree", recipe: "conifer", variants: 1 };
/** It stands at x and z of 1024, and again every 2048 m. */
const loneTree = (asset) => ({
  ...FLAT,
  assets: [asset],
  scatter: [{ name: "tree", nodes: [{ op: "grid", spacing: 2048 }] }],
});
const PARK = {
  ...FLAT,
  assets: [PINE],
  scatter: [
    { name: "tree", spacing: 30, where: [{ by: "distance", from: 15, to: 16 }] },
    { name: "fern", density: 0.01 },
    { name: "grass", density: 0.4 },
  ],
};

for (const backend of ["WebGL2", "WebGPU"]) {
  test.describe(backend, () => {
    test("draws all tiers at once, compiles nothing in a flight, and answers to wind, rain and snow", async ({
      page,
    }) => {
      const seen = await page.evaluate(
        async ([definition, backend]) => {
          const { BABYLON, engine, scene, stream, ...garden } = await globalThis.openGarden(definition, {
            backend,
          });
          const { difference, plantsIn, meanColor } = globalThis.pictures;
          stream.addShadowGenerator(
            Object.assign(new BABYLON.CascadedShadowGenerator(256, garden.sun), { numCascades: 2 }),
          );
          garden.look([0, 2, 0], [0, 2, 10]);
          await stream.whenReady();
          let compiled = 0;
          engine.onBeforeShaderCompilationObservable.add(() => compiled++);
          const first = await garden.settle();
          const tiers = garden.tiers();
          for (const z of [70, 900, 0]) {
            garden.look([0, 2, z], [0, 2, z + 10]);
            await garden.settleUnread();
          }
          const still = garden.draw();
          scene.useConstantAnimationDeltaTime = true;
          stream.wind = { x: 12, z: 0 };
          const blown = difference(garden.draw(), garden.draw());
          stream.wind = { x: 0, z: 0 };
          const brightness = (pixels) => meanColor(pixels, plantsIn(pixels)).reduce((a, b) => a + b);
          stream.wetness = 1;
          const wet = brightness(garden.draw()) / brightness(still);
          Object.assign(stream, { wetness: 0, snowCover: 1 });
          const snowy = garden.draw();
          const inFront = (pixels) => plantsIn(pixels).filter((at) => at > 160 * 90).length;
          return {
            tiers,
            compiled,
            back: difference(first, still),
            blown,
            wet,
            snowy: brightness(snowy) / brightness(still),
            grass: [inFront(still), inFront(snowy)],
          };
        },
        [PARK, backend],
      );
      expect(seen).toMatchObject({ tiers: ["cover", "far", "near"], compiled: 0 });
      expect(seen.back).toBeLessThan(0.2);
      expect(seen.blown).toBeGreaterThan(0.05);
      expect(seen.wet).toBeLessThan(0.95);
      expect(seen.snowy).toBeGreaterThan(1.2);
      expect(seen.grass[0]).toBeGreaterThan(300);
      expect(seen.grass[1]).toBeLessThan(seen.grass[0] / 3);
    });

    test("a tree keeps its outline and colour from mesh to impostor, after a jump, and 8,000 km out", async ({
      page,
    }) => {
      const { walk, far } = await page.evaluate(
        async ([definition, backend]) => {
          const engineOptions = { useLargeWorldRendering: true };
          const { camera, stream, ...garden } = await globalThis.openGarden(definition, {
            backend,
            engineOptions,
          });
          const { overlap, plantsIn, meanColor, difference } = globalThis.pictures;
          // The zoom keeps the tree's size in the picture.
          const stand = (distance, x = 1024) => {
            garden.look([x - 0.6 * distance, 10, 1024 - 0.8 * distance], [x, 10, 1024]);
            camera.fov = 2 * Math.atan(12 / distance);
          };
          stand(90);
          const mesh = await garden.settle();
          const compare = (pixels) => ({
            overlap: overlap(mesh, pixels),
            color: meanColor(pixels, plantsIn(pixels)),
          });
          const walk = [compare(mesh)];
          for (const distance of [102, 105, 108, 125]) {
            stand(distance);
            walk.push(compare(await garden.settle()));
          }
          // With next to no time for gathering, the meshes are still those of the last place.
          stream.frameBudgetMs = 0.01;
          for (const distance of [90, 140]) {
            stand(distance);
            walk.push(compare(garden.draw()));
          }
          stream.frameBudgetMs = 20;
          const pictures = [];
          for (const x of [1024, 1024 + 4096 * 2000]) {
            stand(105, x);
            pictures.push(await garden.settle());
          }
          return { walk, far: difference(...pictures) };
        },
        [loneTree(PINE), backend],
      );
      for (const { overlap, color } of walk) {
        expect(overlap).toBeGreaterThan(0.75);
        expect(Math.max(...color.map((part, index) => Math.abs(part - walk[0].color[index])))).toBeLessThan(
          6,
        );
      }
      expect(far).toBeLessThan(0.3);
    });

    test("plants go dark in a cave, where a lamp lights them and no snow falls", async ({ page }) => {
      const seen = await page.evaluate(
        async ([definition, backend]) => {
          const { stream, scene, camera, BABYLON, ...garden } = await globalThis.openGarden(definition, {
            backend,
          });
          const { plantsIn, meanColor } = globalThis.pictures;
          const lamp = Object.assign(new BABYLON.PointLight("lamp", BABYLON.Vector3.Zero(), scene), {
            parent: camera,
          });
          const greenOf = async (layer, y, intensity) => {
            stream.world.edit({ op: "addScatter", id: "it", layer, position: { x: 0, y, z: 0 } });
            lamp.intensity = intensity;
            garden.look([-1, y + 2, -1], [0, y + 0.3, 0]);
            const pixels = await garden.settle();
            stream.world.undo();
            return meanColor(pixels, plantsIn(pixels))[1];
          };
          const greens = {};
          for (const layer of ["rock", "grass"])
            greens[layer] = [
              await greenOf(layer, 0, 0),
              await greenOf(layer, -22, 0),
              await greenOf(layer, -22, 15),
            ];
          stream.snowCover = 1;
          return { greens, snowy: await greenOf("rock", -22, 15) };
        },
        [
          {
            ...FLAT,
            volumes: [{ op: "chamber", center: { x: 0, y: -20, z: 0 }, size: { x: 12, y: 8, z: 12 } }],
            scatter: ["rock", "grass"].map((name) => ({ name, density: 0 })),
          },
          backend,
        ],
      );
      for (const [open, cave, lit] of Object.values(seen.greens)) {
        expect(cave).toBeLessThan(0.2 * open);
        expect(lit).toBeGreaterThan(0.6 * open);
      }
      expect(seen.snowy).toBeCloseTo(seen.greens.rock[2], 0);
    });

    test("a stretched tree is as wide as a mesh and as an impostor", async ({ page }) => {
      const areaAt = (width) => {
        const definition = loneTree(PINE);
        definition.scatter[0].nodes.push({ op: "transform", width: [width, width], height: [0.8, 0.8] });
        return page.evaluate(
          async ([definition, backend]) => {
            const { camera, engine, ...garden } = await globalThis.openGarden(definition, { backend });
            const areas = [];
            for (const distance of [80, 160]) {
              camera.fov = 24 / distance;
              garden.look([1024, 8, 1024 - distance], [1024, 8, 1024]);
              areas.push(globalThis.pictures.plantsIn(await garden.settle()).length);
            }
            engine.dispose();
            return areas;
          },
          [definition, backend],
        );
      };
      const [usual, wide] = [await areaAt(1), await areaAt(2)];
      for (const tier of [0, 1]) expect(wide[tier] / usual[tier]).toBeCloseTo(2, 0);
    });

    test("grass from images shows them upright, cut out, and lit through its mask", async ({ page }) => {
      const [plain, masked] = await page.evaluate(
        async ([definition, backend]) => {
          const { BABYLON, createGrassModel } = globalThis.kit;
          const { plantsIn, meanColor } = globalThis.pictures;
          const seen = [];
          for (const hasMaps of [false, true]) {
            const garden = await globalThis.openGarden(definition, { backend }, ({ scene }) => {
              const paint = (...bands) => {
                const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
                const brush = canvas.getContext("2d");
                bands.forEach((fillStyle, band) =>
                  Object.assign(brush, { fillStyle }).fillRect(0, 16 * band, 48, 48),
                );
                return new BABYLON.Texture(canvas.toDataURL(), scene);
              };
              const maps = hasMaps && { normal: paint("#8080ff"), mask: paint("#ffffff") };
              return {
                tuft: createGrassModel(paint("#0000", "#20c020", "#2020c0"), { height: 0.9, ...maps }),
              };
            });
            garden.sun.direction.set(0, 1, -0.2);
            garden.look([1024, 0.4, 1022], [1024, 0.4, 1024]);
            const pixels = await garden.settle();
            const places = plantsIn(pixels);
            const rows = [places[0], places.at(-1)].map((place) => Math.floor(place / garden.width));
            const [top, foot] = [places.slice(0, 100), places.slice(-100)].map((some) =>
              meanColor(pixels, some),
            );
            seen.push({ rows, top, foot });
            garden.engine.dispose();
          }
          return seen;
        },
        [
          {
            ...FLAT,
            assets: [{ name: "tuft", kind: "cover" }],
            scatter: [{ name: "tuft", nodes: [{ op: "grid", spacing: 2048 }] }],
          },
          backend,
        ],
      );
      // Two thirds of 0.9 m, from 2 m away.
      expect(Math.abs(plain.rows[1] - plain.rows[0] - 48)).toBeLessThan(8);
      expect(plain.top[1]).toBeGreaterThan(1.5 * plain.top[2]);
      expect(plain.foot[2]).toBeGreaterThan(1.5 * plain.foot[1]);
      expect(masked.top[1]).toBeGreaterThan(1.15 * plain.top[1]);
    });

    test("a game's own model and its impostor look as the model does, with a compressed texture too", async ({
      page,
    }) => {
      const views = await page.evaluate(
        async ([definition, backend]) => {
          const rightHanded = backend === "WebGPU";
          let root;
          const { stream, ...garden } = await globalThis.openGarden(
            definition,
            {
              backend,
              rightHanded,
              engineOptions: { deviceDescriptor: { requiredFeatures: ["texture-compression-bc"] } },
            },
            ({ scene }) => {
              const { BABYLON } = globalThis.kit;
              // Red beside blue above, and green beside a hole below, in an image that has yet to load.
              const canvas = Object.assign(document.createElement("canvas"), { width: 1024, height: 1024 });
              const brush = canvas.getContext("2d");
              for (const [fillStyle, x, y] of [
                ["#c02020", 0, 0],
                ["#2020c0", 512, 0],
                ["#20c020", 0, 512],
              ])
                Object.assign(brush, { fillStyle }).fillRect(x, y, 512, 512);
              const texture = Object.assign(new BABYLON.Texture(canvas.toDataURL(), scene), {
                hasAlpha: true,
              });
              const crown = BABYLON.CreatePlane(
                "crown",
                { size: 12, sideOrientation: BABYLON.Mesh.DOUBLESIDE },
                scene,
              );
              crown.position.set(3, 14, 0);
              const matte = { metallic: 0, roughness: 1, metallicF0Factor: 0 };
              crown.material = Object.assign(new BABYLON.PBRMaterial("leaves", scene), matte, {
                albedoTexture: texture,
              });
              const trunk = BABYLON.CreateBox("trunk", { width: 4, height: 8, depth: 1 }, scene);
              trunk.position.y = 4;
              trunk.material = new BABYLON.StandardMaterial("bark", scene);
              trunk.material.diffuseColor.set(0.6, 0.6, 0.1);
              // A DDS file of one DXT1 block, whose upper half is red and whose lower half is blue.
              const words = new Uint32Array(36);
              words.set([0x20534444, 124, 0x81007, 4, 4, 8]);
              words.set([32, 4, 0x31545844], 19);
              words.set([0x0018c000, 0x55550000], 32);
              const block = new BABYLON.Texture("data:block.dds", scene, {
                buffer: new Uint8Array(words.buffer),
                forcedExtension: ".dds",
                noMipmap: true,
                samplingMode: BABYLON.Texture.NEAREST_SAMPLINGMODE,
              });
              const bush = BABYLON.CreateBox("bush", { width: 6, height: 7, depth: 1 }, scene);
              bush.position.set(6, 3.5, 0);
              bush.material = Object.assign(new BABYLON.PBRMaterial("bush", scene), matte, {
                albedoTexture: block,
              });
              root = new BABYLON.Mesh("__root__", scene);
              root.scaling.x = -1;
              crown.parent = trunk.parent = bush.parent = root;
              root.setEnabled(false);
              return { tree: root };
            },
          );
          garden.sun.direction.set(0, -0.3, 1);
          garden.sun.intensity = 2;
          garden.camera.fov = 0.26;
          garden.look([1024, 10, 1024 - 90], [1024, 10, 1024]);
          const mesh = await garden.settle();
          const meshTiers = garden.tiers();
          stream.foliageDistanceScale = 0.5;
          const impostor = await garden.settle();
          const impostorTiers = garden.tiers();
          stream.dispose();
          root.position.set(1024, 0, 1024);
          root.setEnabled(true);
          await garden.scene.whenReadyAsync();
          const original = garden.draw();

          const { overlap, plantsIn, meanColor } = globalThis.pictures;
          const patchOf = (part, isBush) =>
            plantsIn(original).filter(
              (at) =>
                at >= 70 * garden.width === isBush &&
                [1, 2].every(
                  (other) => original[4 * at + part] > 2 * original[4 * at + ((part + other) % 3)],
                ),
            );
          const patches = [
            ...[0, 1, 2].map((part) => patchOf(part, false)),
            patchOf(0, true),
            patchOf(2, true),
          ];
          const worstOf = (pixels) => {
            const inBoth = new Set(plantsIn(pixels));
            const colors = (from) =>
              patches.flatMap((places) =>
                meanColor(
                  from,
                  places.filter((at) => inBoth.has(at)),
                ),
              );
            return Math.max(
              ...colors(pixels).map((value, index) => Math.abs(value - colors(original)[index])),
            );
          };
          return [
            [mesh, meshTiers],
            [impostor, impostorTiers],
          ].map(([pixels, tiers]) => ({
            tiers,
            overlap: overlap(original, pixels),
            colorError: worstOf(pixels),
          }));
        },
        [loneTree({ name: "tree" }), backend],
      );
      const [mesh, impostor] = views;
      expect([mesh.tiers.includes("near"), impostor.tiers]).toEqual([true, ["far"]]);
      expect(mesh.overlap).toBeGreaterThan(0.99);
      expect(impostor.overlap).toBeGreaterThan(0.9);
      expect(Math.max(mesh.colorError, impostor.colorError)).toBeLessThan(20);
    });

    test("meshes cast shadows into a single map and into cascades, and impostors into cascades", async ({
      page,
    }) => {
      const shades = await page.evaluate(
        async ([definition, backend]) => {
          const { BABYLON, scene, stream, sun, ...garden } = await globalThis.openGarden(definition, {
            backend,
          });
          const floor = BABYLON.CreateGround("floor", { width: 80, height: 80, subdivisions: 8 }, scene);
          floor.position.set(1024, 0, 1024);
          floor.receiveShadows = true;
          sun.direction.set(1, -1, 0).normalize();
          sun.intensity = 0.8;
          sun.position.set(924, 100, 1024);
          const shades = [];
          for (const [kind, distances] of [
            ["ShadowGenerator", [30]],
            ["CascadedShadowGenerator", [30, 150]],
          ]) {
            const generator = Object.assign(new BABYLON[kind](512, sun), {
              bias: 0.002,
              usePercentageCloserFiltering: true,
            });
            const casting = stream.addShadowGenerator(generator);
            for (const distance of distances) {
              // The middle of the picture is where the shadow of the crown falls, and its lower edge is in the open.
              garden.look([1032, distance, 1024 - distance], [1032, 0, 1024]);
              garden.camera.fov = 10 / distance;
              await stream.whenReady();
              await scene.whenReadyAsync();
              const pixels = await garden.settle();
              const greenAt = (row) =>
                globalThis.pictures.meanColor(
                  pixels,
                  [76, 78, 80, 82, 84].map((column) => 160 * row + column),
                )[1];
              shades.push(greenAt(60) / greenAt(115));
            }
            casting.dispose();
            generator.dispose();
          }
          return shades;
        },
        [loneTree(PINE), backend],
      );
      expect(shades.map((shade) => shade < 0.6)).toEqual([true, true, true]);
    });

    test("the depth map and the geometry buffer hold the plants that are seen and no others, and light shafts and SSAO draw with them", async ({
      page,
    }) => {
      const { wrong, apart, plants, depths, kept } = await page.evaluate(
        async ([definition, backend]) => {
          const { BABYLON, scene, camera, stream, width, height, ...garden } = await globalThis.openGarden(
            definition,
            { backend },
          );
          const { plantsIn } = globalThis.pictures;
          const renderer = scene.enableDepthRenderer(
            camera,
            false,
            true,
            BABYLON.Texture.NEAREST_SAMPLINGMODE,
          );
          const buffer = scene.enableGeometryBufferRenderer();
          stream.wind = { x: 12, z: 0 };
          garden.look([0, 2, 0], [0, 2, 10]);
          const seen = new Set(plantsIn(await garden.settle()));
          const map = await renderer.getDepthMap().readPixels();
          const depthAt = (at) =>
            map[
              (map.length / width / height) * ((height - 1 - Math.floor(at / width)) * width + (at % width))
            ];
          const all = Array.from({ length: width * height }, (_, at) => at);
          const wrong = all.filter((at) => depthAt(at) < 1 !== seen.has(at)).length;
          const metres = [...seen]
            .filter((at) => depthAt(at) < 1)
            .map((at) => depthAt(at) * camera.maxZ)
            .sort((a, b) => a - b);
          const inBuffer = await buffer.getGBuffer().textures[0].readPixels();
          const apart = all.filter((at) => {
            const depth = map[(map.length / width / height) * at];
            return Math.abs((depth < 1 ? depth * camera.maxZ : 0) - inBuffer[4 * at]) > 1.5;
          }).length;
          scene.disableGeometryBufferRenderer();

          const kept = [];
          // Babylon has the older pipeline in GLSL only, and would fetch a compiler to run it on WebGPU.
          const older = backend === "WebGL2" ? [BABYLON.SSAORenderingPipeline] : [];
          for (const create of [
            () => new BABYLON.VolumetricLightScatteringPostProcess("shafts", 1, camera, undefined, 4),
            ...[...older, BABYLON.SSAO2RenderingPipeline].map(
              (Pipeline) => () => new Pipeline("ssao", scene, 1, [camera]),
            ),
          ]) {
            const effect = create();
            await garden.settleUnread();
            await scene.whenReadyAsync(true);
            const pixels = await garden.settle();
            const isGreen = (at) => pixels[4 * at + 1] > pixels[4 * at + 2];
            kept.push(all.filter(isGreen).length / seen.size);
            effect.dispose(camera);
          }
          return { wrong, apart, plants: seen.size, depths: [metres[0], metres.at(-1)], kept };
        },
        [PARK, backend],
      );
      expect(wrong).toBeLessThan(plants / 100);
      expect(apart).toBeLessThan(plants / 100);
      // The lowest row of the picture meets the ground 4.7 m ahead, and impostors stand out to the view distance.
      expect(depths[0]).toBeGreaterThan(2);
      expect(depths[0]).toBeLessThan(5);
      expect(depths[1]).toBeGreaterThan(250);
      expect(depths[1]).toBeLessThan(420);
      expect(Math.min(...kept)).toBeGreaterThan(0.8);
    });
  });
}

test("WebGPU draws the plants as WebGL2 does, which draws them the same after a lost context", async ({
  page,
  log,
}) => {
  const { backends, restored } = await page.evaluate(async (definition) => {
    const { difference } = globalThis.pictures;
    const open = async (backend) => {
      const garden = await globalThis.openGarden(definition, { backend });
      garden.stream.addShadowGenerator(
        Object.assign(new garden.BABYLON.CascadedShadowGenerator(256, garden.sun), {
          numCascades: 2,
          bias: 0.005,
          usePercentageCloserFiltering: true,
        }),
      );
      // After the second place, pooled meshes have been refilled.
      for (const z of [-300, -150, 0]) {
        garden.look([0, 2, z], [0, 2, z + 10]);
        await garden.stream.whenIdle();
      }
      return { ...garden, picture: await garden.settle() };
    };
    const gpu = await open("WebGPU");
    gpu.engine.dispose();
    const { engine, scene, picture, settle, settleUnread } = await open("WebGL2");
    const context = engine.getRenderingCanvas().getContext("webgl2").getExtension("WEBGL_lose_context");
    engine.onContextLostObservable.addOnce(() => setTimeout(() => context.restoreContext()));
    context.loseContext();
    await new Promise((done) => engine.onContextRestoredObservable.addOnce(done));
    await settleUnread();
    await scene.whenReadyAsync(true);
    return { backends: difference(gpu.picture, picture), restored: difference(picture, await settle()) };
  }, PARK);
  expect(backends).toBeLessThan(2);
  expect(restored).toBeLessThan(0.1);
  log.warnings = log.warnings.filter((warning) => !/context/i.test(warning));
});
