/** `growTree` beside ez-tree, on trees of about the same number of triangles. */
import { growLSystem, growTree } from "../../../src/meshes.ts";

/** Processor time, with the garbage collector's threads. On shared cores, a long run's wall time is mostly waiting. */
function bestMs(work, runs) {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    best = Math.min(best, (user + system) / 1000);
  }
  return best;
}

/** ez-tree asks for its textures as it is imported. They never arrive here, which costs it nothing. */
async function loadPeer() {
  const image = { addEventListener() {}, removeEventListener() {} };
  globalThis.document = { createElementNS: () => ({ ...image }) };
  try {
    return await import("@dgreenheck/ez-tree");
  } finally {
    delete globalThis.document;
  }
}

const trianglesOf = (mesh) => mesh.indices.length / 3;
const figure = (value) => Number(value.toPrecision(3));

/** Both trees have loose cards. The twigs give ours about as much wood as the peer's, and the cards make up the rest. */
function matchOptions(wood, leaves) {
  const optionsOf = (branchCount) => ({
    levels: 3,
    branchCount,
    twigCount: wood > 30_000 ? 9 : 5,
    leaves: "cards",
  });
  let branchCount = 1;
  while (trianglesOf(growTree({ ...optionsOf(branchCount), leaves: "none" })) < wood) branchCount++;
  const options = optionsOf(branchCount);
  const usual = growTree(options).groups[0].count / 3;
  return { ...options, leafDensity: leaves / usual };
}

export async function measure() {
  const { Tree } = await loadPeer();
  const rows = {};
  for (const [name, times] of [
    ["a tree", 1],
    ["a tree with ten times the branches", 10],
  ]) {
    const peer = new Tree();
    peer.loadPreset("Oak Medium");
    peer.options.branch.children[0] *= times;
    peer.generate();
    const [wood, leaves] = [peer.branchesMesh, peer.leavesMesh].map(
      ({ geometry }) => geometry.index.count / 3,
    );
    const options = matchOptions(wood, leaves);
    const ours = trianglesOf(growTree(options));
    const runs = times > 1 ? 8 : 40;
    const [oursMs, peerMs] = [bestMs(() => growTree(options), runs), bestMs(() => peer.generate(), runs)];
    rows[name] = {
      triangles: ours,
      "ours, ms": figure(oursMs),
      "ez-tree's triangles": wood + leaves,
      "ez-tree, ms": figure(peerMs),
      "ratio, per triangle": figure(peerMs / (wood + leaves) / (oursMs / ours)),
    };
  }
  for (const [name, grow] of Object.entries({
    "the default tree": () => growTree(),
    "space colonisation": () => growTree({ skeleton: "spaceColonization" }),
    clusters: () => growTree({ leaves: "clusters" }),
    "the default L-system": () => growLSystem(),
  }))
    rows[name] = { triangles: trianglesOf(grow()), "ours, ms": figure(bestMs(grow, 10)) };
  return rows;
}
