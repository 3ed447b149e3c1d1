import {
  Buffer as BabylonBuffer,
  CreateBox,
  CreateCylinder,
  CreateLines,
  CreateSphere,
  HingeConstraint,
  LoadAssetContainerAsync,
  Mesh,
  MorphTargetManager,
  PhysicsAggregate,
  PhysicsBody,
  PhysicsMotionType,
  PhysicsShapeBox,
  PhysicsShapeType,
  Quaternion,
  SubMesh,
  TransformNode,
  Vector3,
  VertexBuffer,
  VertexData,
} from "@babylonjs/core";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js";
import { describe, expect, it } from "vitest";
import { DeformSession, ImpactSession } from "../../plugin/index.ts";
import {
  blow,
  createGate,
  createYard,
  FORWARD,
  FRONT,
  furthestMove,
  packedGltf,
  worldVertices,
} from "../support/props.js";
import { expectRefusal } from "../support/refusal.js";
import { STEP } from "../support/stage.js";
import { seededRandom } from "../support/worlds.js";

const fix = (mesh, type = PhysicsShapeType.BOX, mass = 0) =>
  new PhysicsAggregate(mesh, type, { mass }, mesh.getScene());

function countRefreshes(session) {
  const counter = { count: 0 };
  session.onColliderObservable.add(() => counter.count++);
  return counter;
}

describe("a DeformSession's collider", () => {
  it("has the dent after the refresh and not before, where picking has it at once", async () => {
    const { session, havokDepth, drawnDepth, step } = await createGate({ collider: "manual" });
    session.impact(blow(0.3));
    step(30);
    expect(drawnDepth()).toBeCloseTo(0.3, 4);
    expect(havokDepth()).toBeCloseTo(0, 3);
    session.refreshCollider();
    for (let x = -2.9; x < 3; x += 0.13) expect(Math.abs(havokDepth(x) - drawnDepth(x))).toBeLessThan(0.012);
    session.undo();
    session.refreshCollider();
    expect(havokDepth()).toBeCloseTo(0, 2);
  });

  it("has a bulge outside its old bounds, with no step between", async () => {
    const { session, cast, pick, step, mesh } = await createGate({ collider: "manual" });
    step(2);
    session.impact(blow(0.6));
    session.refreshCollider();
    const [from, across] = [
      { x: -4, y: FRONT.y, z: 0.5 },
      { x: 1, y: 0, z: 0 },
    ];
    expect(cast(from, across)).toBeCloseTo(pick(from, across), 1);
    expect(mesh.getBoundingInfo().boundingBox.maximumWorld.z).toBeGreaterThan(0.6);
    session.restore();
    expect(mesh.getBoundingInfo().boundingBox.maximumWorld.z).toBeCloseTo(0.15, 5);
  });

  it.each([
    ["once", 1, 1],
    ["frame", 60, 60],
    [{ intervalSeconds: 0.25 }, 4, 5],
    ["manual", 0, 0],
  ])("in mode %j refreshes %i to %i times for a second of brushing", async (collider, least, most) => {
    const { session, step, havokDepth, drawnDepth } = await createGate({ collider, maxEdge: 0.5 });
    const refreshes = countRefreshes(session);
    for (let frame = 0; frame < 60; frame++) {
      session.brush({ op: "dent", center: FRONT, radius: 1.5, amount: 0.004 });
      step();
    }
    step(60);
    expect(refreshes.count).toBeGreaterThanOrEqual(least);
    expect(refreshes.count).toBeLessThanOrEqual(most);
    expect(drawnDepth()).toBeCloseTo(0.24, 3);
    expect(havokDepth()).toBeCloseTo(most > 0 ? 0.24 : 0, 2);
  });

  it("waits by default until the springing has ended, and leaves a prop that sprang all the way back its shape", async () => {
    for (const plasticity of [0.5, 0]) {
      const { session, step, havokDepth, body, shape } = await createGate({ plasticity });
      const refreshes = countRefreshes(session);
      session.impact(blow(0.4));
      step(90);
      expect([refreshes.count, body.shape === shape]).toEqual(plasticity ? [1, false] : [0, true]);
      expect(havokDepth()).toBeCloseTo(0.4 * plasticity, 2);
    }
  });

  it.each(["once", "frame", { intervalSeconds: 0 }, "manual"])(
    "in mode %j is never swapped inside a physics step, even when a collision callback asks",
    async (collider) => {
      const { session, body, shape, addBall, step, havokDepth, mesh } = await createGate({ collider });
      session.dispose();
      const ball = addBall(new Vector3(2, FRONT.y, -1));
      ball.setLinearVelocity(new Vector3(0, 0, 10));
      ball.setCollisionCallbackEnabled(true);
      const seen = [];
      ball.getCollisionObservable().addOnce(() => {
        const late = new DeformSession(mesh, { collider });
        late.impact(blow(0.3));
        late.update(1);
        late.refreshCollider();
        seen.push(body.shape === shape);
      });
      for (let steps = 0; steps < 20 && seen.length === 0; steps++) step();
      expect([...seen, body.shape === shape]).toEqual([true, false]);
      expect(havokDepth()).toBeCloseTo(0.3, 2);
    },
  );

  it("keeps the body's mass, motion, filters, friction and hinge", async () => {
    const { scene, step } = await createYard();
    scene.getPhysicsEngine().setGravity(Vector3.Zero());
    const [post, door] = [CreateBox("post", { size: 0.4 }), CreateBox("door", { width: 2, depth: 0.2 })];
    door.position.x = 1.5;
    const [{ body: frame }, { body, shape }] = [fix(post), fix(door, PhysicsShapeType.BOX, 40)];
    Object.assign(shape, { filterMembershipMask: 4, filterCollideMask: 6, material: { friction: 0.9 } });
    const up = Vector3.Up();
    frame.addConstraint(body, new HingeConstraint(Vector3.Zero(), new Vector3(-1.5, 0, 0), up, up, scene));
    body.setLinearVelocity(new Vector3(0, 0, 2));
    step(2);
    const read = () => [body.getMassProperties(), body.getLinearVelocity(), body.getAngularVelocity()];
    const before = read();
    for (const mesh of [post, door]) {
      const session = new DeformSession(mesh, { maxEdge: 0.2 });
      session.impact(blow(0.05, mesh.position.subtract(new Vector3(0, 0, 0.1)), FORWARD, 0.4));
      session.refreshCollider();
    }
    expect(body.shape).not.toBe(shape);
    expect(read()).toEqual(before);
    expect([body.shape.filterMembershipMask, body.shape.filterCollideMask]).toEqual([4, 6]);
    expect(body.shape.material.friction).toBeCloseTo(0.9, 2);
    step(60);
    expect(door.position.z).toBeGreaterThan(0.8);
    expect(door.position.length()).toBeCloseTo(1.5, 1);
  });

  it("goes to a body that the mesh gets later, and as a hull has the bulge but no hollow", async () => {
    const { session, body, mesh, step, havokDepth, cast } = await createGate({ colliderShape: "hull" });
    body.dispose();
    session.impact(blow(0.3));
    step(10);
    fix(mesh);
    step(1);
    expect(havokDepth()).toBeCloseTo(0, 2);
    expect(cast({ ...FRONT, z: 2 }, { x: 0, y: 0, z: -1 })).toBeCloseTo(2 - 0.45, 1);
  });
});

