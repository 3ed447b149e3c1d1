/** What an edit's result says of ground that has fallen. */
import type { Box, Vec3 } from "../../base/geometry.js";
import type { Ground } from "../../ground/ground.js";
import { materialOfSample } from "../../ground/materials.js";
import type { Run } from "./runs.js";
import { tilesOf } from "./tiles.js";

/** Ground that an edit has cut loose, and that has left the world. */
export interface LoosePiece {
  /** In cubic metres. Each solid sample counts as one cell. */
  readonly volume: number;
  /** The middle of that volume. For an arch it lies in the air. */
  readonly center: Vec3;
  /** Around it, to half a cell. */
  readonly bounds: Box;
  /** Cubic metres by material. The result's `removed` includes them. */
  readonly materials: Readonly<Record<string, number>>;
}

/** What a stream needs to show a piece. */
export interface PieceShape {
  readonly runs: readonly Run[];
  readonly sampleCount: number;
  /** The least and the greatest coordinates of its samples. */
  readonly samples: Box;
  /** The ground with the piece in it, and without it. */
  readonly cut: Ground;
  readonly left: Ground;
}

const shapes = /* @__PURE__ */ new WeakMap<LoosePiece, PieceShape>();

export function shapeOf(piece: LoosePiece): PieceShape {
  return shapes.get(piece) as PieceShape;
}

function materialsOf(ground: Ground, runs: readonly Run[]): Record<string, number> {
  const { cellSize, terrain } = ground;
  const counts = terrain.recipe.materials.map(() => 0);
  for (const tile of tilesOf(runs)) {
    const block = ground.blockOf(tile.range);
    for (const { x, z, foot, end } of tile.runs)
      for (let y = foot; y < end; y++) counts[materialOfSample(ground, block, x, y, z)]++;
  }
  return Object.fromEntries(
    terrain.recipe.materials.flatMap(({ name }, index) =>
      counts[index] > 0 ? [[name, counts[index] * cellSize * cellSize * cellSize]] : [],
    ),
  );
}

export function describePiece(runs: readonly Run[], cut: Ground, left: Ground): LoosePiece {
  const { cellSize } = cut;
  const sum = { x: 0, y: 0, z: 0 };
  const min = { x: Infinity, y: Infinity, z: Infinity };
  const max = { x: -Infinity, y: -Infinity, z: -Infinity };
  let sampleCount = 0;
  for (const { x, z, foot, end } of runs) {
    const length = end - foot;
    sampleCount += length;
    sum.x += length * x;
    sum.y += (length * (foot + end - 1)) / 2;
    sum.z += length * z;
    [min.x, min.y, min.z] = [Math.min(min.x, x), Math.min(min.y, foot), Math.min(min.z, z)];
    [max.x, max.y, max.z] = [Math.max(max.x, x), Math.max(max.y, end - 1), Math.max(max.z, z)];
  }
  const toMetres = ({ x, y, z }: Vec3, shift: number, scale = cellSize): Vec3 => ({
    x: (x + shift) * scale,
    y: (y + shift) * scale,
    z: (z + shift) * scale,
  });

  let materials: Record<string, number> | undefined;
  const piece = {
    volume: sampleCount * cellSize * cellSize * cellSize,
    center: toMetres(sum, 0, cellSize / sampleCount),
    bounds: { min: toMetres(min, -0.5), max: toMetres(max, 0.5) },
    get materials() {
      return (materials ??= materialsOf(cut, runs));
    },
  };
  shapes.set(piece, { runs, sampleCount, samples: { min, max }, cut, left });
  return piece;
}
