import {
  ArcRotateCamera,
  CreateBox,
  CreateSphere,
  Matrix,
  NullEngine,
  PointerEventTypes,
  PointerInfoPre,
  Ray,
  Scene,
  Vector3,
  VertexData,
} from "@babylonjs/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  Deformer,
  DeformSession,
  extrudeRibbon,
  PaintSession,
  SelectionGizmo,
  splinePreset,
  StrokeSession,
  toMesh,
} from "../../plugin/index.ts";
import { Jelly, MeshPainter, SlidingContact, unwrapMesh, VertexSelection } from "../../src/meshes.ts";
import { hashBytes } from "../support/fingerprint.js";
import { createGate, FRONT, worldVertices } from "../support/props.js";
import { expectRefusal } from "../support/refusal.js";
import { openEdgesOf, triples } from "../support/swept-meshes.js";
import { seededRandom } from "../support/worlds.js";

const at = (x, y, z) => ({ x, y, z });
const UP = at(0, 1, 0);
const ball = (segments = 12) => VertexData.CreateSphere({ diameter: 2, segments });
const sheet = (options) =>
  new Deformer(VertexData.CreateGround({ width: 4, height: 4, subdivisions: 40 }), {
    maxDisplacement: 5,
    ...options,
  });
const bytesOf = ({ mesh }) => hashBytes(mesh.positions, mesh.normals);
const furthest = (a, b) => a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);

/** The present place of the sheet's vertex that started at (x, 0, z). */
function placeOn({ mesh }, x, z) {
  const vertex = (20 - Math.round(10 * z)) * 41 + 20 + Math.round(10 * x);
  return at(...mesh.positions.subarray(3 * vertex, 3 * vertex + 3));
}

function createScene() {
  const engine = new NullEngine({ renderWidth: 400, renderHeight: 400 });
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  scene.useConstantAnimationDeltaTime = true;
  new ArcRotateCamera("camera", -Math.PI / 2, Math.PI / 2, 10, Vector3.Zero(), scene);
  return scene;
}

it("blows and brushes keep their released bytes and dents", () => {
  const deformer = new Deformer(ball(), { plasticity: 0.6 });
  deformer.impact({ point: at(1, 0, 0), direction: at(-1, 0.2, 0), energy: 30_000 });
  deformer.update(0.05);
  deformer.brush({ op: "inflate", center: UP, radius: 0.8 });
  const dents = new TextEncoder().encode(JSON.stringify(deformer.getDents()));
  expect([bytesOf(deformer), hashBytes(dents)]).toEqual(["327ab3bb", "27fffbb3"]);
});

describe("a SlidingContact", () => {
  /** From x = -1 to 1, in a second. */
  function scrape(deformer, steps, more, contact = new SlidingContact(deformer)) {
    for (let step = 1; step <= steps; step++) {
      const point = at((2 * step) / steps - 1, 0, 0);
      contact.slide(
        { point, normal: UP, velocity: at(2, -9, 0), radius: 0.5, depth: 0.1, ...more },
        1 / steps,
      );
      deformer.update(1 / steps);
    }
    return deformer;
  }

  it("cuts its profile, and drags by the integral of it, at any frame rate", () => {
    for (const steps of [1, 7, 60]) {
      const cut = scrape(sheet(), steps, { drag: 0, falloff: 2 });
      for (const z of [0, 0.2, 0.4, 0.6])
        expect(placeOn(cut, 0.3, z).y).toBeCloseTo(-0.1 * Math.max(1 - 4 * z * z, 0) ** 2, 5);
      // With a falloff of 1 and a drag of ½, a point on the track goes r ∫ (1 − s²) / (1 + s²) ds = r (π − 2).
      const { x } = placeOn(scrape(sheet(), steps, { drag: 0.5, falloff: 1 }), -0.3, 0);
      expect(x + 0.3).toBeCloseTo(0.5 * (Math.PI - 2), 2);
    }
  });

  it("holds the elastic share down while it presses, and leaves the plastic share", () => {
    const deformer = sheet();
    const contact = new SlidingContact(deformer);
    for (let step = 0; step < 20; step++) {
      deformer.update(0.05);
      contact.slide({ point: at(0, 0, 0), normal: UP, radius: 0.5, depth: 0.2, plasticity: 0.25 }, 0.05);
      expect(placeOn(deformer, 0, 0).y).toBeCloseTo(-0.2, 5);
    }
    deformer.update(Infinity);
    expect(placeOn(deformer, 0, 0).y).toBeCloseTo(-0.05, 5);
  });

  it("is one undo step until it ends, lets no vertex overtake another, and is saved", () => {
    const deformer = sheet();
    const [rest, contact] = [bytesOf(deformer), new SlidingContact(deformer)];
    scrape(deformer, 10, { drag: 0.7 }, contact);
    const row = Array.from({ length: 41 }, (_, column) => placeOn(deformer, column / 10 - 2, 0).x);
    expect(row).toEqual(row.toSorted((a, b) => a - b));
    const [once, loaded] = [bytesOf(deformer), sheet()];
    loaded.setDents(JSON.parse(JSON.stringify(deformer.getDents())));
    expect(furthest(loaded.mesh.positions, deformer.mesh.positions)).toBeLessThan(1e-5);
    contact.end();
    expect(placeOn(scrape(deformer, 10, { drag: 0 }, contact), -0.8, 0).y).toBeCloseTo(-0.2, 3);
    deformer.undo();
    expect(bytesOf(deformer)).toBe(once);
    deformer.undo();
    expect([bytesOf(deformer), deformer.canUndo]).toEqual([rest, false]);
  });

  it("reaches the picture and the Havok collider of a session, through both faces of a plate", async () => {
    const gate = await createGate({ thickness: 0.4 });
    const slide = {
      point: { ...FRONT, x: 2 },
      normal: at(0, 0, -1),
      velocity: at(4, 0, 0),
      radius: 1,
      depth: 0.25,
    };
    new SlidingContact(gate.session).slide(slide, 1);
    gate.step(10);
    expect([gate.drawnDepth(0.1), gate.havokDepth(0.1)]).toEqual([
      expect.closeTo(0.25, 1),
      expect.closeTo(0.25, 1),
    ]);
    expect(gate.pick({ ...FRONT, x: 0.1, z: 2.15 }, at(0, 0, -1))).toBeCloseTo(1.75, 1);
  });
});

