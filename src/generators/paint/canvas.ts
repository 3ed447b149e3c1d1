/** The texels of a painted texture, and their undo steps. A step keeps only the tiles that it changed. */

const TILE_BITS = 5;
const TILE = 1 << TILE_BITS;

/** RGBA bytes by the number of the tile. */
type Tiles = Map<number, Uint8Array>;

/** Red, green and blue, or null to bring the first texels back. */
export type Ink = readonly number[] | null;

/** One ink in one step. A texel gets the most that any dab gave it, so dabs that overlap leave no darker spots. */
interface Coat {
  readonly ink: Ink;
  readonly tiles: Map<number, { readonly under: Uint8Array; readonly cover: Uint8Array }>;
}

export class Canvas {
  readonly texels: Uint8Array;
  readonly done: Tiles[] = [];
  readonly undone: Tiles[] = [];
  /** Rises whenever a texel changes. */
  version = 0;
  readonly #size: number;
  readonly #tilesAcross: number;
  readonly #first: Uint8Array;
  readonly #undoLimit: number;
  #step: Tiles | undefined;
  #coat: Coat = { ink: null, tiles: new Map() };
  #tile = -1;
  #under: Uint8Array = new Uint8Array(0);
  #cover: Uint8Array = new Uint8Array(0);
  #isTileKept = false;

  constructor(texels: Uint8Array, size: number, undoLimit: number) {
    this.texels = texels;
    this.#first = texels.slice();
    this.#size = size;
    this.#tilesAcross = Math.ceil(size / TILE);
    this.#undoLimit = undoLimit;
  }

  useInk(ink: Ink): void {
    if (String(ink) !== String(this.#coat.ink)) this.#startCoat(ink);
  }

  /** `cover` is from 0 to 255. */
  blend(x: number, y: number, cover: number): void {
    const tile = (y >> TILE_BITS) * this.#tilesAcross + (x >> TILE_BITS);
    if (tile !== this.#tile) this.#turnTo(tile);
    const inTile = ((y & (TILE - 1)) << TILE_BITS) + (x & (TILE - 1));
    if (cover <= this.#cover[inTile]) return;
    this.#cover[inTile] = cover;

    const { texels } = this;
    const { ink } = this.#coat;
    const under = this.#under;
    const at = 4 * (y * this.#size + x);
    // Colours are weighed by their alpha, so that paint on a clear texel has no dark rim.
    const over = (cover / 255) * (ink ? 255 : this.#first[at + 3]);
    const alpha = over + (1 - cover / 255) * under[4 * inTile + 3];
    const share = alpha > 0 ? over / alpha : cover / 255;
    for (let part = 0; part < 4; part++) {
      const from = under[4 * inTile + part];
      const exact = part === 3 ? alpha : from + share * ((ink ? ink[part] : this.#first[at + part]) - from);
      const value = (exact + 0.5) | 0;
      if (value === texels[at + part]) continue;
      if (!this.#isTileKept) this.#keep(tile, under);
      texels[at + part] = value;
      this.version++;
    }
  }

  /** The next change starts a new step. */
  endStep(): void {
    this.#step = undefined;
    this.#startCoat(null);
  }

  /** Back to the first texels, as one step. */
  clear(): void {
    this.endStep();
    for (let tile = 0; tile < this.#tilesAcross ** 2; tile++) {
      const [now, first] = [this.#read(tile), this.#read(tile, this.#first)];
      if (now.every((value, at) => value === first[at])) continue;
      this.#keep(tile, now);
      this.#write(tile, first);
    }
    this.endStep();
  }

  /** Undoes or redoes a step. Returns whether there was one. */
  travel(from: Tiles[], to: Tiles[]): boolean {
    this.endStep();
    const step = from.pop();
    if (!step) return false;
    to.push(new Map(Array.from(step.keys(), (tile) => [tile, this.#read(tile)])));
    for (const [tile, bytes] of step) this.#write(tile, bytes);
    return true;
  }

  #startCoat(ink: Ink): void {
    this.#coat = { ink, tiles: new Map() };
    this.#tile = -1;
  }

  #turnTo(tile: number): void {
    const { tiles } = this.#coat;
    let layers = tiles.get(tile);
    if (!layers) tiles.set(tile, (layers = { under: this.#read(tile), cover: new Uint8Array(TILE * TILE) }));
    this.#tile = tile;
    this.#under = layers.under;
    this.#cover = layers.cover;
    this.#isTileKept = false;
  }

  #keep(tile: number, bytes: Uint8Array): void {
    if (!this.#step) {
      this.undone.length = 0;
      this.done.push((this.#step = new Map<number, Uint8Array>()));
      if (this.done.length > this.#undoLimit) this.done.shift();
    }
    if (!this.#step.has(tile)) this.#step.set(tile, bytes);
    this.#isTileKept = true;
  }

  /** Gives where each of a tile's rows starts in the texture and in the tile, and its bytes. */
  #visitRows(tile: number, visit: (inTexture: number, inTile: number, length: number) => void): void {
    const size = this.#size;
    const [x, y] = [(tile % this.#tilesAcross) * TILE, Math.floor(tile / this.#tilesAcross) * TILE];
    for (let row = 0; row < Math.min(TILE, size - y); row++)
      visit(4 * ((y + row) * size + x), 4 * row * TILE, 4 * Math.min(TILE, size - x));
  }

  #read(tile: number, texels = this.texels): Uint8Array {
    const bytes = new Uint8Array(4 * TILE * TILE);
    this.#visitRows(tile, (from, to, length) => bytes.set(texels.subarray(from, from + length), to));
    return bytes;
  }

  #write(tile: number, bytes: Uint8Array): void {
    this.#visitRows(tile, (to, from, length) => this.texels.set(bytes.subarray(from, from + length), to));
    this.version++;
  }
}
