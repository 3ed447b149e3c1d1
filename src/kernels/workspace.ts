import { noteKernels } from "./thread-kernels.js";
import {
  MAX_AXIS,
  MAX_SAMPLES,
  MAX_SITE_KINDS,
  MAX_SITES,
  PATCH_NODES,
  SELECTION_ROW,
  type Grid,
  type Kernels,
  type Plane,
  type Selection,
  type SitePatch,
  type Spline,
  type SplineAxis,
  type TexelPlane,
} from "./types.js";

/** Layers of which each has planes or a workspace of its own. The kernels' memory has room for this many. */
export const MAX_GULLY_LAYERS = 2;
export const MAX_STAMP_LAYERS = 8;

/** Evenly spaced samples, row-major from (x, z). */
export interface SampleGrid {
  readonly x: number;
  readonly z: number;
  /** Samples along +x. */
  readonly columns: number;
  /** Samples along +z. */
  readonly rows: number;
  /** Metres between samples. */
  readonly spacing: number;
}

function allocateBytes(kernels: Kernels, length: number): Uint8Array {
  const { buffer, byteOffset } = kernels.allocate(length);
  return new Uint8Array(buffer, byteOffset, length);
}

function allocateDoubles(kernels: Kernels, length: number): Float64Array {
  const { buffer, byteOffset } = kernels.allocate(length * 8);
  return new Float64Array(buffer, byteOffset, length);
}

/** It has room for the 4 × 4 nodes of each sample of one row. */
function allocateSpline(kernels: Kernels): Spline {
  const axis = (): SplineAxis => {
    const { buffer, byteOffset } = kernels.allocate(MAX_AXIS * 4);
    return {
      starts: new Int32Array(buffer, byteOffset, MAX_AXIS),
      weights: allocateDoubles(kernels, 4 * MAX_AXIS),
    };
  };
  return { nodes: allocateDoubles(kernels, 16 * MAX_AXIS), across: axis(), down: axis() };
}

function allocateSitePatch(kernels: Kernels): SitePatch {
  return {
    xs: allocateDoubles(kernels, PATCH_NODES),
    zs: allocateDoubles(kernels, PATCH_NODES),
    sites: allocateDoubles(kernels, 4 * MAX_SITES),
    means: allocateDoubles(kernels, (1 + MAX_SITE_KINDS) * PATCH_NODES),
  };
}

/**
 * The kernels, the grid that they are working on, and their scratch planes. All worlds on a thread share one,
 * so nothing in it lasts beyond the synchronous call that put it there.
 */
export class Workspace implements Grid {
  readonly kernels: Kernels;
  readonly xs: Float64Array;
  readonly zs: Float64Array;
  columns = 0;
  rows = 0;
  stride = 0;
  isScattered = false;
  /** For a picture from afar: the metres between samples that will do. At 0 the ground is exact. */
  coarseness = 0;

  readonly height: Plane;
  readonly east: Plane;
  readonly north: Plane;
  readonly slope: Plane;
  readonly curvature: Plane;
  /** No kernel reads it. */
  readonly aspect: Plane;
  readonly layer: Plane;
  readonly ridgeWeight: Plane;
  readonly warp: { readonly x: Plane; readonly z: Plane };
  readonly mask: Plane;
  readonly maskInput: Plane;
  readonly uncovered: Plane;
  readonly texels: TexelPlane;
  readonly selection: Selection;
  /** For each such layer, what it keeps while the layers below it run. */
  readonly gullies: readonly {
    readonly rises: { readonly x: Plane; readonly z: Plane };
    readonly weights: Plane;
  }[];
  /** Inner workspaces share these two. */
  readonly spline: Spline;
  readonly sitePatch: SitePatch;
  #inner: Workspace | undefined;

  constructor(kernels: Kernels, samples = MAX_SAMPLES, outer?: Workspace) {
    // `packNormals` reads one sample past the grid.
    const length = samples + 4;
    const plane = (): Plane => {
      const { buffer, byteOffset } = kernels.allocate(length * 4);
      return new Float32Array(buffer, byteOffset, length);
    };
    this.kernels = kernels;
    noteKernels(kernels);
    this.spline = outer?.spline ?? allocateSpline(kernels);
    this.sitePatch = outer?.sitePatch ?? allocateSitePatch(kernels);
    this.xs = allocateDoubles(kernels, MAX_AXIS);
    this.zs = allocateDoubles(kernels, MAX_AXIS);
    this.height = plane();
    this.east = plane();
    this.north = plane();
    this.slope = plane();
    this.curvature = plane();
    this.layer = plane();
    this.ridgeWeight = plane();
    this.warp = { x: plane(), z: plane() };
    this.mask = plane();
    this.maskInput = plane();
    this.uncovered = plane();
    const { buffer, byteOffset } = plane();
    this.texels = new Uint32Array(buffer, byteOffset, length);
    this.aspect = new Float32Array(length);
    this.gullies = Array.from({ length: MAX_GULLY_LAYERS }, () => ({
      rises: { x: plane(), z: plane() },
      weights: plane(),
    }));
    this.selection = allocateBytes(kernels, Math.min(MAX_AXIS, samples / 4) * SELECTION_ROW);
  }

  /** For scattered points that are needed in the middle of work on this one. */
  get inner(): Workspace {
    return (this.#inner ??= new Workspace(this.kernels, MAX_AXIS, this));
  }

  /** Samples in a plane, the padding of each row included. */
  get count(): number {
    return this.stride * this.rows;
  }

  /** Starts work on the first entries of `xs` and `zs`, which the caller has written. */
  useAxes(columns: number, rows: number): void {
    this.columns = columns;
    this.rows = rows;
    this.isScattered = false;
    this.stride = (columns + 3) & ~3;
    for (let column = columns; column < this.stride; column++) this.xs[column] = this.xs[columns - 1];
  }

  /** Starts work on that many unrelated points, whose places the caller has written to `xs` and `zs`. */
  usePoints(count: number): void {
    this.useAxes(count, 1);
    this.isScattered = true;
    this.zs.fill(this.zs[count - 1], count, this.stride);
  }

  useGrid({ x, z, columns, rows, spacing }: SampleGrid): void {
    for (let column = 0; column < columns; column++) this.xs[column] = x + column * spacing;
    for (let row = 0; row < rows; row++) this.zs[row] = z + row * spacing;
    this.useAxes(columns, rows);
  }

  /** Moves the grid. On the lattice this is exact, and so can be undone. */
  shift(dx: number, dz: number): void {
    for (let column = 0; column < this.stride; column++) this.xs[column] += dx;
    for (let at = (this.isScattered ? this.stride : this.rows) - 1; at >= 0; at--) this.zs[at] += dz;
  }

  /** Sets `selection` as a `SelectionRule` says, and tells whether it holds anything. */
  select(weights: Plane, values = weights, low = -Infinity, high = Infinity): boolean {
    return this.kernels.selectSamples(this, this.selection, { weights, values, low, high }) > 0;
  }

  fill(plane: Plane | TexelPlane, value: number): void {
    plane.fill(value, 0, this.count);
  }

  /** Copies the first `columns` of each row to `into`, from `start` on, with rows `stride` apart. */
  copyOut<Values extends Plane | TexelPlane>(
    plane: Values,
    into: Values,
    { start, stride, columns = this.columns, rows = this.rows }: CopyTarget,
  ): void {
    for (let row = 0; row < rows; row++) {
      into.set(plane.subarray(row * this.stride, row * this.stride + columns), start + row * stride);
    }
  }
}

interface CopyTarget {
  readonly start: number;
  readonly stride: number;
  readonly columns?: number;
  readonly rows?: number;
}
