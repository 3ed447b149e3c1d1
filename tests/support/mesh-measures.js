/** Plain measures of triangle meshes, and a tree as a modelling tool would export it. */
import { createRandom } from "../../src/generators/vector.ts";

export const minus = (a, b) => a.map((part, axis) => part - b[axis]);
export const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
export const partsAt = (list, size, vertex) => Array.from(list.slice(size * vertex, size * vertex + size));

/** In world space. */
export function pointsOf({ positions, origin: { x, y, z } = { x: 0, y: 0, z: 0 } }) {
  return Array.from({ length: positions.length / 3 }, (_, at) =>
    minus(partsAt(positions, 3, at), [-x, -y, -z]),
  );
}

/** `face` points to the front, and is twice as long as the area. */
export function facesOf(mesh, { start = 0, count = mesh.indices.length } = {}) {
  const points = pointsOf(mesh);
  return Array.from({ length: count / 3 }, (_, at) => {
    const vertices = partsAt(mesh.indices, 3, start / 3 + at);
    const [a, b, c] = vertices.map((vertex) => points[vertex]);
    return { vertices, corners: [a, b, c], face: cross(minus(c, a), minus(b, a)) };
  });
}

export const areaOf = (mesh, group) =>
  facesOf(mesh, group).reduce((sum, { face }) => sum + Math.hypot(...face) / 2, 0);

/** Negative for a mesh that is inside out. */
export const volumeOf = (mesh) =>
  facesOf(mesh).reduce((sum, { corners, face }) => sum + dot(corners[0], face) / 6, 0);

/** The edges that no triangle runs along the other way. */
export function openEdgesOf(...meshes) {
  const open = new Map();
  for (const { corners } of meshes.flatMap((mesh) => facesOf(mesh))) {
    const keys = corners.map((point) => point.map((part) => Math.round(part * 1e5) + 0).join());
    if (new Set(keys).size < 3) continue;
    keys.forEach((from, at) => {
      const to = keys[(at + 1) % 3];
      if (!open.delete(`${to} ${from}`)) open.set(`${from} ${to}`, [corners[at], corners[(at + 1) % 3]]);
    });
  }
  return [...open.values()];
}

/** 10 m tall, with tubes that are not joined and `count` square leaves. */
export function createTree(builder, count, side = 0.25) {
  const random = createRandom(3, "tree");
  const toVector = ([x, y, z]) => ({ x, y, z });
  const along = (from, way, length) => from.map((part, axis) => part + way[axis] * length);
  const unit = (way) => way.map((part) => part / Math.hypot(...way));
  const anyWay = () => unit([random(-1, 1), random(-1, 1), random(-1, 1)]);
  const tips = [];
  const limb = (from, way, length, radius, depth) => {
    const right = unit(cross(way, anyWay()));
    const ahead = cross(way, right);
    const first = builder.vertexCount;
    for (let ring = 0; ring <= 4; ring++) {
      for (let step = 0; step <= 8; step++) {
        const turn = (step * Math.PI) / 4;
        const out = along(along([0, 0, 0], right, Math.cos(turn)), ahead, Math.sin(turn));
        const point = along(along(from, way, (length * ring) / 4), out, radius * (1 - 0.1 * ring));
        const last = builder.vertex(toVector(point), toVector(out), step / 8, ring);
        if (last - first > 9 && step > 0) builder.quad(last - 10, last - 9, last, last - 1);
      }
    }
    const tip = along(from, way, length);
    if (depth > 1) tips.push(tip);
    for (let child = 0; depth < 3 && child < 4; child++)
      limb(tip, unit(along(way, anyWay(), 1.1)), 0.62 * length, 0.5 * radius, depth + 1);
  };
  builder.group("bark", { color: "#6b5844" });
  limb([0, 0, 0], [0, 1, 0], 4, 0.35, 0);
  builder.group("leaves", { color: "#5c8a34", isCutOut: true, isTwoSided: true });
  for (let leaf = 0; leaf < count; leaf++) {
    const center = along(tips[leaf % tips.length], anyWay(), random(0.1, 0.9));
    const normal = anyWay();
    const right = unit(cross(normal, anyWay()));
    const corners = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].map(([u, v]) => {
      const point = along(along(center, right, side * (u - 0.5)), cross(normal, right), side * (v - 0.5));
      return builder.vertex(toVector(point), toVector(normal), u, v);
    });
    builder.quad(...corners);
  }
  return builder.build();
}
