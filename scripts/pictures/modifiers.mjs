import { booleanMesh } from "../../src/generators/booleans/boolean-mesh.ts";
import { modifyMesh } from "../../src/generators/modifiers/modify-mesh.ts";
import { ground, shapes } from "../../tests/support/solids.js";
import { writeContactSheet } from "./contact-sheet.mjs";
import { renderMesh } from "./render.mjs";

const xyz = (x, y, z) => ({ x, y, z });
const ZERO = xyz(0, 0, 0);
const checks = Uint8Array.from({ length: 16 }, (_, at) => (at % 4 === 3 || at < 4 || at >= 12 ? 255 : 170));
const paint = (mesh, color = "#d9a55b") => ({
  ...mesh,
  materials: { default: { color }, cap: { color: "#6fa0c8" } },
});
const fine = (mesh) => modifyMesh(paint(mesh), [{ op: "subdivide", maxEdge: 0.06 }]);
const bar = fine(shapes.box({ width: 0.4, depth: 0.4, height: 1.6 }));
const cube = fine(shapes.box());
const ball = paint(shapes.sphere({ segments: 48 }));
const checked = (mesh) => ({
  ...mesh,
  materials: { default: { color: "#d9a55b", size: 2, albedo: checks } },
});
const hill = paint(
  modifyMesh(ground({ subdivisions: 40 }), [
    { op: "noise", amplitude: 0.3, wavelength: 0.8, direction: xyz(0, 1, 0) },
  ]),
  "#7c9a5a",
);
const helix = Array.from({ length: 17 }, (_, at) => xyz(Math.cos(0.7 * at), 0.16 * at, Math.sin(0.7 * at)));
const taper = [-1, 1].flatMap((z) =>
  [0, 1].flatMap((y) => [-1, 1].map((x) => xyz(-0.3 * x * y + 0.2 * y, 0, -0.3 * z * y))),
);
const plank = { ...fine(shapes.box({ width: 1.8, height: 0.08, depth: 0.4 })), groups: undefined };
const rounded = modifyMesh(cube, [{ op: "spherify", radius: 0.6 }]);

const cells = [
  ["twist", bar, { op: "twist" }],
  ["bend", bar, { op: "bend", angle: 1 }],
  ["angularBend", bar, { op: "angularBend" }],
  ["bezier", bar, { op: "bezier", offsets: [ZERO, xyz(0.9, 0, 0), xyz(-0.9, 0, 0), ZERO] }],
  [
    "followSpline",
    paint(shapes.cylinder({ subdivisions: 160 })),
    { op: "followSpline", spline: { points: helix }, scale: 0.7, endScale: 0.1 },
  ],
  ["lattice", cube, { op: "lattice", offsets: taper }],
  ["push, with a mask", bar, { op: "push", axis: "y", distance: 0.4, mask: { radius: 0.7 } }],
  ["spherify", cube, { op: "spherify", radius: 0.65, weight: 0.7 }],
  ["morph", cube, { op: "morph", other: rounded, weight: -0.8 }],
  ["noise", ball, { op: "noise", amplitude: 0.2, octaves: 3 }],
  [
    "sound",
    paint(shapes.cylinder({ height: 1.6, diameter: 0.6, subdivisions: 80, tessellation: 40 })),
    { op: "sound", frequency: 2.5 },
  ],
  [
    "effectors",
    ball,
    {
      op: "effectors",
      spheres: [-1, 1].map((x) => ({
        center: xyz(0.3 * x, 0.4, 0),
        direction: xyz(x, 2, 0),
        radius: 0.35,
        weight: 0.4,
      })),
    },
  ],
  [
    "fit",
    plank,
    { op: "fit", other: hill, bothWays: true, keepThickness: true, gap: 0.04 },
    {
      op: "append",
      other: {
        ...hill,
        groups: [{ name: "hill", start: 0, count: hill.indices.length }],
        materials: { hill: hill.materials.default },
      },
    },
  ],
  ["smooth", cube, { op: "smooth", iterations: 40, strength: 0.8 }],
  ["cut", paint(shapes.torus({ tessellation: 40 })), { op: "cut", normal: xyz(0, 1, -0.25) }],
  ["projectUvs, box", checked(rounded), { op: "projectUvs", size: 0.4 }],
  ["projectUvs, spherical", checked(ball), { op: "projectUvs", projection: "spherical", size: 0.125 }],
].map(([label, mesh, ...modifiers]) => ({
  label,
  ...renderMesh(modifyMesh(mesh, modifiers), { size: 180, pitch: label === "fit" ? 0.85 : 0.4 }),
}));

const cutter = paint(shapes.sphere({ segments: 24, diameter: 1.1, at: [-0.35, 0.35, -0.35] }), "#6fa0c8");
for (const operation of ["union", "difference", "intersection"])
  cells.push({
    label: operation,
    ...renderMesh(await booleanMesh(paint(shapes.box()), cutter, operation), {
      size: 180,
      yaw: operation === "intersection" ? 2.3 : 0.6,
    }),
  });

await writeContactSheet("docs/modifiers.jpg", cells, 5);
