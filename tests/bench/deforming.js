/** Blows on a gate of 6 × 5 × 0.3 m at several densities, and the Havok colliders that follow them. */
import { percentile } from "./flight.js";

const MAX_EDGES = [0.6, 0.3, 0.15, 0.075];
const BLOWS = 12;
const ROUNDS = 6;

/** Processor time, the collector's threads included, so that a busy machine adds little. */
function msOf(action) {
  const start = process.cpuUsage();
  action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Each round starts on a new gate. The first only warms up. */
function measureGate({ BABYLON, DeformSession }, scene, maxEdge) {
  const times = { setUp: [], impact: [], springing: [], firstRefresh: [], lastRefresh: [], hull: [] };
  let triangles;
  for (let round = 0; round < ROUNDS; round++) {
    const record = (name, action) => times[name].push(msOf(action));
    for (const colliderShape of ["mesh", "hull"]) {
      const mesh = BABYLON.CreateBox("gate", { width: 6, height: 5, depth: 0.3 }, scene);
      new BABYLON.PhysicsAggregate(mesh, BABYLON.PhysicsShapeType.BOX, { mass: 0 }, scene);
      const options = { maxEdge, plasticity: 0.8, collider: "manual", colliderShape };
      let session;
      record("setUp", () => (session = new DeformSession(mesh, options)));
      triangles = mesh.getTotalIndices() / 3;
      for (let blow = 0; blow < BLOWS; blow++) {
        const point = { x: 1.4 * (blow % 4) - 2.1, y: 1.5 * (blow >> 2) - 1.5, z: -0.15 };
        record("impact", () => session.impact({ point, direction: { x: 0, y: 0, z: 1 }, energy: 78_000 }));
        record("springing", () => session.update(1 / 60));
        session.update(Infinity);
        const refresh = () => session.refreshCollider();
        if (blow === 0 && colliderShape === "mesh") record("firstRefresh", refresh);
        if (blow === BLOWS - 1) record(colliderShape === "mesh" ? "lastRefresh" : "hull", refresh);
      }
      mesh.dispose();
    }
    if (round === 0) for (const list of Object.values(times)) list.length = 0;
  }
  const medians = Object.entries(times).map(([name, list]) => [name, percentile(list, 0.5)]);
  return { maxEdge, triangles, medianMs: Object.fromEntries(medians) };
}

export function measureDeforming(kit, { engine, havok }) {
  const scene = new kit.BABYLON.Scene(engine);
  scene.enablePhysics(undefined, new kit.BABYLON.HavokPlugin(false, havok));
  // The compiler would otherwise still be at work on the first size.
  measureGate(kit, scene, MAX_EDGES[2]);
  const results = MAX_EDGES.map((maxEdge) => measureGate(kit, scene, maxEdge));
  scene.dispose();
  return results;
}
