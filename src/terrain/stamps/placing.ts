/** Where a group's stamps stand. Each square of its spacing puts up one candidate, which yields to a better one that is too near. */
import type { Workspace } from "../../kernels/workspace.js";
import { choose, drawFrom, endsOf } from "../../math/choice.js";
import { WindowCache } from "../../math/window-cache.js";
import { hashToUnit, mixHash, streamKey } from "../../math/hash.js";
import { cosine, sine } from "../../math/portable.js";
import type { LayerContext } from "../layer.js";
import { compileMasks, type MaskWriter } from "../masks.js";
import type { StampChoice, StampsLayer } from "./schema.js";
import { RING_X, RING_Z, scoreStands } from "./stands.js";

/** Along each side. */
const CACHED_CELLS = 128;

export interface Stamp {
  readonly choice: StampChoice;
  readonly x: number;
  readonly z: number;
  readonly radius: number;
  readonly height: number;
  readonly narrowing: number;
  readonly cos: number;
  readonly sin: number;
  /** The ground at its middle, before this group. */
  ground: number;
}

interface Candidate {
  readonly x: number;
  readonly z: number;
  /** Its score, and a little chance that settles ties. */
  readonly rank: number;
  readonly hash: number;
}

interface Cell {
  readonly x: number;
  readonly z: number;
  readonly candidate: Candidate | undefined;
  /** The parent and then its children, once it is known whether the candidate stands. */
  stamps?: readonly Stamp[];
}

function createStamp(choice: StampChoice, x: number, z: number, hash: number): Stamp {
  const [radius, height, narrowing, rotation] = [
    choice.radius,
    choice.height,
    choice.narrowing,
    choice.rotation,
  ].map((range, index) =>
    // The larger ones are also the taller.
    drawFrom(range, mixHash(hash, Math.max(index, 1))),
  );
  return { choice, x, z, radius, height, narrowing, cos: cosine(rotation), sin: sine(rotation), ground: 0 };
}

export class StampPlacer {
  readonly #layer: StampsLayer;
  readonly #context: LayerContext;
  readonly #key: number;
  readonly #writeMask: MaskWriter | undefined;
  readonly #ringRadius: number;
  readonly #cells = new WindowCache<Cell>(CACHED_CELLS);

  constructor(layer: StampsLayer, context: LayerContext, stream: string) {
    this.#layer = layer;
    this.#context = context;
    this.#key = streamKey(context.seed, stream);
    this.#writeMask = layer.where && compileMasks(layer.where, context, stream);
    this.#ringRadius = Math.max(...layer.choices.map(({ radius }) => endsOf(radius)[1]));
  }

  /** `probe` is a workspace that nobody else is using. */
  stampsOf(x: number, z: number, probe: Workspace): readonly Stamp[] {
    const cell = this.#cellAt(x, z, probe);
    const { candidate } = cell;
    return (cell.stamps ??=
      candidate && !this.#isOutranked(cell, candidate, probe) ? this.#raiseFamily(candidate, probe) : []);
  }

  #cellAt(x: number, z: number, probe: Workspace): Cell {
    return this.#cells.get(x, z) ?? this.#cells.add({ x, z, candidate: this.#findCandidate(x, z, probe) });
  }

  #findCandidate(x: number, z: number, probe: Workspace): Candidate | undefined {
    const { spacing, attempts, chance, prefer, minScore } = this.#layer;
    const hash = mixHash(mixHash(this.#key, x), z);
    const luck = hashToUnit(hash);
    if (luck >= chance) return undefined;

    const probes = prefer ? 1 + RING_X.length : 1;
    const { xs, zs, height: heights, mask } = probe;
    for (let attempt = 0, at = 0; attempt < attempts; attempt++, at += probes) {
      xs[at] = (x + hashToUnit(mixHash(hash, 2 * attempt))) * spacing;
      zs[at] = (z + hashToUnit(mixHash(hash, 2 * attempt + 1))) * spacing;
      for (let index = 1; index < probes; index++) {
        xs[at + index] = xs[at] + this.#ringRadius * RING_X[index - 1];
        zs[at + index] = zs[at] + this.#ringRadius * RING_Z[index - 1];
      }
    }
    probe.usePoints(attempts * probes);
    this.#context.generateBelow(probe, heights);
    this.#writeMask?.(probe, heights);

    let best: Candidate | undefined;
    for (let at = 0; at < attempts * probes; at += probes) {
      // All attempts share one throw, so more of them do not make a weak mask strong.
      if (this.#writeMask && luck >= chance * mask[at]) continue;
      const scores =
        prefer &&
        scoreStands(RING_X.map((_, index) => (heights[at] - heights[at + 1 + index]) / this.#ringRadius));
      const score = scores ? Math.max(...prefer.map((stand) => scores[stand])) : 1;
      const own = mixHash(hash, -1 - at);
      const rank = score + 1e-3 * hashToUnit(own);
      if (score >= minScore && rank > (best?.rank ?? -1)) best = { x: xs[at], z: zs[at], rank, hash: own };
    }
    return best;
  }

  #isOutranked(cell: Cell, { x, z, rank }: Candidate, probe: Workspace): boolean {
    const { spacing } = this.#layer;
    for (let row = cell.z - 1; row <= cell.z + 1; row++) {
      for (let column = cell.x - 1; column <= cell.x + 1; column++) {
        const rival =
          column === cell.x && row === cell.z ? undefined : this.#cellAt(column, row, probe).candidate;
        if (
          rival &&
          rival.rank >= rank &&
          (rival.x - x) * (rival.x - x) + (rival.z - z) * (rival.z - z) < spacing * spacing
        )
          return true;
      }
    }
    return false;
  }

  #raiseFamily({ x, z, hash }: Candidate, probe: Workspace): Stamp[] {
    const choice = choose(this.#layer.choices, mixHash(hash, 0));
    const stamps = [createStamp(choice, x, z, hash)];
    const { children } = choice;
    const [fewest, most] = endsOf(children?.count ?? 0);
    const count = Math.floor(drawFrom([fewest, most + 1], mixHash(hash, 4)));
    for (let index = 0; children && index < count; index++) {
      const own = mixHash(hash, 16 + index);
      // Each has a sector of its own, which keeps them apart.
      const angle = 2 * Math.PI * (hashToUnit(mixHash(hash, 5)) + (index + 0.7 * hashToUnit(own)) / count);
      const distance = stamps[0].radius * drawFrom(children.distance, mixHash(own, 4));
      stamps.push(
        createStamp(
          choose(children.choices, mixHash(own, 0)),
          x + distance * cosine(angle),
          z + distance * sine(angle),
          own,
        ),
      );
    }

    stamps.forEach((stamp, at) => {
      probe.xs[at] = stamp.x;
      probe.zs[at] = stamp.z;
    });
    probe.usePoints(stamps.length);
    this.#context.generateBelow(probe, probe.height);
    stamps.forEach((stamp, at) => (stamp.ground = probe.height[at]));
    return stamps;
  }
}
