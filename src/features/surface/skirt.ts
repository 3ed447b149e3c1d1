/** The strip that hangs from a chunk's rim and closes the gap to a neighbour of another level. */
import { CHUNK_CELLS, CHUNK_SIDE, GRID_VERTICES, RIM_VERTICES, rimVertex } from "./chunk-layout.js";
import { sampleIndex, type ChunkSamples } from "./chunk-samples.js";

/** In cells. The hem leans out under the neighbour: an upright skirt covers nothing for a camera right over the border. */
const FLARE = 1 / 16;

/** Where a hem lies along one axis, under a place on the rim of a chunk with this side and cell. */
export function flare(along: number, size: number, cell: number): number {
  return along + cell * FLARE * (along === 0 ? -1 : along === size ? 1 : 0);
}

function sampleUnder(vertex: number): number {
  return sampleIndex(2 * (vertex % CHUNK_SIDE), 2 * Math.floor(vertex / CHUNK_SIDE));
}

/**
 * The most that a neighbour's edge lies below this chunk's. Neighbours differ by one level at most: a coarser one
 * skips every other vertex of the rim, and a finer one has its vertices under our texels. So this is exact.
 */
function deepestGap({ heights }: ChunkSamples): number {
  let gap = 0;
  for (let place = 0; place < RIM_VERTICES; place++) {
    const here = sampleUnder(rimVertex(place));
    const next = sampleUnder(rimVertex(place + 1));
    gap = Math.max(gap, (heights[here] + heights[next]) / 2 - heights[(here + next) / 2]);
    if (place % 2 === 1) {
      const previous = sampleUnder(rimVertex(place - 1));
      gap = Math.max(gap, heights[here] - (heights[previous] + heights[next]) / 2);
    }
  }
  return gap;
}

/** Writes the skirt's vertices after the grid's, and returns its depth. `slack` is how far a neighbour's heights may differ from ours. */
export function hangSkirt(
  samples: ChunkSamples,
  { positions, normals }: { positions: Float32Array; normals: Uint32Array },
  slack: number,
): number {
  // The extra cell covers the single pixels that rounding opens between any two meshes.
  const cell = 2 * samples.spacing;
  const depth = deepestGap(samples) + cell + slack;
  const size = CHUNK_CELLS * cell;
  for (let place = 0; place < RIM_VERTICES; place++) {
    const top = rimVertex(place);
    const hem = GRID_VERTICES + place;
    positions[hem * 3] = flare(positions[top * 3], size, cell);
    positions[hem * 3 + 1] = positions[top * 3 + 1] - depth;
    positions[hem * 3 + 2] = flare(positions[top * 3 + 2], size, cell);
    normals[hem] = normals[top];
  }
  return depth;
}