describe("a Jelly", () => {
  const KICK = { point: at(0, 0, 0), velocity: at(0, 3, 0), radius: 0.5 };

  it.each([
    [4, (t) => (3 * Math.exp(-2 * t) * Math.sin(Math.sqrt(96) * t)) / Math.sqrt(96)],
    [20, (t) => 3 * t * Math.exp(-10 * t)],
    [25, (t) => (Math.exp(-5 * t) - Math.exp(-20 * t)) / 5],
  ])("with a damping of %i follows the analytic curve, however the time is cut", (damping, heightAt) => {
    for (const steps of [1, 30]) {
      const deformer = sheet();
      new Jelly(deformer, { stiffness: 100, damping }).impulse(KICK);
      for (let step = 0; step < steps; step++) deformer.update(0.4 / steps);
      expect(placeOn(deformer, 0, 0).y).toBeCloseTo(heightAt(0.4), 5);
      expect(placeOn(deformer, 0.3, 0).y).toBeCloseTo(0.64 ** 2 * heightAt(0.4), 5);
    }
  });

  it("keeps to its top speed and the limit at any step and stiffness, tears no seam, and comes to rest exactly", () => {
    const random = seededRandom(3);
    for (const stiffness of [0.01, 200, 1e9]) {
      const deformer = new Deformer(ball(4), { maxDisplacement: 0.3 });
      const places = deformer.mesh.positions.slice();
      const jelly = new Jelly(deformer, { stiffness, damping: 0.1, maxSpeed: 2 });
      for (let step = 0; step < 20; step++) {
        jelly.impulse({ point: at(1, 0, 0), velocity: at(1e4 * (random() - 0.5), 50, 0), radius: 1.5 });
        const seconds = 10 ** (6 * random() - 3);
        expect(deformer.update(seconds).depth).toBeLessThanOrEqual(2 * seconds + 1e-6);
        expect(furthest(deformer.mesh.positions, places)).toBeLessThan(0.30001);
      }
      expect(openEdgesOf(deformer.mesh)).toEqual([]);
      deformer.update(Infinity);
      expect([deformer.isSettled, furthest(deformer.mesh.positions, places)]).toEqual([true, 0]);
      expect(deformer.getDents().points).toEqual([]);
    }
  });

  it("gets its velocities back by an undo and a redo", () => {
    const [deformer, twin] = [sheet(), sheet()];
    const [jelly] = [deformer, twin].map((one) => {
      const made = new Jelly(one);
      made.impulse(KICK);
      one.update(0.05);
      return made;
    });
    jelly.impulse({ ...KICK, point: at(0.4, 0, 0), velocity: at(2, -5, 0) });
    deformer.update(0.1);
    const kicked = deformer.mesh.positions.slice();
    deformer.undo();
    for (const one of [deformer, twin]) one.update(0.07);
    expect(bytesOf(deformer)).toBe(bytesOf(twin));
    deformer.redo();
    expect(deformer.mesh.positions).toEqual(kicked);
    deformer.restore();
    expect([deformer.isSettled, placeOn(deformer, 0, 0).y]).toEqual([true, 0]);
    deformer.undo();
    expect([deformer.isSettled, furthest(deformer.mesh.positions, kicked)]).toEqual([false, 0]);
  });

  it("wobbles by a scene's frames, in the world's metres", () => {
    const scene = createScene();
    const mesh = CreateSphere("jelly", { diameter: 2, segments: 4 }, scene);
    mesh.scaling.set(1, 3, 1);
    const session = new DeformSession(mesh, { maxDisplacement: 1 });
    new Jelly(session, { stiffness: 100, damping: 0 }).impulse({ ...KICK, point: at(0, 3, 0) });
    for (let frame = 0; frame < 5; frame++) scene.render();
    expect(worldVertices(mesh)[0].y).toBeCloseTo(3 + 0.3 * Math.sin(10 * 5 * 0.016), 5);
    expect([session.undo(), session.isSettled, session.undo()]).toEqual([true, true, false]);
  });
});

