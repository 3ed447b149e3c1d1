/** A boulder's meshes, with moss where rain lies and at its foot. */
import { cross, dot, type Vec3 } from "../../base/geometry.js";
import { add, between, clamp, lerp, toward, unit, vector } from "../vector.js";
import { BOULDER_CELLS, createBoulder, gridLine, type Boulder } from "./boulder.js";
import { PlantBuilder, type Recipe, type Specimen } from "./builder.js";
import { REGIONS } from "./regions.js";

interface Corner {
  readonly point: Vec3;
  readonly outward: Vec3;
  readonly u: number;
  readonly v: number;
}

/** For each pair of the cube's faces, the axis through it and those of the picture, whose beds lie level on the walls. */
const FACES = [
  [0, 2, 1],
  [1, 0, 2],
  [2, 0, 1],
] as const;

/** Triangles on one cut share its plane, so flat shading shows the cuts, with chipped edges between them. */
function addFacet(mesh: PlantBuilder, { color, accent, shape }: Specimen, a: Corner, b: Corner, c: Corner) {
  const flat = unit(cross(toward(a.point, b.point), toward(a.point, c.point)));
  const corner = ({ point, outward, u, v }: Corner) => {
    const normal = unit(add(outward, flat, 2.5 * Math.sign(dot(flat, outward))));
    const patch = Math.sin(4 * point.x + shape.seed) * Math.sin(5 * point.z + 3 * point.y);
    const moss = 0.7 * clamp(0.7 * patch + 0.45 * normal.y - 0.1) + clamp(0.4 - 1.6 * point.y, 0, 0.3);
    const light = lerp(0.62, 1.05, clamp(2 * point.y + 0.1));
    return mesh.vertex(
      point,
      { normal, color: between(color, accent, moss), light, leaf: 0 },
      REGIONS.stone,
      u,
      v,
    );
  };
  mesh.triangle(corner(a), corner(b), corner(c));
}

function* buildRock(specimen: Specimen, boulder: Boulder, cells: readonly number[], swell: number) {
  const mesh = new PlantBuilder();
  for (let face = 0; face < 6; face++) {
    const [axis, across, along] = FACES[face % 3];
    const [columns, rows] = [cells[across], cells[along]];
    const corners: Corner[] = [];
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const place: [number, number, number] = [0, 0, 0];
        place[axis] = face < 3 ? 1 : -1;
        place[across] = gridLine(column, columns);
        place[along] = gridLine(row, rows);
        const outward = unit(vector(...place));
        corners.push({
          point: add(boulder(vector(...place)), outward, swell),
          outward,
          u: column / columns,
          v: row / rows,
        });
        if (row === 0 || column === 0) continue;
        const back = (steps: number) => corners[corners.length - 1 - steps];
        const [a, b, c, d] = [back(columns + 2), back(columns + 1), back(0), back(1)];
        // The cell is split along the diagonal that makes a ridge, not a dent.
        const normal = cross(toward(a.point, b.point), toward(a.point, c.point));
        const isRidge = dot(normal, toward(a.point, d.point)) * dot(normal, outward) < 0;
        addFacet(mesh, specimen, a, b, isRidge ? c : d);
        addFacet(mesh, specimen, c, d, isRidge ? a : b);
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
