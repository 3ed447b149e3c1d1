/** Where a group's stamps stand. Each square of its spacing puts up one candidate, which yields to a better one that is too near. */
import type { Plane } from "../../../kernels/types.js";
import type { Workspace } from "../../../kernels/workspace.js";
import { choose, drawFrom, endsOf } from "../../../base/choice.js";
import type { Area } from "../../../base/geometry.js";
import { WindowCache } from "../../../base/window-cache.js";
import { hashToUnit, mixHash, streamKey } from "../../../base/hash.js";
import { cosine, sine } from "../../../base/portable.js";
import type { LayerContext } from "../../../terrain/layer.js";
import { maskWriterOf } from "../../../terrain/sources.js";
import type { MaskWriter } from "../../masks/masks.js";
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

interface Attempt {
  readonly x: number;
  readonly z: number;
  readonly hash: number;
  /** Its score, and a little chance that settles ties. NaN until it is judged, and `REFUSED` if it will not do. */
  rank: number;
}

const REFUSED = -1;

/** The ground is dear to ask, so each part is worked out only when something depends on it. */
interface Cell {
  readonly x: number;
  readonly z: number;
  /** All its attempts share one throw, so more of them do not make a weak mask strong. */
  readonly luck: number;
  /** The best of them is its candidate. */
  readonly attempts: readonly Attempt[];
  /** The parent and then its children, once it is known whether the candidate stands. */
  stamps: readonly Stamp[] | undefined;
  hasGround: boolean;
}

const NONE: readonly Stamp[] = [];
/** The cells around one, as steps along x and z. Those that share a side come first: they are the likeliest to outrank it. */
const RIVAL_X = [1, 0, -1, 0, 1, -1, -1, 1];
const RIVAL_Z = [0, 1, 0, -1, 1, 1, -1, -1];

function holds({ minX, minZ, maxX, maxZ }: Area, { x, z }: Attempt): boolean {
  return x >= minX && x <= maxX && z >= minZ && z <= maxZ;
}

function hasAttemptIn({ attempts }: Cell, area: Area): boolean {
  for (const attempt of attempts) if (holds(area, attempt)) return true;
  return false;
}

function usePlaces(probe: Workspace, places: readonly { x: number; z: number }[]): void {
  places.forEach(({ x, z }, at) => {
    probe.xs[at] = x;
    probe.zs[at] = z;
  });
  probe.usePoints(places.length);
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
    this.#writeMask = layer.where && maskWriterOf(layer.where, context, stream);
    this.#masksReadHeights = layer.where?.some(({ by }) => by === "height" || by === "custom") ?? false;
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
    usePlaces(probe, stamps);
    this.#context.generateBelow(probe, probe.height);
    stamps.forEach((stamp, at) => (stamp.ground = probe.height[at]));
    cell.hasGround = true;
    return stamps;
  }

  /** The same, for a caller that does not read their `ground`. */
  outlinesOf(x: number, z: number, probe: Workspace, within?: Area): readonly Stamp[] {
    const cell = this.#cellAt(x, z);
    if (cell.stamps) return cell.stamps;
    if (within && !hasAttemptIn(cell, within)) return NONE;
    const candidate = this.#candidateOf(cell, probe);
    if (candidate && within && !holds(within, candidate)) return NONE;
    return (cell.stamps =
      candidate && !this.#isOutranked(cell, candidate, probe) ? this.#raiseFamily(candidate) : NONE);
  }

  #cellAt(x: number, z: number): Cell {
    return this.#cells.get(x, z) ?? this.#addCell(x, z);
  }

  #addCell(x: number, z: number): Cell {
    const { spacing, chance, prefer } = this.#layer;
    const hash = mixHash(mixHash(this.#key, x), z);
    const luck = hashToUnit(hash);
    const attempts: Attempt[] = [];
    for (let index = 0; index < this.#layer.attempts && luck < chance; index++) {
      attempts.push({
        x: (x + hashToUnit(mixHash(hash, 2 * index))) * spacing,
        z: (z + hashToUnit(mixHash(hash, 2 * index + 1))) * spacing,
        hash: mixHash(hash, -1 - index * (prefer ? PROBES : 1)),
        rank: NaN,
      });
    }
    return this.#cells.add({ x, z, luck, attempts, stamps: undefined, hasGround: false });
  }

  #candidateOf(cell: Cell, probe: Workspace): Attempt | undefined {
    this.#judge(cell, cell.attempts, probe);
    let best: Attempt | undefined;
    for (const attempt of cell.attempts) if (attempt.rank > (best?.rank ?? REFUSED)) best = attempt;
    return best;
  }

  /** Ranks those of them that have no rank yet. */
  #judge({ luck }: Cell, attempts: readonly Attempt[], probe: Workspace): void {
    const { prefer, minScore } = this.#layer;
    if (!attempts.some(({ rank }) => Number.isNaN(rank))) return;
    const open = attempts.filter(({ rank }) => Number.isNaN(rank));
    const allowed = this.#passMasks(open, luck, probe);
    if (prefer && allowed.length > 0) this.#probeRings(allowed, probe);
    for (const attempt of open) attempt.rank = REFUSED;
    allowed.forEach((attempt, index) => {
      const score = prefer ? this.#scoreRing(probe.height, index * PROBES, prefer) : 1;
      if (score >= minScore) attempt.rank = score + 1e-3 * hashToUnit(attempt.hash);
    });
  }

  #passMasks(attempts: readonly Attempt[], luck: number, probe: Workspace): readonly Attempt[] {
    if (!this.#writeMask) return attempts;
    usePlaces(probe, attempts);
    if (this.#masksReadHeights) this.#context.generateBelow(probe, probe.height);
    this.#writeMask(probe, probe.height);
    return attempts.filter((_, at) => luck < this.#layer.chance * probe.mask[at]);
  }

  /** Leaves in `probe.height` the ground at each attempt, and after it on the ring around it. */
  #probeRings(attempts: readonly Attempt[], probe: Workspace): void {
    const { xs, zs } = probe;
    attempts.forEach(({ x, z }, index) => {
      const at = index * PROBES;
      xs[at] = x;
      zs[at] = z;
      for (let step = 0; step < RING_X.length; step++) {
        xs[at + 1 + step] = x + this.#ringRadius * RING_X[step];
        zs[at + 1 + step] = z + this.#ringRadius * RING_Z[step];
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

  /** A rival's far attempts matter only once a near one is good enough, and then only because one of them may be better still. */
  #isOutranked(cell: Cell, { x, z, rank }: Attempt, probe: Workspace): boolean {
    const { spacing } = this.#layer;
    const isNear = (other: Attempt): boolean =>
      (other.x - x) * (other.x - x) + (other.z - z) * (other.z - z) < spacing * spacing;
    return RIVAL_X.some((step, at) => {
      const rival = this.#cellAt(cell.x + step, cell.z + RIVAL_Z[at]);
      const near = rival.attempts.filter(isNear);
      this.#judge(rival, near, probe);
      if (!near.some((attempt) => attempt.rank >= rank)) return false;
      const best = this.#candidateOf(rival, probe);
      return best !== undefined && isNear(best);
    });
  }

  #raiseFamily({ x, z, hash }: Attempt): Stamp[] {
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
