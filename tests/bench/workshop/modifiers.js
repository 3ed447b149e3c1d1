/** Five fused modifiers, beside the same five as plain loops with one `ComputeNormals` at the end. */
import { CreateSphereVertexData, VertexData } from "@babylonjs/core";
import { Noise3 } from "../../../src/base/noise3.ts";
import { readMesh } from "../../../src/generators/meshes/read-mesh.ts";
import { modifyMesh } from "../../../src/generators/modifiers/modify-mesh.ts";
import { bestOf } from "../best-of.js";

const MODIFIERS = [
  { op: "twist", angle: 1.2 },
  { op: "bend", angle: 0.6 },
  { op: "push", distance: 0.1 },
  { op: "spherify", radius: 0.6, weight: 0.3 },
  { op: "noise", amplitude: 0.05 },
];

/** The package's own Perlin noise, as a game would call it. */
const NOISES = [1, 2, 3].map((key) => new Noise3({ wavelength: 0.5, amplitude: 0.05, octaves: 1 }, key));

const PLAIN_PASSES = [
  (p) => {
    for (let at = 0; at < p.length; at += 3) {
      const x = p[at];
      const z = p[at + 2];
      const sine = Math.sin(1.2 * p[at + 1]);
      const cosine = Math.cos(1.2 * p[at + 1]);
      p[at] = x * cosine + z * sine;
      p[at + 2] = z * cosine - x * sine;
    }
  },
  (p) => {
    for (let at = 0; at < p.length; at += 3) {
      const arm = 1 / 0.6 - p[at];
      const angle = 0.6 * p[at + 1];
      p[at] = 1 / 0.6 - arm * Math.cos(angle);
      p[at + 1] = arm * Math.sin(angle);
    }
  },
  (p) => {
    for (let at = 0; at < p.length; at += 3) {
      const factor = 1 + 0.1 / Math.sqrt(p[at] * p[at] + p[at + 1] * p[at + 1] + p[at + 2] * p[at + 2]);
      for (let part = at; part < at + 3; part++) p[part] *= factor;
    }
  },
  (p) => {
    for (let at = 0; at < p.length; at += 3) {
      const factor = 0.7 + 0.18 / Math.sqrt(p[at] * p[at] + p[at + 1] * p[at + 1] + p[at + 2] * p[at + 2]);
      for (let part = at; part < at + 3; part++) p[part] *= factor;
    }
  },
];

function addNoise(p, parts) {
  for (let at = 0; at < p.length; at += 3) {
    const x = p[at];
    const y = p[at + 1];
    const z = p[at + 2];
    for (let part = 0; part < parts; part++) p[at + part] += NOISES[part].at(x, y, z);
  }
}

function plainly({ positions, indices }, noiseParts) {
  const moved = positions.slice();
  for (const pass of PLAIN_PASSES) pass(moved);
  addNoise(moved, noiseParts);
  VertexData.ComputeNormals(moved, indices, new Float32Array(moved.length));
}

export async function measure() {
  const rows = {};
  const oneWay = [...MODIFIERS.slice(0, 4), { ...MODIFIERS[4], direction: { x: 1, y: 0, z: 0 } }];
  for (const [segments, rounds] of [
    [221, 25],
    [704, 5],
  ]) {
    const mesh = readMesh(CreateSphereVertexData({ segments }));
    for (const [name, modifiers, noiseParts] of [
      ["in all directions", MODIFIERS, 3],
      ["along x", oneWay, 1],
    ]) {
      const [fusedMs, plainMs] = await bestOf(
        rounds,
        () => modifyMesh(mesh, modifiers),
        () => plainly(mesh, noiseParts),
      );
      rows[`${mesh.positions.length / 3} vertices, noise ${name}`] = {
        fusedMs,
        plainMs,
        times: +(plainMs / fusedMs).toFixed(1),
      };
    }
  }
  return rows;
}
