/**
 * How much of each material lies in one state of the ground and not in another. Each solid sample counts as a cell's
 * volume, and each edge that the surface crosses corrects that by how far from its middle it does so. Weighting the
 * correction by the square of the normal along the edge makes the three axes share it, for a box as for a ball.
 */
import { growArea, growBox, joinBoxes, type Box, type Vec3 } from "../base/geometry.js";
import { finish } from "../base/steps.js";
import type { LoosePiece } from "../features/collapse/loose-piece.js";
import { lowestBit, WORD_CELLS, WORD_MASK } from "../kernels/lattice.js";
import type { Block } from "./block.js";
import { CARVE, FILL, sampleIndexInBrick } from "./brick.js";
import { findDifferences, groupDifferences, type Difference } from "./difference.js";
import type { GridRange } from "./edit-tree.js";
import type { Ground } from "./ground.js";
import { materialOfSample, naturalMaterial } from "./materials.js";

const GROUP_SIDE = 64;
/** A sculpted column's materials are read at no more than this many heights. */
const MAX_SLICES = 8;

/** Cubic metres, by the index of the material. */
interface Amounts {
  readonly removed: readonly number[];
  readonly added: readonly number[];
}

export interface Measurement {
  /** Of an edit. */
  readonly loose?: readonly LoosePiece[];
  /** In metres. Null where no surface has moved and no material has changed. */
  readonly bounds: Box | null;
  /** This may take as long as the edit did, so it is left until somebody asks. */
  amounts(): Amounts;
}

/** One state of the ground, and what it has that the other lacks, in cells. */
class Side {
  readonly ground: Ground;
  readonly amounts: Float64Array;
  block!: Block;
  /** Of the block, by the brick that each word starts at. */
  readonly #signs = new Map<number, Int32Array>();
  /** Of the edge that was read last: how much of it is solid, and by how much that corrects the count of samples. */
  solidShare = 0;
  correction = 0;

  constructor(ground: Ground) {
    this.ground = ground;
    this.amounts = new Float64Array(ground.terrain.recipe.materials.length);
  }

  enter(place: GridRange | Block): void {
    this.block = this.ground.blockOf(place);
    this.#signs.clear();
  }

  signsFrom(brickY: number): Int32Array {
    let signs = this.#signs.get(brickY);
    if (!signs) this.#signs.set(brickY, (signs = this.block.readSigns(brickY)));
    return signs;
  }

  credit(x: number, y: number, z: number, amount: number): void {
    this.amounts[materialOfSample(this.ground, this.block, x, y, z)] += amount;
  }

  /** `ends` has a bit for each solid end. Sculpted columns are measured along the vertical alone. */
  readEdge(
    x: number,
    y: number,
    z: number,
    dx: number,
    dy: number,
    dz: number,
    ends: number,
    isSculpted: boolean,
  ): void {
    const { block } = this;
    this.correction = 0;
    this.solidShare = ends === 0 ? 0 : 1;
    if (ends === 0 || ends === 3) return;
    const t = (this.solidShare =
      ends === 1
        ? block.crossing(x, y, z, x + dx, y + dy, z + dz)
        : block.crossing(x + dx, y + dy, z + dz, x, y, z));
    let weight = isSculpted ? dy : block.squareness * block.squareness;
    if (block.squareness < 0 && !isSculpted) {
      const alongX = block.slopeAt(x, z, "x");
      const alongZ = block.slopeAt(x, z, "z");
      weight = (dx * alongX * alongX + dy + dz * alongZ * alongZ) / (alongX * alongX + 1 + alongZ * alongZ);
    }
    this.correction = weight * (t - 0.5);
  }
}

class Survey {
  hasMoved = false;
  /** The lowest and highest level of the height surface among the columns that were read last. */
  lowest = Infinity;
  highest = -Infinity;
  /** All columns of a box count their words of signs from this brick, and so share them. */
  #firstY = 0;

  constructor(
    readonly before: Side,
    readonly after: Side,
  ) {}

