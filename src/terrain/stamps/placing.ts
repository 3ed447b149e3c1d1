/** Where a group's stamps stand. Each square of its spacing puts up one candidate, which yields to a better one that is too near. */
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { choose, drawFrom, endsOf } from "../../math/choice.js";
import type { Area } from "../../math/geometry.js";
import { WindowCache } from "../../math/window-cache.js";
import { hashToUnit, mixHash, streamKey } from "../../math/hash.js";
import { cosine, sine } from "../../math/portable.js";
import type { LayerContext } from "../layer.js";
import { compileMasks, type MaskWriter } from "../masks.js";
import type { StampChoice, StampsLayer, Stand } from "./schema.js";
import { RING_X, RING_Z, scoreStands } from "./stands.js";

/** Along each side. */
const CACHED_CELLS = 128;
/** An attempt's middle, and the ring around it. */
const PROBES = 1 + RING_X.length;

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

/** The ground is dear to ask, so each part is worked out only when something depends on it. */
interface Cell {
  readonly x: number;
  readonly z: number;
  readonly hash: number;
  /** The x and the z of each attempt. */
  readonly places: readonly number[];
  /** Null where no attempt will do. */
  candidate: Candidate | null | undefined;
  /** The parent and then its children, once it is known whether the candidate stands. */
  stamps: readonly Stamp[] | undefined;
  hasGround: boolean;
}

const NONE: readonly Stamp[] = [];
/** The cells around one, as steps along x and z. Those that share a side come first: they are the likeliest to outrank it. */
const RIVAL_X = [1, 0, -1, 0, 1, -1, -1, 1];
const RIVAL_Z = [0, 1, 0, -1, 1, 1, -1, -1];

function holds({ minX, minZ, maxX, maxZ }: Area, x: number, z: number): boolean {
  return x >= minX && x <= maxX && z >= minZ && z <= maxZ;
}

