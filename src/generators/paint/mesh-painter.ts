import * as v from "valibot";
import { checkInteger, checkOptions, invalidArgument, type KeysOf } from "../../base/arguments.js";
import { along, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import {
  coordinate,
  fields,
  flag,
  hexColor,
  integerIn,
  listOf,
  numberIn,
  parseArgument,
  vector,
} from "../../base/schema.js";
import { Placement, vectorAt, ZERO } from "../deform/placement.js";
import { direction, MAX_LENGTH } from "../deform/tools.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { Canvas } from "./canvas.js";
import { paintCapsule } from "./dab.js";
import { followSurface } from "./route.js";
import { layOut, type UvLayout } from "./uv-layout.js";

/** Rounding to texels alone makes the cover differ a little from 1. */
const OVERLAPPING_COVER = 1.1;

/** The options of a `MeshPainter`. */
export interface MeshPainterOptions {
  /** The side of the texture in texels, from 8 to 4,096. Default 1,024, or that of `texels`. */
  size?: number;
  /** Of the unpainted texture: sRGB, with two more digits for an alpha. Default "#ffffff". */
  color?: string;
  /** The unpainted texture as square RGBA bytes, its first row at v = 0. They are copied. */
  texels?: Uint8Array | Uint8ClampedArray;
  /** How many texels past the edge of a UV island are painted, for filtering and mipmaps. From 1 to 16. Default 4. */
  gutter?: number;
  /** How many undo steps are kept. Default 64. */
  undoLimit?: number;
  /** From the mesh's space to the world: 16 numbers, the translation at 12 to 14. */
  transform?: ArrayLike<number>;
}

/** What a dab of paint is like. */
export interface PaintBrush {
  /** In the world's metres. */
  readonly radius: number;
  /** sRGB. Default "#000000". */
  readonly color?: string;
  /** From 0 to 1. Within one stroke, dabs that overlap do not add up. Default 1. */
  readonly opacity?: number;
  /** The share of the radius that has the full opacity. Default 0.5. */
  readonly hardness?: number;
  /** Brings back the unpainted texture. Default false. */
  readonly erase?: boolean;
}

/** A brush at a place in the world. */
export interface PaintDab extends PaintBrush {
  /** The middle of the ball that is painted. */
  readonly center: Vec3;
  /** Paints all the way along the surface from here to `center`. */
  readonly from?: Vec3;
  /** Faces that turn away from this stay unpainted, such as the back of a plate. Default: all faces are painted. */
  readonly normal?: Vec3;
}

/** A place on a mesh's surface. */
export interface MeshPoint {
  /** In the world. */
  readonly point: Vec3;
  /** In the world, blended from the vertices'. */
  readonly normal: Vec3;
  /** Blended from the vertices'. */
  readonly uv: { readonly u: number; readonly v: number };
}

const OPTION_KEYS: KeysOf<MeshPainterOptions> = {
  size: true,
  color: true,
  texels: true,
  gutter: true,
  undoLimit: true,
  transform: true,
};

function dabSchema() {
  return fields({
    center: vector(coordinate()),
    from: v.optional(vector(coordinate())),
    normal: v.optional(direction()),
    radius: numberIn(1e-6, MAX_LENGTH),
    color: v.optional(hexColor(), "#000000"),
    opacity: v.optional(numberIn(0, 1), 1),
    hardness: v.optional(numberIn(0, 1), 0.5),
    erase: v.optional(flag(), false),
  });
}

let dabs: ReturnType<typeof dabSchema> | undefined;

const bytesOf = (color: string): number[] =>
  Array.from(color.match(/\w\w/g) ?? [], (pair) => parseInt(pair, 16));

function firstTexels({ color = "#ffffff", texels }: MeshPainterOptions, size: number): Uint8Array {
  if (typeof color !== "string" || !/^#([0-9a-f]{2}){3,4}$/i.test(color))
    throw invalidArgument("options.color", 'a colour such as "#5a7d3a" or "#5a7d3a00"', color);
  if (texels === undefined) {
    const [word] = new Uint32Array(Uint8Array.from([...bytesOf(color), 255].slice(0, 4)).buffer);
    return new Uint8Array(new Uint32Array(size * size).fill(word).buffer);
  }
  if (
    (texels instanceof Uint8Array || texels instanceof Uint8ClampedArray) &&
    texels.length === 4 * size * size
  )
    return new Uint8Array(texels);
  throw invalidArgument("options.texels", `a Uint8Array of ${size} × ${size} × 4 bytes`, texels);
}

function isSame(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Paints a mesh's texture with a brush that is round in the world, right across the seams of its UVs. It has its own undo steps. */
export class MeshPainter {
  /** The side of the texture, in texels. */
  readonly size: number;
  /** RGBA bytes, with the first row at v = 0. They change in place. */
  readonly texels: Uint8Array;
  readonly #canvas: Canvas;
  readonly #gutter: number;
  #mesh: MeshGeometry;
  #layout: UvLayout;
  #placement: Placement;
  #isInStroke = false;

  /** It shares the mesh's positions and normals if they are `Float32Array`s, so it follows a `Deformer` that changes them. */
  constructor(mesh: MeshInput, options: MeshPainterOptions = {}) {
    const { texels, gutter = 4, undoLimit = 64, transform } = checkOptions(options, OPTION_KEYS);
    const { size = texels?.length ? Math.round(Math.sqrt(texels.length / 4)) : 1024 } = options;
    this.size = checkInteger("options.size", size, 8, 4096);
    this.#gutter = checkInteger("options.gutter", gutter, 1, 16);
    this.#placement = new Placement("options.transform", transform);
    this.texels = firstTexels(options, size);
    this.#canvas = new Canvas(this.texels, size, checkInteger("options.undoLimit", undoLimit, 0));
    this.#mesh = readMesh(mesh);
    this.#layout = layOut(this.#mesh.uvs, this.#mesh.indices, size, gutter);
  }

  /** From the mesh's space to the world: 16 numbers, the translation at 12 to 14. */
  get transform(): ArrayLike<number> {
    return this.#placement.matrix;
  }

  set transform(matrix: ArrayLike<number>) {
    this.#placement = new Placement("transform", matrix);
  }

  /** It rises whenever a texel changes, and only then. Upload the texels when it differs from that of your last upload. */
  get version(): number {
    return this.#canvas.version;
  }

  /** Whether some UVs lie outside 0 to 1. The texture must then be set to repeat, and otherwise to clamp. */
  get repeats(): boolean {
    return this.#layout.repeats;
  }

  /** Whether a tenth or more of the mesh shares its texels with another part, so that paint shows twice. `unwrapMesh` cures that. */
  get hasOverlaps(): boolean {
    return this.#layout.cover > OVERLAPPING_COVER;
  }

  /** Whether `undo` has a step to take back. */
  get canUndo(): boolean {
    return this.#canvas.done.length > 0;
  }

  /** Whether `redo` has a step to make again. */
  get canRedo(): boolean {
    return this.#canvas.undone.length > 0;
  }

  /** Takes the mesh in another shape, such as a subdivided one. The texels and the undo steps stay. */
  setMesh(mesh: MeshInput): void {
    const next = readMesh(mesh);
    if (!isSame(next.uvs, this.#layout.uvs) || !isSame(next.indices, this.#layout.indices))
      this.#layout = layOut(next.uvs, next.indices, this.size, this.#gutter);
    this.#mesh = next;
  }

  /** Where a hit lies. `weights` are the barycentric shares of the triangle's three corners. */
  locate(hit: { readonly triangle: number; readonly weights: readonly number[] }): MeshPoint {
    const { origin, positions, normals, uvs, indices } = this.#mesh;
    const schema = fields({
      triangle: integerIn(0, indices.length / 3 - 1),
      weights: listOf(numberIn(-1, 2), 3, 3),
    });
    const { triangle, weights } = parseArgument("hit", schema, hit);
    const mix = (list: Float32Array, size: number, start = ZERO): Vec3 =>
      weights.reduce(
        (sum, weight, at) => along(sum, vectorAt(list, indices[3 * triangle + at], size), weight),
        start,
      );
    const uv = mix(uvs, 2);
    return {
      point: this.#placement.pointToWorld(mix(positions, 3, origin)),
      normal: this.#placement.normalToWorld(mix(normals, 3)),
      uv: { u: uv.x, v: uv.y },
    };
  }

  /** One undo step, unless it is part of a stroke. Returns whether a texel changed. */
  paint(dab: PaintDab): boolean {
    const {
      color,
      erase,
      center,
      from = center,
      ...rest
    } = parseArgument("dab", (dabs ??= dabSchema()), dab);
    const canvas = this.#canvas;
    const { version } = canvas;
    canvas.useInk(erase ? null : bytesOf(color));
    const easel = {
      mesh: this.#mesh,
      placement: this.#placement,
      layout: this.#layout,
      canvas,
      size: this.size,
    };
    for (const capsule of followSurface(easel, { ...rest, from, center })) paintCapsule(easel, capsule);
    if (!this.#isInStroke) canvas.endStep();
    return canvas.version !== version;
  }

  /** All dabs from now to `endStroke` are one undo step. */
  beginStroke(): void {
    this.#canvas.endStep();
    this.#isInStroke = true;
  }

  /** Each dab is an undo step again. */
  endStroke(): void {
    this.#canvas.endStep();
    this.#isInStroke = false;
  }

  /** Takes back the last dab, stroke or clear. Returns whether there was one. */
  undo(): boolean {
    return this.#canvas.travel(this.#canvas.done, this.#canvas.undone);
  }

  /** Makes the step that was last undone again. Returns whether there was one. */
  redo(): boolean {
    return this.#canvas.travel(this.#canvas.undone, this.#canvas.done);
  }

  /** Back to the unpainted texture, as one step that can be undone. */
  clear(): void {
    this.#canvas.clear();
  }
}