  readBox({ min, max }: Box): void {
    const { before, after } = this;
    const range = growArea({ minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z }, 1);
    this.#firstY = min.y <= max.y ? min.y >> 3 : 0;
    before.enter(range);
    after.enter(before.block);
    [this.lowest, this.highest] = [Infinity, -Infinity];
    for (let z = min.z | 0; z <= max.z; z++) {
      for (let x = min.x | 0; x <= max.x; x++) {
        const was = before.block.levelAt(x, z);
        const is = after.block.levelAt(x, z);
        const low = Math.min(was, is);
        const high = Math.max(was, is);
        if (was !== is || before.block.coverAt(x, z) !== after.block.coverAt(x, z)) {
          this.lowest = Math.min(this.lowest, low);
          this.highest = Math.max(this.highest, high);
          this.hasMoved = true;
        }
        if (before.block.stackAt(x, z).bricks.length + after.block.stackAt(x, z).bricks.length === 0) {
          if (was !== is) this.#readSlices(was > is ? before : after, x, z, low, high);
        } else if (was === is) {
          this.#readSamples(x, z, min.y, max.y, false);
        } else {
          this.#readSamples(x, z, Math.min(min.y, Math.floor(low)), Math.max(max.y, Math.floor(high)), true);
        }
      }
    }
  }

  #readSlices({ ground, block, amounts }: Side, x: number, z: number, low: number, high: number): void {
    const slices = Math.min(Math.ceil(high - low), MAX_SLICES);
    const thickness = (high - low) / slices;
    for (let slice = 0.5; slice < slices; slice++) {
      amounts[naturalMaterial(ground, block, x, (low + slice * thickness) * ground.cellSize, z)] += thickness;
    }
  }

  #readSamples(x: number, z: number, minY: number, maxY: number, isSculpted: boolean): void {
    const { before, after } = this;
    const at = before.block.indexOf(x, z);
    for (
      let brickY = (this.#firstY + 3 * Math.floor((minY - this.#firstY * 8) / WORD_CELLS)) | 0;
      brickY * 8 <= maxY;
      brickY += 3
    ) {
      const wasSigns = before.signsFrom(brickY);
      const isSigns = after.signsFrom(brickY);
      const was = wasSigns[at];
      const is = isSigns[at];
      for (let flips = (was ^ is) & WORD_MASK; flips !== 0; flips &= flips - 1) {
        const bit = lowestBit(flips);
        const side = (was >> bit) & 1 ? before : after;
        const y = brickY * 8 + bit;
        // The height surface parts a fill from the ground under it more finely than their samples do.
        const above = y - side.block.levels[at];
        const acrossY = above > 0 ? y - 1 : y + 1;
        const isShared =
          Math.abs(above) < 0.5 &&
          side.block.isSolid(x, acrossY, z) &&
          !(side === before ? after : before).block.isSolid(x, acrossY, z);
        if (isShared) side.credit(x, acrossY, z, 0.5 - Math.abs(above));
        side.credit(x, y, z, isShared ? 0.5 + Math.abs(above) : 1);
        this.hasMoved = true;
      }

      for (let axis = 0; axis < 3; axis++) {
        const next = at + (axis === 1 ? 1 : before.block.columns);
        const wasNext = axis === 0 ? was >> 1 : wasSigns[next];
        const isNext = axis === 0 ? is >> 1 : isSigns[next];
        for (let edges = ((was ^ wasNext) | (is ^ isNext)) & WORD_MASK; edges !== 0; edges &= edges - 1) {
          const bit = lowestBit(edges);
          const wereSolid = ((was >> bit) & 1) | (((wasNext >> bit) & 1) << 1);
          const areSolid = ((is >> bit) & 1) | (((isNext >> bit) & 1) << 1);
          this.#readEdge(x, brickY * 8 + bit, z, axis, wereSolid, areSolid, isSculpted);
        }
      }
    }
  }

  #isSame(x: number, y: number, z: number): boolean {
    const was = this.before.block.brickAt(x, y, z);
    const is = this.after.block.brickAt(x, y, z);
    const at = sampleIndexInBrick(x, y, z);
    return was[FILL + at] === is[FILL + at] && was[CARVE + at] === is[CARVE + at];
  }

  /** The correction goes to the sample that came or went, or else to the solid end. */
  #readEdge(
    x: number,
    y: number,
    z: number,
    axis: number,
    wereSolid: number,
    areSolid: number,
    isSculpted: boolean,
  ): void {
    const { before, after } = this;
    const dx = axis & 1;
    const dz = axis >> 1;
    const dy = 1 - dx - dz;
    if (
      wereSolid === areSolid &&
      !isSculpted &&
      this.#isSame(x, y, z) &&
      this.#isSame(x + dx, y + dy, z + dz)
    )
      return;
    before.readEdge(x, y, z, dx, dy, dz, wereSolid, isSculpted);
    after.readEdge(x, y, z, dx, dy, dz, areSolid, isSculpted);
    if (wereSolid === areSolid && before.solidShare === after.solidShare) return;
    this.hasMoved = true;

    const isLoss =
      wereSolid === areSolid ? after.solidShare < before.solidShare : (wereSolid & ~areSolid) !== 0;
    const ends = (isLoss ? wereSolid & ~areSolid : areSolid & ~wereSolid) || wereSolid;
    const step = ends & 1 ? 0 : 1;
    const gain = after.correction - before.correction;
    if (gain !== 0)
      (isLoss ? before : after).credit(x + step * dx, y + step * dy, z + step * dz, isLoss ? -gain : gain);
  }
}