describe("a DeformSession", () => {
  it("never lets repeated hits and brushes move a vertex past the limit, or open a seam", async () => {
    const { scene, step } = await createYard();
    const mesh = CreateCylinder("barrel", { height: 1, diameter: 1, tessellation: 12 }, scene);
    mesh.scaling.set(0.6, 1.3, 0.9);
    mesh.rotation.set(0.4, 1, 2);
    fix(mesh, PhysicsShapeType.CONVEX_HULL);
    const session = new DeformSession(mesh, { maxEdge: 0.15, maxDisplacement: 0.12, plasticity: 0.6 });
    const rest = worldVertices(mesh);
    const twins = rest.map((place) => rest.findIndex((other) => Vector3.Distance(place, other) < 1e-5));
    expect(twins.filter((twin, vertex) => twin !== vertex).length).toBeGreaterThan(30);
    const random = seededRandom(5);
    let furthest = 0;
    for (let hit = 0; hit < 120; hit++) {
      const point = rest[Math.floor(random() * rest.length)];
      const direction = point.scale(-1).addInPlaceFromFloats(random() - 0.5, random() - 0.5, 0);
      const op = ["inflate", "dent", "flatten", "smooth"][hit % 8];
      if (op) session.brush({ op, center: point, radius: 0.4 });
      else session.impact({ point, direction, energy: 10 ** (2 + 5 * random()) });
      step();
      const now = worldVertices(mesh);
      furthest = Math.max(furthest, furthestMove(rest, now));
      expect(
        furthestMove(
          now,
          twins.map((twin) => now[twin]),
        ),
      ).toBeLessThan(1e-6);
    }
    expect(furthest).toBeCloseTo(0.12, 5);
  });

  it.each([
    ["physics steps", { camera: false }],
    ["frames", { camera: true, physics: false }],
    ["both, counted once", { camera: true }],
  ])("springs back by %s", async (_, settings) => {
    const { scene, step } = await createYard(settings);
    const mesh = CreateBox("block", { size: 2 }, scene);
    const session = new DeformSession(mesh, { maxEdge: 0.5, plasticity: 0, recovery: 2 });
    const rest = worldVertices(mesh);
    session.impact(blow(0.3, { x: 0, y: 0, z: -1 }));
    step(30);
    const left = furthestMove(rest, worldVertices(mesh));
    expect(left).toBeCloseTo(0.3 * Math.exp(-2 * 30 * (settings.physics === false ? 0.016 : STEP)), 3);
    session.autoUpdate = false;
    step(30);
    expect(furthestMove(rest, worldVertices(mesh))).toBe(left);
    session.update(10);
    expect(worldVertices(mesh)).toEqual(rest);
  });

  it("loads dents that were saved while the prop lay another way", async () => {
    const { scene } = await createYard({ physics: false });
    const [first, ...others] = [0, 1, 2, 3].map((turn) => {
      const mesh = CreateSphere("buoy", { segments: 3 }, scene);
      mesh.scaling.set(1.5, 1.5, 0.7);
      mesh.rotation.set(0.7 * turn, 1.9 * turn, 0.3 * turn);
      return new DeformSession(mesh, { maxEdge: 0.15 });
    });
    first.impact(blow(0.1, { x: 0, y: 0, z: -0.35 }, FORWARD, 0.4));
    const positions = first.mesh.getVerticesData("position");
    for (const other of others) {
      other.setDents(JSON.parse(JSON.stringify(first.getDents())));
      const loaded = other.mesh.getVerticesData("position");
      expect(Math.max(...loaded.map((value, at) => Math.abs(value - positions[at])))).toBeLessThan(1e-6);
    }
  });

  it.each(["session", "mesh", "scene"])(
    "leaves nothing behind when the %s is disposed first",
    async (first) => {
      const { scene, havok, step } = await createYard({ camera: true });
      step();
      const observables = [scene.onBeforeRenderObservable, scene.onDisposeObservable];
      const counts = () => [
        ...[scene.meshes, scene.geometries, ...observables.map(({ observers }) => observers)].map(
          (list) => list.length,
        ),
        havok.HP_GetStatistics()[1][1],
      ];
      const before = counts();
      const mesh = CreateBox("crate", {}, scene);
      const { shape } = fix(mesh);
      const session = new DeformSession(mesh, { maxEdge: 0.3, collider: "frame", plasticity: 0.5 });
      const refreshes = countRefreshes(session);
      session.impact(blow(0.1, { x: 0, y: 0, z: -0.5 }, FORWARD, 0.4));
      step(10);
      shape.dispose();
      expect([refreshes.count >= 10, counts().at(-1)]).toEqual([true, before.at(-1) + 1]);
      ({ session, mesh, scene })[first].dispose();
      expect(session.isDisposed).toBe(true);
      mesh.dispose();
      session.dispose();
      // Babylon takes an observer off its list in a timer.
      await new Promise((resolve) => setTimeout(resolve));
      if (first === "scene") expect(counts().at(-1)).toBe(before.at(-1));
      else expect(counts()).toEqual(before);
      await expectRefusal(() => session.impact(blow(1)), "disposed", "The session has been disposed.");
    },
  );

  it("leaves its dents in the mesh and the body when it is disposed", async () => {
    const { session, step, havokDepth, drawnDepth } = await createGate();
    session.impact(blow(0.3));
    session.refreshCollider();
    session.dispose();
    step(2);
    expect(drawnDepth()).toBeCloseTo(0.3, 4);
    expect(havokDepth()).toBeCloseTo(0.3, 2);
  });

  it("frees the shape that an earlier session left on the body", async () => {
    const { session, mesh, havok } = await createGate({ maxEdge: 1 });
    session.dispose();
    const counts = [1, 2, 3].map(() => {
      const next = new DeformSession(mesh);
      next.impact(blow(0.1));
      next.refreshCollider();
      next.dispose();
      return havok.HP_GetStatistics()[1][1];
    });
    expect(new Set(counts).size).toBe(1);
  });

  it("lets Babylon's own collisions into a dent", async () => {
    const { scene, mesh, session } = await createGate({ maxEdge: 0.5 });
    mesh.checkCollisions = true;
    const reach = () => {
      const walker = Object.assign(new Mesh("walker", scene), { ellipsoid: new Vector3(0.05, 0.05, 0.05) });
      walker.position.set(0, FRONT.y, -1);
      walker.computeWorldMatrix(true);
      walker.moveWithCollisions(new Vector3(0, 0, 2));
      return walker.position.z;
    };
    const before = reach();
    session.impact(blow(0.3, FRONT, FORWARD, 2));
    expect(reach() - before).toBeCloseTo(0.3, 1);
  });

  it("says what is wrong with a mesh or an option, and leaves the mesh as it was", async () => {
    const { scene } = await createYard({ physics: false });
    const box = (change) => Object.assign(CreateBox("crate", {}, scene), change);
    const [gone, thin, taken, plain] = [box(), box(), box(), box()];
    gone.dispose();
    scene.getEngine().getCaps().instancedArrays = true;
    thin.thinInstanceAddSelf();
    new DeformSession(taken);
    for (const [mesh, options, message] of [
      [null, {}, "mesh must be a Mesh"],
      [plain.createInstance("copy"), {}, "use a clone of its source"],
      [new Mesh("__root__", scene), {}, "pass a child of the root"],
      [CreateLines("wire", { points: [Vector3.Zero(), Vector3.Up()] }), {}, "a list of triangles"],
      [gone, {}, "has been disposed"],
      [thin, {}, "has thin instances"],
      [taken, {}, "already has a DeformSession"],
      [box({ scaling: new Vector3(1, 0, 1) }), {}, "a scale of 0"],
      [
        box({ morphTargetManager: new MorphTargetManager(scene) }),
        { maxEdge: 1 },
        "Leave options.maxEdge out",
      ],
      [plain, { collider: "always" }, /options.collider must be "once", .* got "always"/],
      [plain, { collider: { intervalSeconds: -1 } }, "options.collider.intervalSeconds"],
      [plain, { colliderShape: "box" }, "options.colliderShape"],
      [plain, { maxEdge: 0.1, plasticity: 2 }, "options.plasticity"],
    ]) {
      await expectRefusal(() => new DeformSession(mesh, options), "invalid-argument", message);
    }
    expect(plain.getTotalVertices()).toBe(24);
  });
});

