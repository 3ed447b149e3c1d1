import { FLAT } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

test.beforeEach(async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installStudio);
});

const SMALL = { width: 160, height: 90 };
const patch = (x, z) => [{ by: "distance", x, z, from: 5, to: 4.5 }];

for (const backend of ["WebGL2", "WebGPU"]) {
  test.describe(backend, () => {
    test("every layer shrinks to its material's colour, and weather needs no new shader", async ({
      page,
    }) => {
      const materials = ["grass", "rock", "gravel", "soil"].map((name, index) => ({
        name,
        color: "#707070",
        tileSize: 0.25,
        ...(index > 0 && { where: patch(10 * index - 20, 0) }),
      }));
      const seen = await page.evaluate(
        async ([definition, settings]) => {
          const { stream, engine, ...studio } = await globalThis.openStudio(definition, settings);
          const { meanDifference } = globalThis;
          const brightness = (pixels) =>
            pixels.reduce((sum, byte, at) => sum + (at % 4 === 1 ? byte : 0), 0) / (pixels.length / 4);
          stream.material.unlit = true;
          const detailFrom = async (height) => {
            studio.lookDownFrom(0, height, -0.07 * height);
            stream.detailDistance = 0;
            const plain = await studio.settle();
            stream.detailDistance = 10_000;
            return { plain, textured: studio.draw() };
          };
          // The crags on rock are stronger without its tiles, so rock is judged by its mean alone.
          const near = await detailFrom(0.4 + studio.camera.minZ);
          const shaders = Object.keys(engine._compiledEffects).length;
          const far = await detailFrom(26);
          const shifts = [-10, 0, 10, 18].map(
            (x) => studio.colorAt(far.textured, x, 0, 0)[1] - studio.colorAt(far.plain, x, 0, 0)[1],
          );
          const under = (weather) => {
            Object.assign(stream, { wetness: 0, snowCover: 0 }, weather);
            return brightness(studio.draw());
          };
          return {
            near: meanDifference(near.plain, near.textured),
            far: meanDifference(far.plain, far.textured),
            shifts,
            weather: [{}, { wetness: 1 }, { snowCover: 0.4 }, { snowCover: 1 }].map(under),
            newShaders: Object.keys(engine._compiledEffects).length - shaders,
          };
        },
        [
          { ...FLAT, materials },
          { backend, ...SMALL },
        ],
      );
      expect(seen.near).toBeGreaterThan(3);
      expect(seen.far).toBeLessThan(1);
      expect(Math.max(...seen.shifts.map(Math.abs))).toBeLessThan(6);
      const [dry, wet, dusted, white] = seen.weather;
      expect(Math.abs(dry - 0x70)).toBeLessThan(10);
      expect(wet).toBeLessThan(0.85 * dry);
      expect(dusted).toBeGreaterThan(dry + 15);
      expect(dusted).toBeLessThan(white - 15);
      expect(white).toBeGreaterThan(220);
      expect(seen.newShaders).toBe(0);
    });

    test("daylight reaches a pit but not a cave, and a lamp lights the cave", async ({ page }) => {
      const seen = await page.evaluate(
        async ([definition, settings]) => {
          const { stream, scene, camera, BABYLON, ...studio } = await globalThis.openStudio(
            definition,
            settings,
          );
          stream.world.edit([
            { op: "dig", center: { x: 0, y: -20, z: 0 }, radius: 5 },
            { op: "dig", center: { x: 16, y: 0, z: 0 }, radius: 5 },
          ]);
          const lamp = new BABYLON.PointLight("lamp", BABYLON.Vector3.Zero(), scene);
          lamp.parent = camera;
          const floorUnder = async (x, y, intensity) => {
            lamp.intensity = intensity;
            studio.lookDownFrom(x, y + 4, 0);
            return studio.colorAt(await studio.settle(), x, y, 0)[1];
          };
          return {
            open: await floorUnder(-12, 0, 0),
            pit: await floorUnder(16, -5, 0),
            cave: await floorUnder(0, -25, 0),
            lit: await floorUnder(0, -25, 40),
          };
        },
        [
          { ...FLAT, materials: [{ name: "snow", color: "#a0a0a0" }] },
          { backend, ...SMALL },
        ],
      );
      expect(seen.pit).toBeGreaterThan(0.8 * seen.open);
      expect(seen.cave).toBeLessThan(0.15 * seen.open);
      expect(seen.lit).toBeGreaterThan(0.8 * seen.open);
    });

    for (const kind of ["PBRMaterial", "StandardMaterial"])
      test(`a game's mesh of a ${kind} goes dark in a cave, and a lamp lights it`, async ({ page }) => {
        const seen = await page.evaluate(
          async ([definition, settings, kind]) => {
            const { stream, scene, camera, BABYLON, ...studio } = await globalThis.openStudio(
              definition,
              settings,
            );
            stream.world.edit({ op: "dig", center: { x: 0, y: -20, z: 0 }, radius: 5 });
            const lamp = new BABYLON.PointLight("lamp", BABYLON.Vector3.Zero(), scene);
            lamp.parent = camera;
            const crate = BABYLON.CreateBox("crate", { size: 1.5 }, scene);
            crate.material = Object.assign(new BABYLON[kind]("crate", scene), { metallic: 0, roughness: 1 });
            const crateAt = async (y, intensity) => {
              lamp.intensity = intensity;
              crate.position.y = y;
              studio.lookDownFrom(0, y + 4, 0);
              await studio.settleUnread();
              // Only the crate is read.
              for (const mesh of stream.terrainMeshes) mesh.layerMask = 0;
              return studio.colorAt(await studio.draw(), 0, y, 0)[1];
            };
            globalThis.kit.darkenInCaves(stream.world, crate.material);
            return { open: await crateAt(1, 0), cave: await crateAt(-22, 0), lit: await crateAt(-22, 40) };
          },
          [FLAT, { backend, ...SMALL }, kind],
        );
        expect(seen.open).toBeGreaterThan(150);
        expect(seen.cave).toBeLessThan(0.25 * seen.open);
        expect(seen.lit).toBeGreaterThan(0.8 * seen.open);
      });

    test("works with the depth renderer, picking and SSAO, under cascaded shadows and an environment", async ({
      page,
    }) => {
      const materials = ["snow", "a", "b", "c", "d"].map((name) => ({
        name,
        color: "#909090",
        texture: "snow",
      }));
      const seen = await page.evaluate(
        async ([definition, settings]) => {
          const { stream, scene, camera, engine, BABYLON, ...studio } = await globalThis.openStudio(
            definition,
            settings,
          );
          stream.world.edit({ op: "dig", center: { x: 0, y: 0, z: 0 }, radius: 1.5 });
          camera.maxZ = 100;
          studio.lookDownFrom(0, 8, 0);
          camera.rotation.x = Math.PI / 2 - 1e-3;
          const faces = Array.from({ length: 6 }, () => new Uint8Array(4 * 4 * 4).fill(90));
          scene.environmentTexture = new BABYLON.RawCubeTexture(scene, faces, 4);
          scene.environmentTexture.sphericalPolynomial = new BABYLON.SphericalPolynomial();
          scene.environmentTexture.sphericalPolynomial.addAmbient(new BABYLON.Color3(0.3, 0.3, 0.3));
          Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 1e-4 });
          stream.addShadowGenerator(new BABYLON.CascadedShadowGenerator(128, studio.sun));
          const depth = scene.enableDepthRenderer(camera, false, true, undefined, true);
          const settle = async () => {
            await studio.settleUnread();
            while (!scene.isReady(true)) await new Promise((resolve) => setTimeout(resolve, 20));
            return studio.draw();
          };
          const plain = await settle();
          const depths = await depth.getDepthMap().readPixels();
          const middle = (45 * 160 + 80) * (depths.length / (160 * 90));

          const darkening = async (pipeline) => {
            const occluded = await settle();
            const ratioAt = (x, y) =>
              studio.colorAt(occluded, x, y, 0)[1] / studio.colorAt(plain, x, y, 0)[1];
            const ratios = { pit: ratioAt(0.9, -1.2), open: ratioAt(-4, 0) };
            // What a program may use on the poorest WebGL2 device is counted while it is at its largest.
            const gl = engine._gl;
            const program =
              gl &&
              stream.terrainMeshes
                .map((mesh) => mesh.subMeshes[0]._getDrawWrapper(camera.renderPassId)?.effect)
                .find(Boolean)
                .getPipelineContext().program;
            const active = Array.from(
              { length: gl ? gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) : 0 },
              (_, index) => gl.getActiveUniform(program, index),
            );
            const loose = active.filter(({ name }) => gl.getUniformLocation(program, name));
            const isSampler = ({ type }) =>
              Object.keys(WebGL2RenderingContext).some((key) => /^SAMPLER_/.test(key) && gl[key] === type);
            pipeline.dispose();
            return {
              ...ratios,
              samplers: loose.filter(isSampler).length,
              vectors: loose.reduce(
                (sum, { size, type }) => sum + size * (type === gl.FLOAT_MAT4 ? 4 : 1),
                0,
              ),
            };
          };
          const second = new BABYLON.SSAO2RenderingPipeline("ssao2", scene, 1, [camera]);
          const passes = [
            await darkening(Object.assign(second, { radius: 2, totalStrength: 2, expensiveBlur: false })),
          ];
          // Babylon has its first SSAO in GLSL only, and on WebGPU would download a compiler for it.
          if (!engine.isWebGPU) {
            const first = new BABYLON.SSAORenderingPipeline("ssao", scene, 1, [camera]);
            passes.push(
              await darkening(
                Object.assign(first, { radius: 0.004, area: 0.05, fallOff: 1e-4, base: 0, totalStrength: 2 }),
              ),
            );
          }
          return { depth: depths[middle], picked: scene.pick(80, 45).pickedPoint.y, passes };
        },
        [
          { ...FLAT, materials },
          { backend, ...SMALL },
        ],
      );
      expect(seen.picked).toBeCloseTo(-1.5, 1);
      expect(seen.depth).toBeCloseTo(8 - seen.picked, 1);
      for (const { pit, open, samplers, vectors } of seen.passes) {
        expect(open).toBeGreaterThan(0.8);
        expect(pit).toBeLessThan(open - 0.03);
        expect(samplers).toBeLessThanOrEqual(8);
        expect(vectors).toBeLessThanOrEqual(224);
      }
    });

    test("lights a game's textures as a plain PBRMaterial does, whatever their size and format", async ({
      page,
    }) => {
      const materials = ["large", "buffer", "linear", "compressed", "broken"].map((name, index) => ({
        name,
        color: "#406080",
        texture: "snow",
        ...(index > 0 && { where: patch(10 * index + 10, 0) }),
      }));
      const seen = await page.evaluate(
        async ([definition, settings]) => {
          const { BABYLON } = globalThis.kit;
          const imageUrl = (width, height, colors) => {
            const canvas = Object.assign(document.createElement("canvas"), { width, height });
            const pen = canvas.getContext("2d");
            colors.forEach((color, at) => {
              pen.fillStyle = color;
              pen.fillRect(((at & 1) * width) / 2, ((at >> 1) * height) / 2, width, height);
            });
            return canvas.toDataURL();
          };
          /** A DDS file of one DXT1 block, in one colour of 5, 6 and 5 bits. */
          const ddsOf = (color) => {
            const words = new Uint32Array(36);
            words.set([0x20534444, 124, 0x81007, 4, 4, 8]);
            words.set([32, 4, 0x31545844], 19);
            words.set([color * 0x10001, 0], 32);
            return new Uint8Array(words.buffer);
          };
          let own;
          const streamOptions = ({ scene }) => {
            const texture = (url, options) => new BABYLON.Texture(url, scene, options);
            const slow = texture(null);
            setTimeout(
              () => slow.updateURL(imageUrl(1500, 1100, ["#c04040", "#40c040", "#4040c0", "#c0c040"])),
              300,
            );
            const tilts = imageUrl(30, 20, ["#c080ee", "#4080ee", "#80c0ee", "#8040ee"]);
            own = {
              large: { albedoTexture: slow, bumpTexture: texture(tilts), tileSize: 8, antiTiling: false },
              buffer: { albedoTexture: texture(imageUrl(4, 4, ["#c08040"]), { useSRGBBuffer: true }) },
              linear: { albedoTexture: texture(imageUrl(1, 1, ["#89380c"]), { gammaSpace: false }) },
              compressed: {
                albedoTexture: texture("data:block.dds", {
                  buffer: ddsOf((23 << 11) | (32 << 5) | 8),
                  forcedExtension: ".dds",
                  noMipmap: true,
                }),
              },
              broken: { albedoTexture: texture("data:image/png;base64,AAAA") },
            };
            return { materials: own };
          };
          const engineOptions = { deviceDescriptor: { requiredFeatures: ["texture-compression-bc"] } };
          const { stream, scene, ...studio } = await globalThis.openStudio(definition, {
            ...settings,
            engineOptions,
            streamOptions,
          });
          const errors = [];
          stream.onErrorObservable.add((error) => errors.push(error.message));
          studio.sun.direction.set(0.5, -0.7, 0.4);
          const places = [
            [2, 2],
            [6, 2],
            [2, 6],
            [6, 6],
          ];
          const lookDownOn = (x, height, z) => {
            studio.camera.position.set(x, height, z - 1);
            studio.camera.setTarget(new BABYLON.Vector3(x, 0, z));
          };
          const quarters = async () => {
            lookDownOn(4, 12, 4);
            const pixels = await studio.settle();
            return places.flatMap(([x, z]) => studio.colorAt(pixels, x, 0, z));
          };
          const ours = await quarters();
          stream.material.unlit = true;
          lookDownOn(35, 32, 0);
          const pixels = await studio.settle();
          const flat = [20, 30, 40, 50].map((x) => studio.colorAt(pixels, x, 0, 0));

          const plate = BABYLON.CreateGround("plate", { width: 8, height: 8 }, scene);
          plate.position.set(4, 0.02, 4);
          const { albedoTexture, bumpTexture } = own.large;
          plate.material = Object.assign(new BABYLON.PBRMaterial("plain", scene), {
            albedoTexture,
            bumpTexture,
            metallic: 0,
            roughness: 1,
            specularIntensity: 0.2,
          });
          const theirs = await quarters();
          stream.dispose();
          return { ours, theirs, flat, errors, survives: albedoTexture.isReady() && bumpTexture.isReady() };
        },
        [
          { ...FLAT, materials },
          { backend, ...SMALL, rightHanded: backend === "WebGPU" },
        ],
      );
      const worst = (a, b) => Math.max(...a.map((value, at) => Math.abs(value - b[at])));
      expect(worst(seen.ours, seen.theirs)).toBeLessThan(8);
      for (const color of seen.flat.slice(0, 3)) expect(worst(color, [0xc0, 0x80, 0x40])).toBeLessThan(14);
      expect(worst(seen.flat[3], [0x40, 0x60, 0x80])).toBeLessThan(8);
      expect(seen.errors).toEqual([
        expect.stringMatching(/^materials\.broken\.albedoTexture .* failed to load/),
      ]);
      expect(seen.survives).toBe(true);
    });
  });
}

