/**
 * The openings between nodes, and the water that passes through them. Each has a momentum, which the difference of two heads drives and
 * friction slows: the local inertial form of the shallow-water equations (Bates, Horritt and Fewtrell, 2010).
 */
import { COLUMNS, DRY, isOpen, SIDE, UNITS } from "./spans.js";
import { FILM, LAND, RIVER, STEPS_PER_SECOND, STILL, type Tile } from "./tile.js";

const GRAVITY = 9.81;
/** A momentum counts this many times finer than a volume, so that the gentlest slope still moves water. */
export const FINE = 256;
/** The most of a difference of heads that a step turns into momentum, in the open and under a roof. More would not be stable. */
const [MAX_PULL, MAX_PRESSED_PULL] = [0.2, 0.05];
/** The share of its momentum that an opening keeps in a step. The loss calms waves, and lets pressure come to rest. */
const [KEPT, KEPT_PRESSED] = [0.993, 0.985];
/** The bed's coefficient of drag. */
const DRAG = 0.02;
/** Water crosses this share of a cell in a step at most. */
const MAX_COURANT = 0.4;
const MAX_AMOUNT = 1 << 22;
/** Extra water that runs down a river faster than this, in metres a second, soon joins it. */
const JOINING_SPEED = 0.2;

/** What `links` holds for each opening. */
const FROM = 0;
const TO = 1;
const SILL = 2;
const TOP = 3;
/** 1 where a river runs through it, and -1 where one runs backward. */
const CURRENT = 4;
/** Twice the column that it starts in, plus its axis. */
const PLACE = 5;
const FIELDS = 6;

/** The share of a river's depth that is still open in a column, and the node that has most of it. */
function passageOf({ starts, naturals, nature }: Tile, column: number): [share: number, node: number] {
  let [sum, best] = [0, starts[column]];
  for (let node = best; node < starts[column + 1]; node++) {
    sum += naturals[node];
    if (naturals[node] > naturals[best]) best = node;
  }
  return [sum / (nature.levels[column] - nature.beds[column]), best];
}

/** All openings within one tile, or across the border of two. */
export class Pipes {
  readonly from: Tile;
  readonly to: Tile;
  readonly momenta: Int32Array;
  readonly #links: Int32Array;
  readonly #amounts: Int32Array;
  /** What a river brings to where an edit has blocked it, in each step. */
  readonly #supplies: [tile: Tile, node: number, amount: number][] = [];
  readonly #cellSize: number;
  #isMoving = true;

