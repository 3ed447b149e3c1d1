/** The sheets of the sculpting and spline guides. */
import { Deformer, extrudeRibbon, extrudeTube, SplinePath } from "../../src/core.ts";
import { generator } from "../../src/generators/extrusions/spline-mesh.generator.ts";
import {
  DrawnStroke,
  Jelly,
  MeshBuilder,
  MeshPainter,
  SlidingContact,
  unwrapMesh,
  VertexSelection,
} from "../../src/meshes.ts";
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.pure.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.pure.js";
import { writeContactSheet } from "./contact-sheet.mjs";
import { renderMesh } from "./render.mjs";

const at = (x, y, z, more) => ({ x, y, z, ...more });
const cell = (label, mesh, view) => ({ label, ...renderMesh(mesh, { size: 240, ...view }) });
const tinted = (mesh, color) => ({ ...mesh, materials: { default: { color } } });
const ball = () => new MeshBuilder().append(CreateSphereVertexData({ diameter: 2, segments: 48 })).build();
const plate = () => CreateBoxVertexData({ width: 4, height: 0.2, depth: 3 });
const times = (count, make) => Array.from({ length: count + 1 }, (_, step) => make(step / count));

function sculpted(shape, color, work) {
  const deformer = new Deformer(shape, { maxEdge: 0.05, maxDisplacement: 2 });
  work(deformer);
  return tinted(deformer.mesh, color);
}

function scrape(deformer) {
  const contact = new SlidingContact(deformer);
  const place = (t) => at(3 * t - 1.5, 0.1, 0.7 * Math.sin(6 * t));
  for (let step = 1; step <= 60; step++) {
    const [from, point] = [place((step - 1) / 60), place(step / 60)];
    const velocity = at(60 * (point.x - from.x), 0, 60 * (point.z - from.z));
    contact.slide({ point, normal: at(0, 1, 0), velocity, radius: 0.3, depth: 0.1 }, 1 / 60);
  }
}

function wobble(deformer) {
  new Jelly(deformer).impulse({ point: at(0, 0.8, 0), velocity: at(9, -3, -5), radius: 1.6 });
  deformer.update(0.1);
}

function shape(deformer) {
  const selection = new VertexSelection(deformer);
  selection.select({ center: at(0.9, 0, 0.3), radius: 0.3 }, { softness: 0.7 });
  selection.move(at(0, 0.8, 0));
  selection.select({ min: at(-1.6, -1, -1), max: at(-0.8, 1, 0) }, { softness: 0.15 });
  selection.move(at(0, 0.25, 0));
}

function painted(mesh, place) {
  const painter = new MeshPainter(mesh, { size: 512, color: "#e8e0d0" });
  for (const [offset, color] of [
    [-0.35, "#c8372d"],
    [0, "#2d62c8"],
    [0.35, "#e0a020"],
  ]) {
    painter.beginStroke();
    times(80, (t) => place(t, offset)).reduce((from, center) => {
      painter.paint({ from, center, radius: 0.11, hardness: 0.7, color });
      return center;
    });
  }
  return { ...mesh, materials: { default: { size: 512, albedo: painter.texels } } };
}

function onBall(t, offset) {
  const [turn, rise] = [2 * Math.PI * t, 0.35 + offset + 0.3 * Math.sin(6 * Math.PI * t)];
  return at(Math.cos(turn) * Math.cos(rise), Math.sin(rise), Math.sin(turn) * Math.cos(rise));
}

function onBox(t, offset) {
  const [x, y, z] = Object.values(onBall(t, offset));
  const most = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  return at(x / most, y / most, z / most);
}

function drawn(options, place) {
  const stroke = new DrawnStroke(options);
  for (const point of times(200, place)) stroke.add(point);
  return stroke.build();
}

const scribble = (t) => at(4 * t + 0.7 * Math.sin(19 * t), 0, 0.9 * Math.cos(19 * t));
const zigzag = (t) => at(4 * t, 0, 4 * Math.abs(((3 * t) % 1) - 0.5));
const knot = (t) =>
  at(Math.sin(6 * t) + 2 * Math.sin(12 * t), -Math.sin(18 * t), Math.cos(6 * t) - 2 * Math.cos(12 * t));
const box = painted(unwrapMesh(CreateBoxVertexData({ size: 2 }), { size: 512 }), onBox);
const unwrapped = painted(unwrapMesh(ball(), { size: 512 }), onBall);

await writeContactSheet(
  "docs/sculpting.jpg",
  [
    cell("Sliding contact", sculpted(plate(), "#8a9bb0", scrape), { pitch: 0.7 }),
    cell("Jelly, 0.1 s after a kick", sculpted(ball(), "#5fbf6a", wobble)),
    cell("A sphere and a box, moved", sculpted(plate(), "#c99a6b", shape)),
    cell("Paint across a seam", painted(ball(), onBall), { yaw: -1.4 }),
    cell("An unwrapped box", box),
    { label: "An unwrapped ball's texture", size: 512, texels: unwrapped.materials.default.albedo },
    cell("A level strip", drawn({ width: 0.25, level: true }, scribble), { pitch: 0.9 }),
    cell(
      "A level box, with sharp turns",
      drawn({ shape: "box", width: 0.25, depth: 0.5, level: true }, zigzag),
      { pitch: 0.8 },
    ),
    cell("A free prism", drawn({ shape: "prism", width: 0.5, minSpacing: 0.1, color: "#3c82c9" }, knot), {
      pitch: 0.9,
    }),
  ],
  3,
);

const arches = new SplinePath({
  kind: "quadratic",
  points: [0, 2, 4].flatMap((z) => [at(-2, 0, z), at(0, 5 - z / 2, z), at(2, 0, z)]),
  breaks: [3, 6],
  width: 0.7,
});
const horn = {
  points: [
    at(0, 0, 0, { scaleX: 2, scaleY: 0.5 }),
    at(2, 0.5, 0),
    at(4, 0, -1, { scaleX: 0.6, scaleY: 2, pitch: 0.6 }),
  ],
};
const slab = new MeshBuilder().append(extrudeRibbon(arches, { thickness: 0.25 })).build();
const colors = { top: "#5f9f4a", side: "#a08060", bottom: "#606878", cap: "#e0a020" };
const materials = Object.fromEntries(Object.entries(colors).map(([name, color]) => [name, { color }]));

await writeContactSheet(
  "docs/splines.jpg",
  [
    cell("spiral", generator.run({})),
    cell("spiral, as a ribbon", generator.run({ shape: "ribbon", endRadius: 0.5, radius: 3, width: 1 })),
    cell("circle, twisted", generator.run({ op: "circle", shape: "ribbon", twist: 2, width: 0.8 })),
    cell("arc, tapered", generator.run({ op: "arc", taper: 0.1, width: 1.2, angle: 4.5 })),
    cell("wave", generator.run({ op: "wave", upright: true, shape: "ribbon", width: 1.5 }), { yaw: 1 }),
    cell("line, a twisted ellipse", generator.run({ op: "line", aspect: 0.35, twist: 1.5, width: 1.6 }), {
      yaw: 1,
    }),
    cell("Scales and a pitch", tinted(extrudeTube(horn, { sides: 24 }), "#3c82c9"), { yaw: -0.6 }),
    cell("Quadratic, with breaks and groups", { ...slab, materials }),
  ],
  4,
);