test("a game's height, occlusion and roughness maps each have their effect", async ({ page }) => {
  // Half of each everywhere, but for patches of the last two.
  const materials = [
    { name: "low", color: "#a00000" },
    { name: "high", color: "#00a000", where: [{ by: "height", from: -1, to: 1 }] },
    { name: "hollow", color: "#00a000", where: patch(-12, 0) },
    { name: "polished", color: "#00a000", where: patch(0, 0) },
  ].map((material) => ({ ...material, texture: "snow" }));
  const [blended, hollow, polished] = await page.evaluate(
    async ([definition, settings]) => {
      const streamOptions = ({ scene }) => {
        const of = (...bytes) =>
          globalThis.kit.BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(...bytes, 255), 1, 1, scene);
        return {
          materials: {
            low: { heightTexture: of(0, 255, 255) },
            high: { heightTexture: of(255, 0, 0) },
            hollow: { occlusionTexture: of(0, 255, 255) },
            polished: { roughnessTexture: of(255, 70, 255) },
          },
        };
      };
      const studio = await globalThis.openStudio(definition, { ...settings, streamOptions });
      studio.sun.direction.set(0, -1, 0);
      studio.sun.intensity = 1;
      studio.lookDownFrom(0, 24, -0.5);
      const pixels = await studio.settle();
      return [12, -12, 0].map((x) => studio.colorAt(pixels, x, 0, 0));
    },
    [{ ...FLAT, materials }, SMALL],
  );
  expect(blended[0]).toBeLessThan(0.3 * blended[1]);
  expect(hollow[1]).toBeLessThan(0.8 * blended[1]);
  // The sun's glint is white.
  expect(polished[2]).toBeGreaterThan(blended[2] + 40);
});
