import { checkInteger, checkOptions } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { dot } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { gather } from "../deform/mesh-arrays.js";
import { vectorAt } from "../deform/placement.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { chartsOf } from "./charts.js";

/** A chart is tried at this many turns within a right angle, for the smallest box round it. */
const TURNS = 12;
const HALVINGS = 24;

/** The options of `unwrapMesh`. */
export interface UnwrapOptions {
  /** The side of the texture that it is for, in texels. Default 1,024. */
  readonly size?: number;
  /** The free texels round each island. Default 4. */
  readonly gutter?: number;
}

interface Island {
  /** Its first vertex in the new mesh. */
  readonly first: number;
  /** Two numbers for each vertex, in metres from its least corner. */
  readonly places: number[];
  readonly width: number;
  readonly height: number;
}

/** Turned to fit the smallest box, which is no higher than it is wide. */
function islandOf(first: number, flat: readonly number[]): Island {
  const boxAt = (angle: number) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let at = 0; at < flat.length; at += 2) {
      const x = flat[at] * cos - flat[at + 1] * sin;
      const y = flat[at] * sin + flat[at + 1] * cos;
      minX = Math.min(minX, x);
      minY = Math.min(minY, y);
      maxX = Math.max(maxX, x);
      maxY = Math.max(maxY, y);
    }
    return { angle, cos, sin, minX, minY, width: maxX - minX, height: maxY - minY };
  };
  const best = Array.from({ length: TURNS }, (_, turn) => boxAt((turn * Math.PI) / 2 / TURNS)).reduce(
    (a, b) => (b.width * b.height < 0.99 * a.width * a.height ? b : a),
  );
  const { cos, sin, minX, minY, width, height } =
    best.height > best.width ? boxAt(best.angle + Math.PI / 2) : best;
  const places = flat.map((value, at) =>
    at % 2 === 0 ? value * cos - flat[at + 1] * sin - minX : flat[at - 1] * sin + value * cos - minY,
  );
  return { first, places, width, height };
}

/** Each island's corner in texels, on the first shelf that has room. Undefined if they do not all fit. The highest comes first. */
function pack(
  islands: readonly Island[],
  scale: number,
  size: number,
  gutter: number,
): number[][] | undefined {
  const shelves: { x: number; readonly y: number }[] = [];
  const corners: number[][] = [];
  let top = 0;
  for (const island of islands) {
    const width = island.width * scale + 2 * gutter;
    let shelf = shelves.find(({ x }) => x + width <= size);
    if (!shelf) {
      shelves.push((shelf = { x: 0, y: top }));
      top += island.height * scale + 2 * gutter;
      if (top > size || width > size) return undefined;
    }
    corners.push([shelf.x + gutter, shelf.y + gutter]);
    shelf.x += width;
  }
  return corners;
}

/** The same triangles with new UVs, by which no two of them share a texel and all have about as many texels to the metre. */
export function unwrapMesh(mesh: MeshInput, options: UnwrapOptions = {}): MeshGeometry {
  const { size = 1024, gutter = 4 } = checkOptions(options, { size: true, gutter: true });
  checkInteger("options.size", size, 8, 16_384);
  checkInteger("options.gutter", gutter, 1, 16);
  const given = readMesh(mesh);
  const { positions, normals, colors } = given;
  const indices = new Uint32Array(given.indices.length);
  const copyOf = new Int32Array(positions.length / 3).fill(-1);
  const sources: number[] = [];
  const islands = chartsOf(positions, given.indices).map(({ triangles, across, upward }) => {
    const first = sources.length;
    const flat: number[] = [];
    for (const triangle of triangles) {
      for (let at = 3 * triangle; at < 3 * triangle + 3; at++) {
        const vertex = given.indices[at];
        if (copyOf[vertex] < first) {
          copyOf[vertex] = sources.push(vertex) - 1;
          flat.push(dot(vectorAt(positions, vertex), across), dot(vectorAt(positions, vertex), upward));
        }
        indices[at] = copyOf[vertex];
      }
    }
    return islandOf(first, flat);
  });
  islands.sort((a, b) => b.height - a.height);

  let [low, high] = [0, size / islands.reduce((most, { width }) => Math.max(most, width), 1e-9)];
  for (let round = 0; round < HALVINGS; round++) {
    const middle = (low + high) / 2;
    if (pack(islands, middle, size, gutter)) low = middle;
    else high = middle;
  }
  const corners = low > 0 && pack(islands, low, size, gutter);
  if (!corners)
    throw new WorldError(
      "limit-exceeded",
      `mesh has ${islands.length} islands, which do not fit ${size} × ${size} texels. Raise options.size, or lower options.gutter.`,
    );
  const uvs = new Float32Array(2 * sources.length);
  islands.forEach(({ first, places }, island) =>
    places.forEach((place, at) => (uvs[2 * first + at] = (corners[island][at % 2] + place * low) / size)),
  );
  return {
    ...given,
    positions: gather(positions, 3, sources),
    normals: gather(normals, 3, sources),
    ...(colors && { colors: gather(colors, 4, sources) }),
    uvs,
    indices,
  };
}