describe("a VertexSelection", () => {
  it("holds what a search of every vertex finds, on a turned and stretched mesh, and is no undo step", () => {
    const mesh = CreateSphere("ball", { diameter: 2, segments: 10 }, createScene());
    mesh.scaling.set(2, -1, 0.5);
    mesh.rotation.set(0.3, 1, 0);
    const session = new DeformSession(mesh);
    mesh.position.x = 10;
    const places = worldVertices(mesh);
    const [sphere, box] = [
      { center: new Vector3(10.5, 0.5, 0), radius: 0.9 },
      { min: at(9, -2, -2), max: at(10.2, 0.4, 0) },
    ];
    const inSphere = (place) => Vector3.Distance(place, sphere.center) <= 0.9;
    const inBox = (place) =>
      [..."xyz"].every((axis) => place[axis] >= box.min[axis] && place[axis] <= box.max[axis]);
    const selection = new VertexSelection(session);
    for (const [shape, mode, isIn] of [
      [sphere, "replace", inSphere],
      [box, "add", (place) => inSphere(place) || inBox(place)],
      [sphere, "remove", (place) => !inSphere(place) && inBox(place)],
      [box, "replace", inBox],
    ]) {
      selection.select(shape, { mode });
      expect(selection.vertices.length).toBeGreaterThan(5);
      expect([...selection.vertices]).toEqual([...places.keys()].filter((vertex) => isIn(places[vertex])));
    }
    expect(session.canUndo).toBe(false);
    selection.move(at(0.1, 0.2, 0));
    worldVertices(mesh).forEach((place, vertex) =>
      expect(place.y - places[vertex].y).toBeCloseTo(inBox(places[vertex]) ? 0.2 : 0, 4),
    );
  });

  it("pulls and pushes along the normals, one undo step each, and tears no seam", () => {
    const deformer = new Deformer(ball());
    const selection = new VertexSelection(deformer);
    const radius = () =>
      Math.max(
        ...Array.from(selection.vertices, (one) => Math.hypot(...triples(deformer.mesh.positions)[one])),
      );
    selection.select({ center: at(0, 0, 0), radius: 1 });
    selection.pull(0.2);
    selection.select({ center: at(1.2, 0, 0), radius: 0.3 });
    expect(radius()).toBeCloseTo(1.2, 3);
    selection.push(0.3);
    expect(radius()).toBeCloseTo(0.9, 2);
    expect(openEdgesOf(deformer.mesh)).toEqual([]);
    deformer.undo();
    expect(radius()).toBeCloseTo(1.2, 3);
    deformer.undo();
    expect(deformer.canUndo).toBe(false);
  });

  it("is grabbed in one undo step, with a soft rim and within the limit, or put back without one", () => {
    const deformer = sheet({ maxDisplacement: 1 });
    const [rest, selection] = [bytesOf(deformer), new VertexSelection(deformer)];
    expect([selection.grab(), selection.center, selection.move(UP)]).toEqual([null, null, null]);
    selection.select({ center: at(1, 0, 0), radius: 0.2 }, { softness: 0.4 });
    const grab = selection.grab();
    for (const y of [0.3, 50, 0.5]) grab.moveTo({ ...grab.start, y });
    expect([1, 0.6, 0.3].map((x) => placeOn(deformer, x, 0).y)).toEqual([0.5, expect.closeTo(0.25, 5), 0]);
    expect(selection.center).toEqual(at(expect.closeTo(1), 0.5, expect.closeTo(0)));
    const [grabbed, second] = [bytesOf(deformer), selection.grab()];
    second.moveTo(at(0, 0, 0));
    second.cancel();
    expect(bytesOf(deformer)).toBe(grabbed);
    deformer.undo();
    expect([bytesOf(deformer), deformer.canUndo, grab.moveTo(UP), grab.isHeld]).toEqual([
      rest,
      false,
      null,
      false,
    ]);
  });

  it("is dragged by a gizmo's arrow with the pointer", () => {
    const scene = createScene();
    const mesh = CreateBox("box", { size: 2 }, scene);
    const session = new DeformSession(mesh, { maxDisplacement: 5 });
    const selection = new VertexSelection(session);
    const handles = new SelectionGizmo(selection);
    const send = (type, x, y) => {
      const event = { pointerId: 1, button: type === PointerEventTypes.POINTERMOVE ? -1 : 0 };
      const info = new PointerInfoPre(type, event, 0, 0);
      info.ray = Ray.CreateNewFromTo(scene.activeCamera.position, new Vector3(2 * x, 2 * y, 10));
      scene.onPrePointerObservable.notifyObservers(info, type);
      scene.render();
    };
    const drag = (from, to) => {
      send(PointerEventTypes.POINTERDOWN, 0, from);
      for (const y of [(from + to) / 2, to]) send(PointerEventTypes.POINTERMOVE, 0.7, y);
    };
    expect(handles.gizmo.attachedNode).toBe(null);
    selection.select({ min: at(-2, 0.5, -2), max: at(2, 2, 2) });
    scene.render();
    drag(1.6, 2.6);
    send(PointerEventTypes.POINTERUP, 0.7, 2.6);
    expect(selection.center).toEqual(at(0, expect.closeTo(2, 1), 0));
    drag(2.6, 4);
    expect(handles.isDragging).toBe(true);
    handles.cancelDrag();
    expect([handles.isDragging, selection.center.y]).toEqual([false, expect.closeTo(2, 1)]);
    expect([session.undo(), session.canUndo]).toEqual([true, false]);
    mesh.position.x = 3;
    scene.render();
    expect(handles.gizmo.attachedNode.position.asArray()).toEqual([3, 1, 0]);
    mesh.dispose();
    expect([handles.isDisposed, scene.getEngine()._virtualScenes]).toEqual([true, []]);
  });
});

