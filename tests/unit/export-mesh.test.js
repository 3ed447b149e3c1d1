import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import "@babylonjs/loaders/OBJ/objFileLoader.js";
import { validateBytes } from "gltf-validator";
import * as three from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { OBJLoader } from "three/examples/jsm/loaders/OBJLoader.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { extractMesh, World } from "../../src/core.ts";
import { exportMesh } from "../../src/io/exports/mesh.ts";
import { expectRefusal } from "../support/refusal.js";
import { at, CAVERNOUS, LAYERED, ROUGH, seededRandom } from "../support/worlds.js";

/** It spans four chunks, and its edges cut through the tunnel. */
const area = { minX: -11, minZ: -12, maxX: 15.5, maxZ: 14 };
const world = await World.create(CAVERNOUS);
world.edit([
  { op: "dig", center: at(0, world.heightAt(0, -5), -5), radius: 3 },
  { op: "raise", center: at(10, 0, 2), radius: 2, amount: 1.5 },
]);

async function loadInThree(bytes, format) {
  const root =
    format === "obj"
      ? new OBJLoader().parse(new TextDecoder().decode(bytes))
      : (await new GLTFLoader().parseAsync(bytes.buffer, "")).scene;
  root.updateMatrixWorld(true);
  return root.children[0];
}

/** three's rays pass through back faces. */
function castInThree(mesh, { x, y, z }, direction) {
  const toward = new three.Vector3(-direction.x, direction.y, direction.z).normalize();
  return new three.Raycaster(new three.Vector3(-x, y, z), toward).intersectObject(mesh)[0];
}

describe.each(["glb", "obj"])("a mesh as %s", async (format) => {
  const exported = await exportMesh(world, { area, format });

  it("has the ground's own faces, toward the air, from above and inside a cave", async () => {
    const mesh = await loadInThree(exported.bytes, format);
    const random = seededRandom(4);
    let ceilings = 0;
    for (let ray = 0; ray < 120; ray++) {
      const [origin, direction] =
        ray % 2
          ? [at(6, -8, -7), at(random() - 0.5, random() - 0.5, random() - 0.5)]
          : [at(-10 + 25 * random(), 80, -11 + 24 * random()), at(0, -1, 0)];
      const [ours, theirs] = [world.raycast(origin, direction), castInThree(mesh, origin, direction)];
      expect(Math.abs(theirs.distance - ours.distance)).toBeLessThan(0.001);
      if (ours.normal.y < -0.5) ceilings++;
      const { x, y, z } = theirs.face.normal;
      expect(-x * ours.normal.x + y * ours.normal.y + z * ours.normal.z).toBeGreaterThan(0.99);
      expect(theirs.normal.dot(theirs.face.normal)).toBeGreaterThan(0.3);
    }
    expect(ceilings).toBeGreaterThan(5);
  });

  it.each([false, true])("lands on the world's ground in Babylon (right-handed: %s)", async (rightHanded) => {
    const engine = new NullEngine();
    onTestFinished(() => engine.dispose());
    const { bytes } = rightHanded ? await exportMesh(world, { area, format, rightHanded }) : exported;
    const source = format === "obj" ? `data:${new TextDecoder().decode(bytes)}` : bytes;
    const scene = Object.assign(new Scene(engine), { useRightHandedSystem: rightHanded });
    const { meshes } = await ImportMeshAsync(source, scene, { pluginExtension: `.${format}` });
    const mesh = meshes.find((one) => one.getTotalVertices() > 0);
    const positions = mesh.getVerticesData("position");
    let worst = 0;
    for (let start = 0; start < positions.length; start += 3) {
      const { x, y, z } = Vector3.TransformCoordinates(
        Vector3.FromArray(positions, start),
        mesh.computeWorldMatrix(),
      );
      if (x < -5 && z < -11) worst = Math.max(worst, Math.abs(y - world.heightAt(x, z)));
    }
    expect(worst).toBeLessThan(0.001);
    const { minimumWorld: min, maximumWorld: max } = mesh.getBoundingInfo().boundingBox;
    expect({ minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z }).toEqual(area);
    const [x, z] = [area.minX + 0.3, area.minZ + 0.3];
    const inThree = await loadInThree(bytes, format);
    const { face } = castInThree(inThree, at(rightHanded ? x : -x, 999, z), at(0, -1, 0));
    const normal = new three.Vector3().fromBufferAttribute(inThree.geometry.attributes.normal, face.a);
    expect(face.normal.y).toBeGreaterThan(0);
    expect(face.normal.dot(normal)).toBeGreaterThan(0.9);
  });

  it("has the colours of the grass and of the rock that a dig lays bare", async () => {
    const layered = await World.create(LAYERED);
    layered.edit({ op: "dig", center: at(2, 0, 0), radius: 5 });
    const { bytes } = await exportMesh(layered, { area: { minX: -6, minZ: -1, maxX: 6, maxZ: 1 }, format });
    const mesh = await loadInThree(bytes, format);
    const colorAt = (x) => {
      const { face } = castInThree(mesh, at(x, 9, 0.1), at(0, -1, 0));
      return new three.Color().fromBufferAttribute(mesh.geometry.attributes.color, face.a).getHexString();
    };
    expect([colorAt(-5.1), colorAt(2.1)]).toEqual(["00ff00", "0000ff"]);
  });
});

