import { ARCH, cutLeg, LEGS } from "../support/arch.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

/** Runs in the page. The camera sees the crown against the sky. Without physics or frames that pass, the stones stay where they are put. */
async function drawStones({ definition, cuts, hasPrepass, ...settings }) {
  const { BABYLON, scene, camera, sun, stream, settle, draw } = await globalThis.openStudio(definition, {
    ...settings,
    width: 120,
    height: 60,
    streamOptions: () => ({ viewDistance: 20, followActiveCamera: false }),
  });
  const { Constants, Quaternion, TransformNode, Vector3 } = BABYLON;
  scene.getLightByName("sky").dispose();
  sun.direction = new Vector3(0.3, 0.2, 1).normalize();
  camera.position.set(0, 6, -4);
  camera.setTarget(new Vector3(0, 6.2, 0));
  if (hasPrepass) {
    const texturesRequired = [Constants.PREPASS_DEPTH_TEXTURE_TYPE];
    const prepass = scene.enablePrePassRenderer();
    new BABYLON.PassPostProcess("depth", 1, camera).setPrePassRenderer = () =>
      (prepass.addEffectConfiguration({ name: "depth", texturesRequired }).enabled = true);
  }
  stream.addSource({ x: 0, y: 6, z: -4 });
  const whole = await settle();

  scene.physicsEnabled = false;
  scene.enablePhysics(undefined, new BABYLON.HavokPlugin(false, await globalThis.kit.loadHavok()));
  stream.world.edit(cuts);
  await stream.whenIdle();
  // Nothing waits for a shader here: the stones must do with that of the chunks.
  const cracked = draw();

  const rig = new TransformNode("rig", scene);
  camera.parent = sun.parent = rig;
  const turn = Quaternion.FromEulerAngles(-1.1, 2.5, 2);
  for (const mesh of scene.meshes.filter(({ name }) => name === "rubble")) {
    mesh.position.applyRotationQuaternionInPlace(turn).addInPlaceFromFloats(3, 40, 5);
    mesh.rotationQuaternion = turn;
  }
  rig.rotationQuaternion = turn;
  rig.position.set(3, 40, 5);
  for (const mesh of stream.terrainMeshes) mesh.isVisible = false;
  const turned = draw();
  // What a shader that knew nothing of the turn would draw.
  for (const mesh of scene.meshes) Object.defineProperty(mesh, "turn", { value: Vector3.Zero() });
  const smeared = draw();

  const isRock = (pixels, at) => pixels[at] < 200 || pixels[at + 1] > 50;
  const compare = (a, b) => {
    // The rows above the horizon.
    const rock = Array.from({ length: 120 * 30 }, (_, pixel) => 4 * pixel).filter((at) => isRock(a, at));
    const mean = (valueAt) => rock.reduce((sum, at) => sum + valueAt(at), 0) / rock.length;
    return {
      pixels: rock.length,
      covered: mean((at) => isRock(b, at)),
      brightness: mean((at) => b[at + 1]) / mean((at) => a[at + 1]),
      difference: mean((at) => Math.abs(a[at + 1] - b[at + 1])),
    };
  };
  return {
    breaking: compare(whole, cracked),
    turning: compare(cracked, turned),
    control: compare(cracked, smeared),
  };
}

const materials = ARCH.materials.map((material) => ({ ...material, color: "#908880" }));

for (const settings of [
  { backend: "WebGL2", rightHanded: true, hasPrepass: true },
  { backend: "WebGPU", rightHanded: false, hasPrepass: false },
]) {
  test(`stones look like the ground that they were, and keep their textures when they turn, on ${settings.backend}`, async ({
    page,
  }) => {
    await openTestPage(page);
    await page.evaluate(installStudio);
    const definition = { ...ARCH, materials };
    const { breaking, turning, control } = await page.evaluate(drawStones, {
      ...settings,
      definition,
      cuts: LEGS.map(cutLeg),
    });
    expect(breaking.pixels).toBeGreaterThan(500);
    expect(breaking.covered).toBeGreaterThan(0.95);
    expect(Math.abs(breaking.brightness - 1)).toBeLessThan(0.1);
    expect(turning.difference).toBeLessThan(1);
    expect(control.difference).toBeGreaterThan(3);
  });
}