/** Whether a sample has turned from solid to air or back, where no height differs. It stops at the first. */
function hasFlipped(
  before: Ground,
  after: Ground,
  { minX, minY, minZ, maxX, maxY, maxZ }: Difference,
): boolean {
  const was = before.blockOf({ minX, minZ, maxX, maxZ });
  const is = after.blockOf(was);
  for (let brickY = minY >> 3; brickY * 8 <= maxY; brickY += 4) {
    const signs = is.readSigns(brickY);
    if (was.readSigns(brickY).some((bits, at) => bits !== signs[at])) return true;
  }
  return false;
}

/** The samples that differ, in a box that `groupDifferences` has widened by one, and those between two levels. */
function samplesIn({ min, max }: Box, lowest = Infinity, highest = -Infinity): Box {
  return {
    min: { x: min.x + 1, y: Math.min(min.y + 1, lowest), z: min.z + 1 },
    max: { x: max.x, y: Math.max(max.y, highest), z: max.z },
  };
}

function boundsOf(samples: readonly Box[], cellSize: number): Box {
  const { min, max } = growBox(samples.reduce(joinBoxes), 1);
  const toMetres = ({ x, y, z }: Vec3): Vec3 => ({ x: x * cellSize, y: y * cellSize, z: z * cellSize });
  return { min: toMetres(min), max: toMetres(max) };
}

function surveyAll(
  before: Ground,
  after: Ground,
  boxes: readonly Box[],
): Amounts & { samples: Box[]; hasMoved: boolean } {
  const { cellSize } = before;
  const survey = new Survey(new Side(before), new Side(after));
  const samples = boxes.map((box) => {
    survey.readBox(box);
    return samplesIn(box, survey.lowest, survey.highest);
  });
  const toCubicMetres = ({ amounts }: Side): number[] =>
    Array.from(amounts, (cells) => Math.max(cells, 0) * cellSize * cellSize * cellSize);
  return {
    samples,
    hasMoved: survey.hasMoved,
    removed: toCubicMetres(survey.before),
    added: toCubicMetres(survey.after),
  };
}

export function measureChange(before: Ground, after: Ground): Measurement {
  const differences = finish(findDifferences(before, after));
  const boxes = groupDifferences(differences, GROUP_SIDE, 1);
  const isPainted = differences.some((difference) => difference.isPainted);
  // Most edits change bricks alone, and plainly do change the ground. Then the differences are all that the bounds need.
  const isPlain =
    differences.every(({ isSculpted, isCovered }) => !isSculpted && !isCovered) &&
    (isPainted || differences.some((difference) => hasFlipped(before, after, difference)));
  if (isPlain) {
    return {
      bounds: boundsOf(
        boxes.map((box) => samplesIn(box)),
        before.cellSize,
      ),
      amounts: () => surveyAll(before, after, boxes),
    };
  }
  const survey = surveyAll(before, after, boxes);
  return {
    bounds: survey.hasMoved || isPainted ? boundsOf(survey.samples, before.cellSize) : null,
    amounts: () => survey,
  };
}
