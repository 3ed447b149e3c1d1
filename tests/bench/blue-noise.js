/** Blue noise beside poisson-disk-sampling, at as near the same density as the peer's spacing can be tuned to. */
import PoissonDiskSampling from "poisson-disk-sampling";
import { PointGraph } from "../../src/core.ts";
import { race } from "./generation.js";

const SIDE = 128;
const SPACING = 1;

export async function measureBlueNoise() {
  const graph = await PointGraph.create({ seed: 1, nodes: [{ op: "blueNoise", spacing: SPACING }] });
  const ours = (fresh) =>
    graph.run({ minX: fresh * SIDE, minZ: 0, maxX: (fresh + 1) * SIDE, maxZ: SIDE }).count;
  const peer = (minDistance, tries) =>
    new PoissonDiskSampling({ shape: [SIDE, SIDE], minDistance, tries }).fill().length;

  const count = ours(0);
  // Its default of 30 tries packs tighter than we do, and so keeps a wider spacing. With few it is looser, and faster.
  const settings = [30, 5].map((tries) => ({
    tries,
    spacing: SPACING * Math.sqrt(peer(SPACING, tries) / count),
  }));
  const peers = settings.map(
    ({ spacing, tries }) =>
      () =>
        peer(spacing, tries),
  );
  const [oursNs, ...peersNs] = race([ours, ...peers], 1);
  return settings.map((setting, index) => ({
    ...setting,
    oursNs: oursNs / count,
    peerNs: peersNs[index] / peers[index](),
  }));
}
