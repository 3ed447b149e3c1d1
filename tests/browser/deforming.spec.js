import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";

/** Runs in the page. One gate is dented while it is drawn. Its clone then sends the same vertices to the GPU whole. */
async function drawDents(backend) {
  const { BABYLON, DeformSession, createStage } = globalThis.kit;
  const { scene, camera, draw } = await createStage({ backend });
  camera.position.set(0, 0, -7);
  const gate = BABYLON.CreateBox("gate", { width: 6, height: 5, depth: 0.3 }, scene);
  const session = new DeformSession(gate, { maxEdge: 0.2 });
  await scene.whenReadyAsync();
  const whole = draw();
  const differing = (a, b) => a.filter((value, at) => value !== b[at]).length / a.length;

  for (const x of [-1.5, 1]) {
    session.impact({ point: { x, y: x / 2, z: -0.15 }, direction: { x: 0, y: 0, z: 1 }, energy: 90_000 });
  }
  const dented = draw();
  const copy = gate.clone("copy");
  session.restore();
  gate.isVisible = false;
  await scene.whenReadyAsync();
  const copied = draw();
  copy.dispose();
  gate.isVisible = true;
  return {
    dented: differing(whole, dented),
    copied: differing(dented, copied),
    restored: differing(whole, draw()),
  };
}

for (const backend of ["WebGL2", "WebGPU"]) {
  test(`${backend} draws the vertices that a dent changed, and draws a restored mesh as it was`, async ({
    page,
  }) => {
    await openTestPage(page);
    const { dented, ...rest } = await page.evaluate(drawDents, backend);
    expect(dented).toBeGreaterThan(0.01);
    expect(rest).toEqual({ copied: 0, restored: 0 });
  });
}
