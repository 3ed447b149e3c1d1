import { expect, test } from "vitest";
import { joinParts } from "../../src/generators/meshes/join-parts.ts";
import { MeshBuilder } from "../../src/generators/meshes/mesh-builder.ts";
import { readMesh } from "../../src/generators/meshes/read-mesh.ts";
import { modifyMesh } from "../../src/generators/modifiers/modify-mesh.ts";
import { createRandom } from "../../src/generators/vector.ts";

const random = createRandom(1, "joining");
const numbers = (length) => Float32Array.from({ length }, () => random(-1, 1));

test("joining all parts at once gives what the builder gives", () => {
  const origin = { x: 1e6, y: 2, z: 3 };
  const parts = [
    ["b", "a"],
    ["a", "default"],
    ["c", "b"],
    ["b", "d"],
  ].map((names, index) => ({
    mesh: readMesh({
      origin,
      positions: numbers(27),
      uvs: numbers(18),
      colors: index === 1 ? numbers(36) : null,
      groups: [
        { name: names[0], start: 0, count: index === 3 ? 9 : 3 },
        { name: names[1], start: index === 3 ? 9 : 3, count: index === 3 ? 0 : 6 },
      ],
    }),
    matrix: [index % 2 ? -1 : 1, 0, 0, 0, ...numbers(12)],
  }));
  const builder = new MeshBuilder(origin);
  for (const { mesh, matrix } of parts) builder.append(mesh, matrix);
  expect(joinParts(parts, origin)).toEqual(builder.build());
  const far = { ...parts[0], matrix: parts[0].matrix.map((value) => 1e12 * value) };
  expect(() => joinParts([far], origin)).toThrow(/positions\[0\]/);
});

test.each([
  ["readMesh", (mesh) => readMesh(mesh)],
  ["modifyMesh", (mesh) => modifyMesh(mesh, [])],
])("%s finds a bad number in any place of an array", (_, read) => {
  const count = 4101;
  const positions = numbers(3 * count + 1)
    .subarray(1)
    .fill(-1e15, 0, 3);
  const indices = Uint32Array.from({ length: count }, (_, at) => at);
  expect(read({ positions, indices }).positions).toBe(positions);
  for (const at of [0, 1, 2, 3, 4095, 4096, 4100]) {
    for (const bad of [NaN, -Infinity, 1.000001e15])
      expect(() => read({ positions: positions.slice().fill(bad, at, at + 1), indices })).toThrow(
        `positions[${at}]`,
      );
    for (const bad of [count, 2 ** 31, 2 ** 32 - 1])
      expect(() => read({ positions, indices: indices.slice().fill(bad, at, at + 1) })).toThrow(
        `indices[${at}]`,
      );
  }
  expect(() => read({ positions: [], indices: new Uint32Array(3) })).toThrow("indices[0]");
});
