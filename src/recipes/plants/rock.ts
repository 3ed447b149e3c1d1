import { BOULDER_CELLS, createBoulder, gridLine, type Boulder } from "./boulder.js";
import { MeshBuilder, type Recipe, type Specimen } from "./builder.js";
import { REGIONS } from "./regions.js";
import { add, at, between, clamp, lerp, unit, vector } from "./vector.js";

function* buildRock(
  { color, accent, shape }: Specimen,
  boulder: Boulder,
  cells: readonly number[],
  swell: number,
) {
  const mesh = new MeshBuilder();
  for (let face = 0; face < 6; face++) {
    // On the four walls the picture's rows are level, so its beds run round the rock.
    const [axis, across, along] = at(
      [
        [0, 2, 1],
        [1, 0, 2],
        [2, 0, 1],
      ] as const,
      face % 3,
    );
    const [columns, rows] = [at(cells, across), at(cells, along)];
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const place: [number, number, number] = [0, 0, 0];
        place[axis] = face < 3 ? 1 : -1;
        place[across] = gridLine(column, columns);
        place[along] = gridLine(row, rows);
        const direction = unit(vector(...place));
        const { point, facing } = boulder(direction);
        const patch = Math.sin(4 * point.x + shape.seed) * Math.sin(5 * point.z + 3 * point.y);
        const moss = clamp(0.7 * patch + 0.45 * facing.y - 0.1) * 0.7 + clamp(0.4 - 1.6 * point.y, 0, 0.4);
        const shading = {
          normal: add(facing, direction, 0.2),
          color: between(color, accent, clamp(moss)),
          light:
            lerp(0.62, 1.05, clamp(2 * point.y + 0.1)) * (1 + 0.12 * Math.sin(9 * facing.x + 7 * facing.z)),
          leaf: 0,
        };
        const last = mesh.vertex(
          add(point, direction, swell),
          shading,
          REGIONS.stone,
          column / columns,
          row / rows,
        );
        if (row && column) mesh.quad(last - columns - 2, last - columns - 1, last, last - 1);
      }
      yield;
    }
  }
  return mesh;
}

export const rock: Recipe = function* (specimen) {
  const boulder = createBoulder(specimen.shape.seed);
  // Few triangles cut the corners, so the coarse mesh is swollen to the same bulk.
  return [
    yield* buildRock(specimen, boulder, BOULDER_CELLS, 0),
    yield* buildRock(specimen, boulder, [3, 2, 2], 0.04),
  ];
};