describe("paint", () => {
  /** The red that a bilinear, clamped sampler reads. */
  function redAt({ texels }, u, v) {
    const size = Math.sqrt(texels.length / 4);
    const [x, y] = [u * size - 0.5, v * size - 0.5];
    const cell = (place) => Math.min(Math.max(Math.floor(place), 0), size - 1);
    const along = (place, read) =>
      read(cell(place)) + (place - Math.floor(place)) * (read(cell(place + 1)) - read(cell(place)));
    return along(y, (row) => along(x, (column) => texels[4 * (row * size + column)]));
  }

  it.each([
    ["a sphere's seam and pole", () => ball(8), at(0.7, 0.7, 0)],
    ["the islands of an unwrapped sphere", () => unwrapMesh(ball(8), { size: 256 }), at(0.7, 0.7, 0)],
    [
      "the corner of an unwrapped box",
      () => unwrapMesh(VertexData.CreateBox({ size: 2 }), { size: 256 }),
      at(1, 0.8, 0.8),
    ],
  ])("covers the ball of the brush and no more, across %s", (_, make, center) => {
    const mesh = make();
    const painter = new MeshPainter(mesh, { size: 256 });
    expect(painter.paint({ center, radius: 1, hardness: 1 })).toBe(true);
    const counts = [0, 0];
    for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++) {
      const [a, b, c] = [0, 1, 2].map((corner) =>
        Vector3.FromArray(mesh.positions, 3 * mesh.indices[3 * triangle + corner]),
      );
      // Babylon's sphere has triangles without an area at its poles, which nobody sees.
      if (b.subtract(a).cross(c.subtract(a)).length() < 1e-9) continue;
      for (const weights of [
        [1, 0, 0],
        [0.5, 0.5, 0],
        [0, 0.3, 0.7],
        [0.1, 0, 0.9],
        [0.7, 0.2, 0.1],
        [0.1, 0.8, 0.1],
      ]) {
        const { point, uv } = painter.locate({ triangle, weights });
        const distance = Math.hypot(point.x - center.x, point.y - center.y, point.z - center.z);
        if (Math.abs(distance - 1) < 0.08) continue;
        counts[Number(distance > 1)]++;
        expect(Math.round(redAt(painter, uv.u, uv.v))).toBe(distance > 1 ? 255 : 0);
      }
    }
    expect(Math.min(...counts)).toBeGreaterThan(5);
  });

  it("follows the surface over an edge, where a straight line would dive under it", () => {
    const box = unwrapMesh(VertexData.CreateBox({ size: 2 }), { size: 256 });
    const painter = new MeshPainter(box, { size: 256 });
    painter.paint({ from: at(0.3, 1, 0), center: at(1, 0.4, 0), radius: 0.1, hardness: 1 });
    const mesh = toMesh(box, createScene());
    for (let angle = 0.4; angle < 1.27; angle += 0.02) {
      const outward = new Vector3(Math.cos(angle), Math.sin(angle), 0);
      const uv = mesh.intersects(new Ray(outward.scale(5), outward.negate())).getTextureCoordinates();
      expect(redAt(painter, uv.x, uv.y)).toBe(0);
    }
  });

  it("gets UVs that share no texel, even on a ramp that winds over itself", () => {
    const ramp = extrudeRibbon(splinePreset({ op: "spiral", radius: 1, height: 2, turns: 2 }), {
      thickness: 0.2,
      maxAngle: 0.4,
    });
    const unwrapped = unwrapMesh(ramp, { size: 256 });
    const cornersOf = ({ indices, positions }) =>
      Array.from(indices, (one) => positions[3 * one] + positions[3 * one + 2]);
    expect([cornersOf(unwrapped), unwrapped.groups]).toEqual([cornersOf(ramp), ramp.groups]);
    const overlaps = (mesh) => new MeshPainter(mesh, { size: 256 }).hasOverlaps;
    expect([ramp, VertexData.CreateBox({}), unwrapped].map(overlaps)).toEqual([true, true, false]);
  });

  it("does not build up in a stroke, and has undo steps, an eraser and an alpha", () => {
    const painter = new MeshPainter(VertexData.CreateGround({ width: 2, height: 2 }), {
      size: 50,
      color: "#ffffff00",
    });
    const middle = () => [...painter.texels.subarray(4 * 1275, 4 * 1276)];
    const dab = { center: at(0, 0, 0), radius: 0.5, color: "#204060", opacity: 0.6 };
    const blank = hashBytes(painter.texels);
    painter.beginStroke();
    expect([painter.paint(dab), painter.paint(dab), painter.paint({ ...dab, from: at(-1, 0, -1) })]).toEqual([
      true,
      false,
      true,
    ]);
    painter.endStroke();
    expect(middle()).toEqual([32, 64, 96, 153]);
    const stroked = hashBytes(painter.texels);
    expect(painter.paint({ ...dab, center: at(0, 9, 0) })).toBe(false);
    painter.paint(dab);
    expect(middle()[3]).toBe(Math.round(255 * (1 - 0.4 * 0.4)));
    painter.paint({ ...dab, opacity: 1, erase: true });
    expect(middle()).toEqual([255, 255, 255, 0]);
    painter.clear();
    expect(hashBytes(painter.texels)).toBe(blank);
    for (let step = 0; step < 4; step++) painter.undo();
    expect([hashBytes(painter.texels), painter.canUndo, painter.redo(), hashBytes(painter.texels)]).toEqual([
      blank,
      false,
      true,
      stroked,
    ]);
  });

  it("lands where Babylon's pick says, before and after a deformation, and uploads once for a frame with changes", () => {
    const scene = createScene();
    const mesh = toMesh(unwrapMesh(VertexData.CreateBox({ size: 2 }), { size: 128 }), scene);
    mesh.scaling.z = 0.05;
    mesh.computeWorldMatrix(true);
    const paint = new PaintSession(mesh, { size: 128 });
    const uploads = vi.spyOn(scene.getEngine(), "updateRawTexture");
    const pick = (x, y, side = -1) =>
      scene.pickWithRay(new Ray(new Vector3(x, y, 5 * side), new Vector3(0, 0, -side)));
    const seen = (...place) =>
      Math.round(
        redAt(
          paint,
          ...pick(...place)
            .getTextureCoordinates()
            .asArray(),
        ),
      );
    paint.beginStroke();
    for (const [x, y] of [
      [-0.7, 0.4],
      [0.2, 0.4],
      [9, 9],
      [0.2, -0.6],
    ])
      paint.paintAt(pick(x, y), { radius: 0.2 });
    paint.endStroke();
    expect([seen(-0.7, 0.4), seen(-0.25, 0.4), seen(0.2, -0.1), seen(0.2, -0.6), seen(0.2, 0.4, 1)]).toEqual([
      0, 0, 255, 0, 255,
    ]);
    for (let frame = 0; frame < 3; frame++) scene.render();
    expect([uploads.mock.calls.length, mesh.material.albedoTexture]).toEqual([1, paint.texture]);

    const session = new DeformSession(mesh, { maxEdge: 0.5, maxDisplacement: 5 });
    const selection = new VertexSelection(session);
    selection.select({ center: at(0, 0, 0), radius: 9 });
    selection.move(at(3, 0, 0));
    paint.paintAt(pick(3.6, 0), { radius: 0.2 });
    session.undo();
    expect([seen(-0.7, 0.4), seen(0.6, 0), paint.undo(), seen(0.6, 0)]).toEqual([0, 0, true, 255]);
    mesh.dispose();
    expect([paint.isDisposed, scene.textures.includes(paint.texture), uploads.mock.calls.length]).toEqual([
      true,
      false,
      1,
    ]);
  });
});

