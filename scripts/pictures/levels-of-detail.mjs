/** Levels of detail of a knot and a tree, and the steps of blending and slicing. */
import { CreateGroundVertexData } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { CreateTorusKnotVertexData } from "@babylonjs/core/Meshes/Builders/torusKnotBuilder.js";
import { createLodChain, mergeMeshes, MeshBuilder, sliceMesh } from "../../src/meshes.ts";
import { createTree } from "../../tests/support/mesh-measures.js";
import { writeContactSheet } from "./contact-sheet.mjs";
import { renderMesh } from "./render.mjs";

const cell = (label, mesh, view) => ({ label, ...renderMesh(mesh, { size: 280, ...view }) });
const painted = (data, color) => ({
  ...data,
  colors: Array.from({ length: (4 * data.positions.length) / 3 }, (_, at) => color[at % 4] ?? 1),
});

const knot = painted(
  CreateTorusKnotVertexData({ radialSegments: 192, tubularSegments: 32 }),
  [0.7, 0.4, 0.15],
);
const cells = [];
for (const mesh of [knot, createTree(new MeshBuilder(), 6000, 0.16)]) {
  for (const { mesh: level } of (await createLodChain(mesh)).levels)
    cells.push(cell(`${level.indices.length / 3} triangles`, level, { pitch: 0.15 }));
}

const sources = [
  painted(CreateGroundVertexData({ width: 3, height: 3, subdivisions: 64 }), [0.2, 0.33, 0.08]),
  {
    ...painted(CreateSphereVertexData({ diameter: 1.6, segments: 40 }), [0.4, 0.37, 0.35]),
    origin: { x: 0, y: 0.25, z: 0 },
  },
];
cells.push(cell("merged", await mergeMeshes(sources)));
cells.push(cell("blended", await mergeMeshes(sources, { blend: { radius: 0.4 } })));
cells.push(cell("blended and pulled", await mergeMeshes(sources, { blend: { radius: 0.4, pull: 1 } })));
const slices = sliceMesh({ ...knot, materials: { default: { isTwoSided: true } } }, { x: [-1, 1], z: [0] });
const apart = slices.map(({ column, row, mesh }) => ({
  ...mesh,
  origin: { x: 0.7 * column, y: 0, z: 0.7 * row },
}));
cells.push(cell("sliced", await mergeMeshes(apart), { yaw: 0.25 }));
await writeContactSheet("docs/levels-of-detail.jpg", cells, 4);
