/** All tiles in which water is simulated, joined to their neighbours. */
import type { Ground } from "../../ground/ground.js";
import { Pipes } from "./pipes.js";
import { DRY, isOpen, isPlain, rangeOf, readSpans, SIDE, surveyNature } from "./spans.js";
import { REACH, SIDES, Tile } from "./tile.js";

/** One node. */
export interface Site {
  readonly tile: Tile;
  readonly column: number;
  readonly node: number;
}

export function keyOf(x: number, z: number): string {
  return `${x} ${z}`;
}

/** The tile that a column of the lattice lies in, along one axis. */
export function tileOf(column: number): number {
  return Math.floor(column / SIDE) + 0;
}

/** Takes lattice coordinates. */
export function columnOf(x: number, z: number): number {
  return (z & (SIDE - 1)) * SIDE + (x & (SIDE - 1));
}

/** With its natural water, and no neighbours. */
export function createTile(ground: Ground, x: number, z: number): Tile {
  const nature = surveyNature(ground, rangeOf(x, z));
  return new Tile(x, z, nature, readSpans(ground, rangeOf(x, z), nature));
}

export class Tiles {
  /** New tiles are read from it. */
  ground: Ground;
  readonly all = new Map<string, Tile>();
  readonly awake = new Set<Tile>();
  /** Told of each tile that has changed, come or gone. */
  readonly #onChange: (tile: Tile) => void;

  constructor(ground: Ground, onChange: (tile: Tile) => void) {
    this.ground = ground;
    this.#onChange = onChange;
  }

  get(x: number, z: number): Tile | undefined {
    return this.all.get(keyOf(x, z));
  }

  /** A tile that is made is awake. */
  ensure(x: number, z: number): Tile {
    let tile = this.get(x, z);
    if (tile) return tile;
    this.put((tile = createTile(this.ground, x, z)));
    if (!isPlain(this.ground, rangeOf(x, z))) this.bringNear(tile, 0);
    for (let side = 0; side < SIDES.length; side++) this.#reach(tile, side);
    this.wake(tile);
    return tile;
  }

  /** Adds a tile, or puts it in the place of one. */
  put(tile: Tile): void {
    const { x, z } = tile;
    const earlier = this.get(x, z);
    const { cellSize } = this.ground;
    this.all.set(keyOf(x, z), tile);
    if (earlier && this.awake.delete(earlier)) this.awake.add(tile);
    tile.pipes[2] = new Pipes(tile, tile, 2, cellSize, earlier?.pipes[2]);
    SIDES.forEach(([dx, dz], side) => {
      const other = (tile.neighbours[side] = this.get(x + dx, z + dz));
      if (!other) return;
      other.neighbours[side ^ 2] = tile;
      other.outlets = undefined;
      const [axis, from, to] = side < 2 ? [side, tile, other] : [side - 2, other, tile];
      from.pipes[axis] = new Pipes(from, to, axis, cellSize, (side < 2 ? earlier : other)?.pipes[axis]);
    });
    this.#onChange(tile);
  }

  remove(tile: Tile): void {
    this.all.delete(keyOf(tile.x, tile.z));
    this.awake.delete(tile);
    tile.neighbours.forEach((other, side) => {
      if (!other) return;
      other.neighbours[side ^ 2] = other.outlets = undefined;
      if (side >= 2) other.pipes[side - 2] = undefined;
      this.#onChange(other);
    });
    this.#onChange(tile);
  }

  bringNear(tile: Tile, remoteness: number): void {
    if (remoteness >= tile.remoteness) return;
    tile.remoteness = remoteness;
    tile.neighbours.forEach((other, side) => other && this.#reach(other, side ^ 2));
  }

  /** The way up a river does not count, so that a dam can back it up however far. The river's own rise bounds that. */
  #reach(tile: Tile, side: number): void {
    const { levels, flows } = tile.nature;
    const isUpstream = levels.some((level, at) => level !== DRY && flows[side & 1][at] * (1.5 - side) > 0);
    this.bringNear(tile, Math.max((tile.neighbours[side]?.remoteness ?? REACH) + (isUpstream ? 0 : 1), 1));
  }

  /** Tiles that touch wake and sleep together, so that no water passes into one that sleeps. */
  wake(first: Tile): void {
    const woken = new Set([first]);
    for (const tile of woken) {
      this.awake.add(tile);
      for (const other of tile.neighbours) if (other && !this.awake.has(other)) woken.add(other);
    }
  }

  /** The awake tiles, in such groups. */
  groups(): Tile[][] {
    const left = new Set(this.awake);
    const groups: Tile[][] = [];
    for (const first of left) {
      const group = new Set([first]);
      for (const tile of group) for (const other of tile.neighbours) if (other) group.add(other);
      for (const tile of group) left.delete(tile);
      groups.push([...group]);
    }
    return groups;
  }

  /** The nodes that have a way to one of those, nearest first, through the nodes that `passes` lets it. It makes the tiles that it enters. */
  *flood(firsts: readonly Site[], passes: (site: Site) => boolean): Generator<Site> {
    const seen = new Map<Tile, Set<number>>();
    const isNew = ({ tile, node }: Site): boolean => {
      const nodes = seen.get(tile) ?? new Set();
      seen.set(tile, nodes);
      return nodes.size < nodes.add(node).size;
    };
    const queue = firsts.filter(isNew);
    for (const site of queue) {
      yield site;
      const { floors, roofs, x: tileX, z: tileZ } = site.tile;
      for (const [dx, dz] of SIDES) {
        const [x, z] = [(site.column % SIDE) + dx, Math.floor(site.column / SIDE) + dz];
        const tile = tileOf(x) || tileOf(z) ? this.ensure(tileX + dx, tileZ + dz) : site.tile;
        const column = columnOf(x, z);
        for (let node = tile.starts[column]; node < tile.starts[column + 1]; node++) {
          const sill = Math.max(floors[site.node], tile.floors[node]);
          const isJoined = isOpen(sill, Math.min(roofs[site.node], tile.roofs[node]), this.ground.cellSize);
          const next = { tile, column, node };
          if (isJoined && passes(next) && isNew(next)) queue.push(next);
        }
      }
    }
  }
}