it("a StrokeSession's mesh follows each point, undo and clear", async () => {
  const scene = createScene();
  const stroke = new StrokeSession(scene, { shape: "box", width: 0.5, level: 1 });
  const isDrawnAt = (x) => {
    scene.render();
    return stroke.mesh.intersects(
      Ray.Transform(
        new Ray(new Vector3(x, 5, 0), Vector3.Down()),
        Matrix.Invert(stroke.mesh.getWorldMatrix()),
      ),
    ).hit;
  };
  for (const x of [1, 2, 3]) stroke.add(at(x, 0, 0));
  expect([isDrawnAt(2.5), stroke.undo(), isDrawnAt(2.5), isDrawnAt(1.5)]).toEqual([true, true, false, true]);
  stroke.clear();
  expect([isDrawnAt(1.5), stroke.mesh.getTotalIndices()]).toEqual([false, 0]);
  for (const x of [-3, -1]) stroke.add(at(x, 0, 0));
  expect(isDrawnAt(-2)).toBe(true);
  stroke.mesh.dispose();
  await expectRefusal(() => stroke.add(UP), "disposed", "disposed");
});

it("the tools refuse bad input, and change nothing", async () => {
  const deformer = sheet();
  const [selection, painter] = [new VertexSelection(deformer), new MeshPainter(ball(4), { size: 16 })];
  for (const [action, message, code = "invalid-argument"] of [
    [() => new Jelly(ball()), "target must be a DeformSession or a Deformer"],
    [() => new Jelly(deformer, { stifness: 1 }), 'Did you mean "stiffness"'],
    [
      () => new Jelly(deformer).impulse({ point: UP, velocity: at(NaN, 0, 0), radius: 1 }),
      "impulse.velocity.x",
    ],
    [
      () => new SlidingContact(deformer).slide({ point: UP, normal: at(0, 0, 0), radius: 1 }, 1),
      "contact.normal",
    ],
    [() => new SlidingContact(deformer).slide({ point: UP, normal: UP, radius: 1 }), "seconds"],
    [() => selection.select({ min: UP, max: at(0, 0, 0) }), "shape.max"],
    [() => selection.select({ center: UP, radius: 1 }, { mode: "toggle" }), "options.mode"],
    [() => new SelectionGizmo(selection), "of a DeformSession"],
    [() => painter.paint({ center: UP, radius: 1, color: "red" }), "dab.color"],
    [() => painter.locate({ triangle: 1e6, weights: [1, 0, 0] }), "hit.triangle"],
    [() => new MeshPainter({ positions: ball().positions, indices: ball().indices }), "no UVs"],
    [
      () => new MeshPainter({ ...ball(), uvs: ball().uvs.map((value) => 1e6 * value) }),
      "repeats",
      "limit-exceeded",
    ],
    [() => unwrapMesh(ball(), { size: 8 }), "do not fit", "limit-exceeded"],
  ])
    await expectRefusal(action, code, message);
  expect([deformer.canUndo, painter.version]).toEqual([false, 0]);
});