describe("a glb", () => {
  it("passes the Khronos validator", async () => {
    const { issues, info } = await validateBytes((await exportMesh(world, { area })).bytes);
    expect(issues.messages).toEqual([]);
    expect(info.totalTriangleCount).toBeGreaterThan(2 * 53 * 52);
  });

  it.each([0.5, 1])("is one skin at a spacing of %d, open only along the area's edges", async (spacing) => {
    const exported = await exportMesh(world, { area, spacing });
    const mesh = await loadInThree(exported.bytes, "glb");
    const { array: indices } = mesh.geometry.index;
    const next = (corner) => indices[corner - (corner % 3) + ((corner + 1) % 3)];
    const edges = new Set(Array.from(indices, (vertex, corner) => `${vertex} ${next(corner)}`));
    const isOnRim = (vertex) => {
      const { x, z } = mesh.localToWorld(mesh.getVertexPosition(vertex, new three.Vector3()));
      const { minX, minZ, maxX, maxZ } = exported.area;
      return -x === minX || -x === maxX || z === minZ || z === maxZ;
    };
    const open = indices.filter((vertex, corner) => !edges.has(`${next(corner)} ${vertex}`));
    expect(open.length).toBeGreaterThan(100);
    expect([...open].filter((vertex) => !isOnRim(vertex))).toEqual([]);
  });

  it("has two triangles for each plain cell and no skirts, and is exact far from the origin", async () => {
    const rough = await World.create(ROUGH);
    const far = { minX: 30_000_020.2, minZ: -40, maxX: 30_000_070, maxZ: -20 };
    const { bytes, ...counts } = await exportMesh(rough, { area: far });
    expect(counts).toEqual({
      area: { ...far, minX: 30_000_020 },
      vertices: 101 * 41,
      triangles: 2 * 100 * 40,
    });
    const { point } = castInThree(await loadInThree(bytes, "glb"), at(30_000_033.3, 99, -27.1), at(0, -1, 0));
    expect(point.y).toBeCloseTo(rough.heightAt(30_000_033.3, -27.1), 3);
  });

  it.each([
    [{ area: { minX: 0, minZ: 0, maxX: 1100, maxZ: 1100 } }, "limit-exceeded", "2200 × 2200 cells"],
    [{ area: { minX: 0, minZ: 0, maxX: 1e6, maxZ: 1 } }, "limit-exceeded", "2000000 × 2 cells"],
    [{ area, spacing: 3 }, "invalid-argument", "(0.5, 1, 2, 4,"],
  ])("is refused with %j", (options, code, message) =>
    expectRefusal(() => exportMesh(world, options), code, message),
  );
});

describe("a mesh as arrays", () => {
  it("has the ground's own faces in the world's axes, wound as Babylon's", async () => {
    const { origin, positions, normals, uvs, colors, indices } = await extractMesh(world, { area });
    expect(indices.length).toBe(3 * (await exportMesh(world, { area })).triangles);
    let ceilings = 0;
    for (let first = 0; first < indices.length; first += 3 * 37) {
      const [a, b, c] = [0, 1, 2].map((corner) => Vector3.FromArray(positions, 3 * indices[first + corner]));
      const facing = a.subtract(b).cross(c.subtract(b));
      if (facing.length() < 0.01) continue;
      const middle = a
        .add(b)
        .add(c)
        .scale(1 / 3)
        .addInPlaceFromFloats(origin.x, origin.y, origin.z);
      const hit = world.raycast(middle.add(facing.normalize().scale(0.01)), facing.negate());
      expect(hit.distance).toBeCloseTo(0.01, 3);
      if (facing.y < -0.5) ceilings++;
    }
    expect(ceilings).toBeGreaterThan(5);
    const count = positions.length / 3;
    expect([normals.length, uvs.length, colors.length]).toEqual([3 * count, 2 * count, 4 * count]);
    expect([...uvs.subarray(-2), colors.at(-1)]).toEqual([positions.at(-3), positions.at(-1), 1]);
  });

  it("refuses an area past its limit", async () => {
    const wide = { minX: 0, minZ: 0, maxX: 800, maxZ: 800 };
    await expectRefusal(() => extractMesh(world, { area: wide }), "limit-exceeded", "1536 × 1536");
  });
});