function hasPlaceIn({ places }: Cell, area: Area): boolean {
  for (let at = 0; at < places.length; at += 2) if (holds(area, places[at], places[at + 1])) return true;
  return false;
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
  readonly #masksReadHeights: boolean;
  readonly #ringRadius: number;
  readonly #cells = new WindowCache<Cell>(CACHED_CELLS);

  constructor(layer: StampsLayer, context: LayerContext, stream: string) {
    this.#layer = layer;
    this.#context = context;
    this.#key = streamKey(context.seed, stream);
    this.#writeMask = layer.where && compileMasks(layer.where, context, stream);
    this.#masksReadHeights = layer.where?.some(({ by }) => by === "height") ?? false;
    this.#ringRadius = Math.max(...layer.choices.map(({ radius }) => endsOf(radius)[1]));
  }

  /**
   * `probe` is a workspace that nobody else is using. A family whose parent's middle lies outside `within` may be left out, which
   * saves asking the ground under its cell and under those of its rivals.
   */
  stampsOf(x: number, z: number, probe: Workspace, within?: Area): readonly Stamp[] {
    const stamps = this.outlinesOf(x, z, probe, within);
    const cell = this.#cellAt(x, z);
    if (stamps.length === 0 || cell.hasGround) return stamps;
    stamps.forEach((stamp, at) => {
      probe.xs[at] = stamp.x;
      probe.zs[at] = stamp.z;
    });
    probe.usePoints(stamps.length);
    this.#context.generateBelow(probe, probe.height);
    stamps.forEach((stamp, at) => (stamp.ground = probe.height[at]));
    cell.hasGround = true;
    return stamps;
  }

  /** The same, for a caller that does not read their `ground`. */
  outlinesOf(x: number, z: number, probe: Workspace, within?: Area): readonly Stamp[] {
    const cell = this.#cellAt(x, z);
    if (cell.stamps) return cell.stamps;
    if (within && !hasPlaceIn(cell, within)) return NONE;
    const candidate = this.#candidateOf(cell, probe);
    if (candidate && within && !holds(within, candidate.x, candidate.z)) return NONE;
    return (cell.stamps =
      candidate && !this.#isOutranked(cell, candidate, probe) ? this.#raiseFamily(candidate) : NONE);
  }

  #cellAt(x: number, z: number): Cell {
    return this.#cells.get(x, z) ?? this.#addCell(x, z);
  }

  #addCell(x: number, z: number): Cell {
    const { spacing, attempts, chance } = this.#layer;
    const hash = mixHash(mixHash(this.#key, x), z);
    const places: number[] = [];
    for (let at = 0; at < 2 * attempts && hashToUnit(hash) < chance; at++)
      places.push(((at % 2 === 0 ? x : z) + hashToUnit(mixHash(hash, at))) * spacing);
    return this.#cells.add({ x, z, hash, places, candidate: undefined, stamps: undefined, hasGround: false });
  }

  #candidateOf(cell: Cell, probe: Workspace): Candidate | null {
    if (cell.candidate === undefined) cell.candidate = this.#findCandidate(cell, probe);
    return cell.candidate;
  }

  /** The attempts that the masks let through. All share one throw, so more of them do not make a weak mask strong. */
  #allowedAttempts({ hash, places }: Cell, probe: Workspace): number[] {
    const attempts: number[] = [];
    for (let attempt = 0; attempt < places.length / 2; attempt++) {
      attempts.push(attempt);
      probe.xs[attempt] = places[2 * attempt];
      probe.zs[attempt] = places[2 * attempt + 1];
    }
    if (!this.#writeMask || attempts.length === 0) return attempts;
    probe.usePoints(attempts.length);
    if (this.#masksReadHeights) this.#context.generateBelow(probe, probe.height);
    this.#writeMask(probe, probe.height);
    return attempts.filter((attempt) => hashToUnit(hash) < this.#layer.chance * probe.mask[attempt]);
  }

  /** Leaves in `probe.height` the ground at each attempt, and after it on the ring around it. */
  #probeRings({ places }: Cell, attempts: readonly number[], probe: Workspace): void {
    const { xs, zs } = probe;
    attempts.forEach((attempt, index) => {
      const at = index * PROBES;
      xs[at] = places[2 * attempt];
      zs[at] = places[2 * attempt + 1];
      for (let step = 0; step < RING_X.length; step++) {
        xs[at + 1 + step] = xs[at] + this.#ringRadius * RING_X[step];
        zs[at + 1 + step] = zs[at] + this.#ringRadius * RING_Z[step];
      }
    });
    probe.usePoints(attempts.length * PROBES);
    this.#context.generateBelow(probe, probe.height);
  }

  #scoreRing(heights: Plane, at: number, prefer: readonly Stand[]): number {
    const scores = scoreStands(
      RING_X.map((_, step) => (heights[at] - heights[at + 1 + step]) / this.#ringRadius),
    );
    return Math.max(...prefer.map((stand) => scores[stand]));
  }

  #findCandidate(cell: Cell, probe: Workspace): Candidate | null {
    const { prefer, minScore } = this.#layer;
    const attempts = this.#allowedAttempts(cell, probe);
    if (prefer && attempts.length > 0) this.#probeRings(cell, attempts, probe);

    let best: Candidate | null = null;
    for (const [index, attempt] of attempts.entries()) {
      const score = prefer ? this.#scoreRing(probe.height, index * PROBES, prefer) : 1;
      const hash = mixHash(cell.hash, -1 - attempt * (prefer ? PROBES : 1));
      const rank = score + 1e-3 * hashToUnit(hash);
      if (score >= minScore && rank > (best?.rank ?? -1))
        best = { x: cell.places[2 * attempt], z: cell.places[2 * attempt + 1], rank, hash };
    }
    return best;
  }

  #isOutranked(cell: Cell, { x, z, rank }: Candidate, probe: Workspace): boolean {
    const { spacing } = this.#layer;
    const isNear = (atX: number, atZ: number): boolean =>
      (atX - x) * (atX - x) + (atZ - z) * (atZ - z) < spacing * spacing;
    const outranks = (rival: Candidate | null | undefined): boolean =>
      !!rival && rival.rank >= rank && isNear(rival.x, rival.z);
    const mayBeNear = ({ places }: Cell): boolean =>
      places.some((place, at) => at % 2 === 0 && isNear(place, places[at + 1]));

    const rivals = RIVAL_X.map((step, at) => this.#cellAt(cell.x + step, cell.z + RIVAL_Z[at]));
    // Those that are known already cost nothing.
    return (
      rivals.some(({ candidate }) => outranks(candidate)) ||
      rivals.some((rival) => mayBeNear(rival) && outranks(this.#candidateOf(rival, probe)))
    );
  }

  #raiseFamily({ x, z, hash }: Candidate): Stamp[] {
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
    return stamps;
  }
}