  /** `side` is the axis along which `to` lies, or 2 where it is the same tile. Openings that are as they were keep their momentum. */
  constructor(from: Tile, to: Tile, side: number, cellSize: number, earlier?: Pipes) {
    [this.from, this.to, this.#cellSize] = [from, to, cellSize];
    const links: number[] = [];
    for (let place = 0; place < 2 * COLUMNS; place++) {
      const [column, axis] = [place >> 1, place & 1];
      const step = axis ? SIDE : 1;
      const isLast = Math.floor(column / step) % SIDE === SIDE - 1;
      if (side !== (isLast ? axis : 2)) continue;
      this.#join(place, column + (isLast ? 1 - SIDE : 1) * step, links);
    }
    this.#links = Int32Array.from(links);
    [this.momenta, this.#amounts] = [0, 1].map(() => new Int32Array(links.length / FIELDS));
    if (!earlier) return;
    const known = new Map(Array.from(earlier.momenta, (momentum, at) => [earlier.#keyOf(at), momentum]));
    this.momenta.forEach((_, at) => (this.momenta[at] = known.get(this.#keyOf(at)) ?? 0));
  }

  /** The first half of a step: finds how much wants to pass each opening. */
  push(): void {
    const { from, to, momenta } = this;
    if (!this.#isMoving && !from.hasMoved && !to.hasMoved) return;
    const [links, amounts] = [this.#links, this.#amounts];
    const [firstHeads, secondHeads] = [from.heads, to.heads];
    const [firstOutflows, secondOutflows] = [from.outflows, to.outflows];
    const cellsPerStep = this.#cellSize * STEPS_PER_SECOND;
    const pullPerUnit = GRAVITY / (UNITS * cellsPerStep * cellsPerStep);
    const drag = DRAG * this.#cellSize * UNITS;
    let isMoving = false;
    for (let at = 0, link = 0; at < momenta.length; at++, link += FIELDS) {
      const sill = links[link + SILL];
      const first = firstHeads[links[link + FROM]] - sill;
      const second = secondHeads[links[link + TO]] - sill;
      const high = first > second ? first : second;
      if (high <= FILM) {
        momenta[at] = amounts[at] = 0;
        continue;
      }
      const room = links[link + TOP] - sill;
      const isPressed = high > room;
      const depth = isPressed ? room : high;
      const drop = (first > 0 ? first : 0) - (second > 0 ? second : 0);
      const most = isPressed ? MAX_PRESSED_PULL : MAX_PULL;
      const pull = (pullPerUnit * depth < most ? pullPerUnit * depth : most) * drop;
      let momentum = (momenta[at] / FINE) * (isPressed ? KEPT_PRESSED : KEPT) + pull;
      const size = Math.abs(momentum);
      // Faster than its own waves, water on a slope would break up into surges.
      const limit = Math.min(Math.min(Math.sqrt(pullPerUnit * high), MAX_COURANT) * depth, MAX_AMOUNT);
      const slowing = (depth * depth) / (depth * depth + drag * size);
      momentum *= size * slowing > limit ? limit / size : slowing;
      // No momentum lifts water over a sill.
      if ((momentum > 0 ? first : second) <= FILM) momentum = 0;
      momenta[at] = momentum * FINE;
      // Half the pull again, which is not kept, smooths the shortest waves.
      const amount = Math.min(Math.max(momentum + 0.5 * pull * slowing, -limit), limit) | 0;
      amounts[at] = amount;
      if (amount > 0) firstOutflows[links[link + FROM]] += amount;
      else secondOutflows[links[link + TO]] -= amount;
      isMoving ||= momenta[at] !== 0 || amount !== 0;
    }
    this.#isMoving = isMoving;
  }

  /** The second half: moves that, as far as each node has it to give. */
  pass(): void {
    const { from, to, momenta } = this;
    for (const [tile, node, amount] of this.#supplies) tile.gains[node] += amount;
    if (!this.#isMoving) return;
    const [links, amounts] = [this.#links, this.#amounts];
    const [firstGains, secondGains] = [from.gains, to.gains];
    const joining = JOINING_SPEED / (this.#cellSize * STEPS_PER_SECOND);
    for (let at = 0, link = 0; at < amounts.length; at++, link += FIELDS) {
      let amount = amounts[at];
      if (amount === 0) continue;
      const giver = amount > 0 ? from : to;
      const node = links[link + (amount > 0 ? FROM : TO)];
      const outflow = giver.outflows[node];
      if (outflow > giver.volumes[node]) {
        amount = ((amount * giver.volumes[node]) / outflow) | 0;
        momenta[at] = (momenta[at] * giver.volumes[node]) / outflow;
      }
      firstGains[links[link + FROM]] -= amount;
      secondGains[links[link + TO]] += amount;
      const downstream = amount * links[link + CURRENT];
      if (downstream > 0 && downstream > joining * giver.ownAt(node))
        (amount > 0 ? secondGains : firstGains)[links[link + (amount > 0 ? TO : FROM)]] -= downstream >> 2;
    }
  }

  /** Adds half of what passes each opening in a step to the nodes of a tile at its ends, along x and z in turn. */
  addFlows(tile: Tile, flows: Float32Array): void {
    const links = this.#links;
    for (let at = 0, link = 0; at < this.momenta.length; at++, link += FIELDS) {
      const half = this.momenta[at] / (2 * FINE);
      if (tile === this.from) flows[2 * links[link + FROM] + (links[link + PLACE] & 1)] += half;
      if (tile === this.to) flows[2 * links[link + TO] + (links[link + PLACE] & 1)] += half;
    }
  }

  #keyOf(at: number): number {
    return this.#links[at * FIELDS + SILL] * 2 * COLUMNS + this.#links[at * FIELDS + PLACE];
  }

  /** Lists the openings from the column at a place to the next along its axis. */
  #join(place: number, next: number, links: number[]): void {
    const { from, to } = this;
    const column = place >> 1;
    const [level, nextLevel] = [from.nature.levels[column], to.nature.levels[next]];
    const speed = (from.nature.flows[place & 1][column] + to.nature.flows[place & 1][next]) / 2;
    for (let a = from.starts[column]; a < from.starts[column + 1]; a++) {
      for (let b = to.starts[next]; b < to.starts[next + 1]; b++) {
        const [floor, top] = [Math.max(from.floors[a], to.floors[b]), Math.min(from.roofs[a], to.roofs[b])];
        const [kind, nextKind] = [from.kinds[a], to.kinds[b]];
        if ((kind === STILL && nextKind === STILL) || !isOpen(floor, top, this.#cellSize)) continue;
        // Natural water stays as it was generated, whatever its slope. Only what lies on top of it moves.
        const sill = kind >= LAND && nextKind >= LAND ? Math.max(floor, level, nextLevel) : floor;
        const current = kind === RIVER && nextKind === RIVER ? Math.sign(speed) : 0;
        if (sill < top) links.push(a, b, sill, top, current, place);
      }
    }
    if (speed === 0 || level === DRY || nextLevel === DRY) return;
    const ends = [[from, column] as const, [to, next] as const];
    const [[tile, upstream], [other, downstream]] = speed > 0 ? ends : ends.reverse();
    const [[share, node], [nextShare]] = [passageOf(tile, upstream), passageOf(other, downstream)];
    const depth = tile.nature.levels[upstream] - tile.nature.beds[upstream];
    const amount = (Math.abs(speed) * depth * (share - nextShare)) / (this.#cellSize * STEPS_PER_SECOND);
    if (amount >= 1) this.#supplies.push([tile, node, Math.floor(amount)]);
  }
}