describe("a mesh as a game brings it", () => {
  /** Each makes a box, which the test places so that it is several metres across. */
  const MAKERS = {
    "stretched and turned": (scene) =>
      Object.assign(CreateBox("box", {}, scene), {
        scaling: new Vector3(6, 3, 2),
        rotation: new Vector3(0.3, 2, 1),
      }),
    mirrored: (scene) =>
      Object.assign(CreateBox("box", { size: 3 }, scene), { scaling: new Vector3(-1, 1, 1) }),
    "under a turned, scaled and mirrored parent": (scene) => {
      const parent = new TransformNode("parent", scene);
      parent.position.set(100, 7, -30);
      parent.scaling.set(2, 2, -2);
      parent.rotationQuaternion = Quaternion.FromEulerAngles(1, 0.5, 0.2);
      return Object.assign(CreateBox("box", { size: 2 }, scene), {
        parent,
        rotation: new Vector3(0, 0.7, 0.1),
      });
    },
    "without indices": (scene) => CreateBox("box", { size: 3 }, scene).convertToUnIndexedMesh(),
    "with interleaved floats": (scene) => {
      const { positions, normals, indices } = VertexData.CreateBox({ size: 3 });
      const data = Array.from({ length: 24 }, (_, at) =>
        [positions, normals].map((list) => [...list.slice(3 * at, 3 * at + 3)]),
      );
      const buffer = new BabylonBuffer(scene.getEngine(), new Float32Array(data.flat(2)), false, 6);
      const mesh = new Mesh("box", scene);
      mesh.setVerticesBuffer(buffer.createVertexBuffer(VertexBuffer.PositionKind, 0, 3));
      mesh.setVerticesBuffer(buffer.createVertexBuffer(VertexBuffer.NormalKind, 3, 3));
      return mesh.setIndices(indices);
    },
    "from a quantised, interleaved glTF": async (scene) => {
      const container = await LoadAssetContainerAsync(`data:${packedGltf(3)}`, scene, {
        pluginExtension: ".gltf",
      });
      container.addAllToScene();
      return container.meshes[1];
    },
    "a clone of such a glTF": async (scene) => {
      const source = await MAKERS["from a quantised, interleaved glTF"](scene);
      source.isPickable = false;
      return Object.assign(source.clone("clone"), { isPickable: true });
    },
  };

  it.each(
    Object.keys(MAKERS).flatMap((name) => [
      [name, false, 0],
      [name, true, 0],
      [name, false, 10],
    ]),
  )(
    "%s takes a round dent of the depth in metres, for picking and Havok alike (right-handed: %s, %i kg)",
    async (name, rightHanded, mass) => {
      const { scene, cast, pick, step } = await createYard({ rightHanded });
      const mesh = await MAKERS[name](scene);
      scene.getPhysicsEngine().setGravity(Vector3.Zero());
      fix(mesh, PhysicsShapeType.BOX, mass);
      step();
      const matrix = mesh.computeWorldMatrix(true).clone();
      const { minimum } = mesh.getBoundingInfo();
      const point = Vector3.TransformCoordinates(new Vector3(0, minimum.y / 4, minimum.z), matrix);
      const [across, up, inward] = [Vector3.Right(), Vector3.Up(), Vector3.Forward()].map((axis) =>
        Vector3.TransformNormal(axis, matrix).normalize(),
      );
      const session = new DeformSession(mesh, { maxEdge: 0.2 });
      session.impact(blow(0.25, point, inward));
      step(10);
      for (const [side, distance] of [
        [up, 0],
        [up, 0.5],
        [across, 0.5],
        [across, -1.2],
      ]) {
        const from = point.subtract(inward).add(side.scale(distance));
        const expected = 1 + 0.25 * Math.max(1 - distance ** 2, 0) ** 3;
        expect(Math.abs(pick(from, inward) - expected)).toBeLessThan(0.005);
        expect(Math.abs(cast(from, inward) - expected)).toBeLessThan(0.015);
      }
      session.restore();
      session.brush({ op: "inflate", center: point, radius: 1, amount: 0.1 });
      expect(pick(point.subtract(inward), inward)).toBeCloseTo(0.9, 2);
    },
  );

  it.each([false, true])(
    "has its dents in the body of its glTF root, unless that carries another mesh (right-handed: %s)",
    async (rightHanded) => {
      const { scene, cast, pick, step } = await createYard({ rightHanded });
      const mesh = await MAKERS["from a quantised, interleaved glTF"](scene);
      mesh.parent.position.set(5, 2, 9);
      mesh.parent.rotate(Vector3.Forward(), 0.3).computeWorldMatrix(true);
      const body = new PhysicsBody(mesh.parent, PhysicsMotionType.STATIC, false, scene);
      body.shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(20, 20, 9), scene);
      step();
      mesh.computeWorldMatrix(true);
      const from = mesh.getBoundingInfo().boundingBox.centerWorld.add(new Vector3(0.4, 0.3, -8));
      const front = from.add(new Vector3(0, 0, pick(from, FORWARD)));
      const session = new DeformSession(mesh, { maxEdge: 0.2 });
      const rider = Object.assign(CreateBox("rider", {}, scene), { parent: mesh.parent, isPickable: false });
      session.impact(blow(0.25, front, FORWARD));
      step(10);
      expect(cast(from, FORWARD)).toBeCloseTo(9 - 4.5 - from.z, 3);
      rider.dispose();
      step(10);
      expect(pick(from, FORWARD)).toBeCloseTo(front.z - from.z + 0.25, 1);
      expect(Math.abs(cast(from, FORWARD) - pick(from, FORWARD))).toBeLessThan(0.015);
    },
  );

  it("keeps the UVs of a quantised glTF", async () => {
    const { scene } = await createYard({ physics: false });
    const mesh = await MAKERS["a clone of such a glTF"](scene);
    const uvs = [...mesh.getVerticesData("uv")];
    new DeformSession(mesh, { maxEdge: 1 });
    expect(mesh.getVerticesData("uv")).toHaveLength(2 * mesh.getTotalVertices());
    expect([...mesh.getVerticesData("uv").slice(0, 48)]).toEqual(uvs);
    expect(new Set(uvs)).toEqual(new Set([0, 1]));
  });

  it("dents neither the meshes whose geometry it shared nor later clones, but its instances", async () => {
    const { scene, pick } = await createYard({ physics: false });
    const source = CreateBox("crate", { size: 2 }, scene);
    const mesh = source.clone("mine");
    const instance = mesh.createInstance("instance");
    const session = new DeformSession(mesh, { maxEdge: 0.5 });
    const hit = () => session.impact(blow(0.1, { x: 0, y: 0, z: -1 }));
    hit();
    const later = mesh.clone("later");
    hit();
    const depths = [mesh, source, instance, later].map((one, at) => {
      one.position.x = 5 * at;
      one.computeWorldMatrix(true);
      return one;
    });
    expect(depths.map(({ position: { x } }) => (pick({ x, y: 0, z: -2 }, FORWARD) - 1).toFixed(3))).toEqual([
      "0.200",
      "0.000",
      "0.200",
      "0.100",
    ]);
    expect(source.getTotalVertices()).toBe(24);
  });

  it("keeps each material on its own faces", async () => {
    const { scene } = await createYard({ physics: false });
    const mesh = CreateBox("crate", { size: 2 }, scene);
    mesh.releaseSubMeshes();
    new SubMesh(3, 0, 24, 0, 6, mesh);
    new SubMesh(1, 0, 24, 6, 30, mesh);
    new DeformSession(mesh, { maxEdge: 0.5 });
    const [normals, indices] = [mesh.getVerticesData("normal"), [...mesh.getIndices()]];
    const facings = mesh.subMeshes.map(({ materialIndex, indexStart, indexCount }) => [
      materialIndex,
      indexCount / indices.length,
      new Set(
        indices.slice(indexStart, indexStart + indexCount).map((vertex) => normals[3 * vertex + 2] === 1),
      ),
    ]);
    expect(facings).toEqual([
      [3, 1 / 6, new Set([true])],
      [1, 5 / 6, new Set([false])],
    ]);
  });
});

