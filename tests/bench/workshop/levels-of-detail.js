/** Simplifying, merging and slicing, beside Babylon's own tools and meshoptimizer's bare call. */
import {
  CreateTorusKnotVertexData,
  Matrix,
  Mesh,
  NullEngine,
  QuadraticErrorSimplification,
  Scene,
} from "@babylonjs/core";
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { mergeMeshes, simplifyMesh, sliceMesh } from "../../../dist/meshes.js";

async function best(work, runs = 4) {
  let least = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    least = Math.min(least, performance.now() - start);
  }
  return Number(least.toFixed(1));
}

export async function measure() {
  const engine = new NullEngine();
  const scene = new Scene(engine);
  await MeshoptSimplifier.ready;
  const table = {};
  for (const triangles of [20_000, 200_000]) {
    const data = CreateTorusKnotVertexData({ radialSegments: triangles / 100, tubularSegments: 50 });
    const mesh = { ...data, indices: new Uint32Array(data.indices) };
    for (const kind of ["positions", "normals", "uvs"]) mesh[kind] = new Float32Array(data[kind]);
    const create = (x = 0) => {
      const made = new Mesh("knot", scene);
      data.applyToMesh(made);
      made.position.x = x;
      return made;
    };
    const places = [0, 1, 2, 3].map((step) => 5 * step);
    const sources = places.map((x) => ({ mesh, matrix: Matrix.Translation(x, 0, 0) }));
    const theirs = places.map(create);
    const decimate = () =>
      new Promise((resolve) =>
        new QuadraticErrorSimplification(theirs[0]).simplify({ quality: 0.1, distance: 1 }, resolve),
      );
    const rows = {
      "simplifyMesh to 10%": await best(() => simplifyMesh(mesh, { ratio: 0.1 })),
      "meshoptimizer, positions only": await best(() =>
        MeshoptSimplifier.simplify(mesh.indices, mesh.positions, 3, 0.3 * triangles, 1),
      ),
      "Babylon's simplifier": await best(decimate, 1),
      "mergeMeshes of 4, without welding": await best(() => mergeMeshes(sources, { weld: false })),
      "Babylon's MergeMeshes of 4": await best(() => Mesh.MergeMeshes(theirs, false, true).dispose()),
      "mergeMeshes of 4": await best(() => mergeMeshes(sources)),
      "mergeMeshes of 4, blended": await best(() => mergeMeshes(sources, { blend: {} }), 2),
      "sliceMesh into 4 × 4": await best(() => sliceMesh(mesh, { x: [-1, 0, 1], z: [-0.5, 0, 0.5] })),
    };
    for (const [name, ms] of Object.entries(rows)) (table[name] ??= {})[`ms at ${triangles} triangles`] = ms;
  }
  engine.dispose();
  return table;
}
