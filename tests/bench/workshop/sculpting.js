/** The sculpting tools on spheres of two sizes, and paint on textures of two sizes. Each figure is the least of several, in milliseconds of processor time. */
import { VertexData } from "@babylonjs/core";
import { Deformer } from "../../../src/core.ts";
import {
  DrawnStroke,
  Jelly,
  MeshPainter,
  SlidingContact,
  unwrapMesh,
  VertexSelection,
} from "../../../src/meshes.ts";

const at = (x, y, z) => ({ x, y, z });

function best(rounds, action) {
  let least = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = process.cpuUsage();
    action(round);
    const { user, system } = process.cpuUsage(start);
    least = Math.min(least, (user + system) / 1000);
  }
  return Number(least.toFixed(2));
}

function measureSize(segments, size, points) {
  const sphere = VertexData.CreateSphere({ diameter: 2, segments });
  const deformer = new Deformer(sphere);
  const [contact, selection] = [new SlidingContact(deformer), new VertexSelection(deformer)];
  const slide = { normal: at(0, 0, -1), velocity: at(1, 0, 0), radius: 0.2 };
  selection.select({ center: at(0, 0, 1), radius: 0.3 }, { softness: 0.3 });
  const grab = selection.grab();
  const painter = new MeshPainter(sphere, { size });
  const stroke = new DrawnStroke({ shape: "box" });
  const draw = (step) => stroke.add(at(0.1 * step, Math.sin(step / 9), 0));
  for (let step = 0; step < points; step++) draw(step);
  const { positions, indices, normals } = deformer.mesh;
  const row = {
    vertices: positions.length / 3,
    "slide of 0.2 m": best(30, (step) => contact.slide({ ...slide, point: at(step / 60, 0, -1) }, 1 / 60)),
    "grab of 0.6 m": best(30, (step) => grab.moveTo(at(0, step / 300, 1))),
  };
  new Jelly(deformer, { damping: 0 }).impulse({ point: at(0, 1, 0), velocity: at(2, 0, 0), radius: 3 });
  return {
    ...row,
    "jelly, all vertices": best(100, () => deformer.update(1 / 60)),
    "Babylon's ComputeNormals alone": best(10, () => VertexData.ComputeNormals(positions, indices, normals)),
    unwrap: best(3, () => unwrapMesh(sphere, { size })),
    texture: size,
    "new painter": best(3, () => new MeshPainter(sphere, { size })),
    "dab of 0.1 m": best(30, (step) =>
      painter.paint({ center: at(Math.cos(step), 0, Math.sin(step)), radius: 0.1 }),
    ),
    "stroke's points": points,
    "add and build": best(30, (step) => draw(points + step) && stroke.build()),
  };
}

export async function measure() {
  const [small, large] = [measureSize(68, 1024, 1000), measureSize(222, 3240, 10_000)];
  return Object.fromEntries(
    Object.keys(small).map((key) => [key, { small: small[key], "ten times": large[key] }]),
  );
}