describe("an ImpactSession with a prop", () => {
  async function range(options, impactOptions) {
    const stage = await createGate(options, { stream: { viewDistance: 0 } });
    stage.scene.getPhysicsEngine().setGravity(Vector3.Zero());
    const impacts = new ImpactSession(stage.stream, impactOptions);
    impacts.addProp(stage.session);
    const heard = [];
    impacts.onImpactObservable.add((impact) => heard.push(impact));
    /** A ball of 12 kg and 30 cm. */
    const fire = (speed, { x = 0, y = 0, from = -4, energy } = {}) => {
      const ball = stage.addBall(new Vector3(x, FRONT.y + y, from), 0.15);
      ball.setMassProperties({ mass: 12 });
      ball.setLinearVelocity(new Vector3(0, 0, -Math.sign(from) * speed));
      impacts.add(ball, { energy });
      return ball;
    };
    const addBarrel = (x, y, options) => {
      const mesh = CreateCylinder("barrel", { height: 0.9, diameter: 0.6, tessellation: 12 }, stage.scene);
      mesh.position.set(x, y, 0);
      const { body } = fix(mesh, PhysicsShapeType.CYLINDER, 20);
      const session = new DeformSession(mesh, { maxEdge: 0.1, ...options });
      impacts.addProp(session);
      /** In the mesh's own space, where the vertex lay that has moved furthest. */
      const rest = mesh.getVerticesData("position").slice();
      const deepest = () => {
        const moves = mesh.getVerticesData("position").map((value, at) => Math.abs(value - rest[at]));
        return Vector3.FromArray(rest, 3 * Math.floor(moves.indexOf(Math.max(...moves)) / 3));
      };
      return { mesh, body, session, deepest };
    };
    return { ...stage, impacts, heard, fire, addBarrel };
  }

  it.each([-4, 4])("dents it where a ball from z = %i hits, and tells of that once", async (from) => {
    const { fire, step, heard, session, havokDepth, drawnDepth } = await range();
    const ball = fire(55, { from, energy: 60_000 });
    step(30);
    expect(heard).toHaveLength(1);
    const [{ body, prop, point, normal, speed, energy, radius, dent, result }] = heard;
    expect([body === ball, prop === session, result]).toEqual([true, true, null]);
    expect([speed, energy, radius]).toEqual([55, 60_000 + (12 * 55 ** 2) / 2, dent.radius]);
    expect(point.z).toBeCloseTo(0.15 * Math.sign(from), 2);
    expect(normal.z).toBeCloseTo(Math.sign(from), 3);
    expect(drawnDepth()).toBeCloseTo(-Math.sign(from) * dent.depth, 2);
    expect(havokDepth()).toBeCloseTo(drawnDepth(), 2);
  });

  it.each(["once", "frame"])(
    "lets no ball through the gate, however dented, at up to 200 m/s (%s)",
    async (collider) => {
      const { fire, step, heard, drawnDepth, mesh } = await range({
        collider,
        plasticity: 0.9,
        recovery: 60,
      });
      const rest = worldVertices(mesh);
      const random = seededRandom(3);
      for (let shot = 0; shot < 24; shot++) {
        const place = { x: 2 * random() - 1, y: 2 * random() - 1, from: -4 - 3 * random() };
        const ball = fire([55, 120, 200][shot % 3], { ...place, energy: 60_000 });
        let furthest = -Infinity;
        step(24, () => (furthest = Math.max(furthest, ball.transformNode.position.z)));
        expect(furthest).toBeLessThan(FRONT.z + 0.7);
        ball.dispose();
      }
      expect(new Set(heard.map(({ body }) => body)).size).toBe(24);
      expect(drawnDepth()).toBeGreaterThan(0.6);
      expect(furthestMove(rest, worldVertices(mesh))).toBeCloseTo(0.7, 5);
    },
  );

  it("ignores slow balls, bodies that were not added, and props that were removed or disposed", async () => {
    const { fire, step, heard, impacts, session } = await range();
    fire(4, { from: -1, x: -2 });
    impacts.remove(fire(50, { x: -1 }));
    step(30);
    impacts.removeProp(session);
    fire(50);
    step(10);
    impacts.addProp(session);
    step();
    session.dispose();
    fire(50, { x: 1 });
    step(10);
    expect(heard).toEqual([]);
    await expectRefusal(() => impacts.addProp(session), "invalid-argument", "prop must be a DeformSession");
    await expectRefusal(
      () => impacts.addProp(session.mesh),
      "invalid-argument",
      "prop must be a DeformSession",
    );
  });

  it("dents a loose barrel where it was hit, though the blow throws it away", async () => {
    const { fire, step, heard, addBarrel } = await range();
    const { mesh, deepest } = addBarrel(20, FRONT.y);
    fire(100, { x: 20, y: 0.25, from: -2.2 });
    step(5);
    expect(mesh.position.z).toBeGreaterThan(1);
    expect(heard).toHaveLength(1);
    expect(heard[0].energy).toBeCloseTo((((12 * 20) / 32) * 100 ** 2) / 2, -1);
    expect(Vector3.Distance(deepest(), new Vector3(0, 0.25, -0.3))).toBeLessThan(0.08);
  });

  it.each(["mesh", "hull"])(
    "dents a barrel that falls on the ground, where it comes to rest as a %s",
    async (colliderShape) => {
      const { scene, step, heard, addBarrel, world, stream } = await range();
      scene.getPhysicsEngine().setGravity(new Vector3(0, -9.81, 0));
      const { mesh, body, session, deepest } = addBarrel(20, world.heightAt(20, 0) + 3, { colliderShape });
      const refreshes = countRefreshes(session);
      body.setLinearVelocity(new Vector3(0, -20, 0));
      step(150, () => stream.update());
      expect([heard[0].body === body, heard[0].prop === session, refreshes.count > 0]).toEqual([
        true,
        true,
        true,
      ]);
      expect(deepest().y).toBeCloseTo(-0.45, 5);
      const lowest = Math.min(...worldVertices(mesh).map(({ y }) => y));
      expect(Math.abs(lowest - world.heightAt(20, 0))).toBeLessThan(0.03);
    },
  );

  it("shares a crash between two props", async () => {
    const { step, heard, addBarrel } = await range();
    const [left, right] = [addBarrel(20, FRONT.y), addBarrel(22, FRONT.y)];
    left.body.setLinearVelocity(new Vector3(20, 0, 0));
    step(10);
    expect(heard.map(({ energy }) => Math.round(energy / 50) * 50)).toEqual([1000, 1000]);
    expect([left.deepest().x > 0.25, right.deepest().x < -0.25]).toEqual([true, true]);
  });
});
