/** A grid of samples that can be read one by one, whether it lies in an array or in tiles. */
export interface Samples {
  readonly width: number;
  readonly height: number;
  at(column: number, row: number): number;
}

export class PlainSamples implements Samples {
  readonly width: number;
  readonly height: number;
  readonly #data: Float32Array;

  constructor(width: number, height: number, data: Float32Array) {
    this.width = width;
    this.height = height;
    this.#data = data;
  }

  at(column: number, row: number): number {
    return this.#data[row * this.width + column];
  }
}

/** Linear between samples. The place must lie on the grid. */
export function readBetween(samples: Samples, column: number, row: number): number {
  const left = Math.min(Math.floor(column), samples.width - 2);
  const top = Math.min(Math.floor(row), samples.height - 2);
  const topLeft = samples.at(left, top);
  const above = topLeft + (column - left) * (samples.at(left + 1, top) - topLeft);
  const bottomLeft = samples.at(left, top + 1);
  const below = bottomLeft + (column - left) * (samples.at(left + 1, top + 1) - bottomLeft);
  return above + (row - top) * (below - above);
}
