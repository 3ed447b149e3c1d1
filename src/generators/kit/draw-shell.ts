/** Gives a shell its normals, and texture coordinates that keep every length. */
import { cross, dot, lengthOf, type Vec3 } from "../../base/geometry.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { add, between, ORIGIN, toward, unit, UP, vector } from "../vector.js";
import { areaOf, type Face, type Patch, type Shell } from "./shell.js";

/** The cosine of 50°: a cylinder of eight sides is round, and one of six is a prism. */
const CREASE = 0.643;

/** A face's plane laid onto the texture: `anchor` lies at `u` and `v`, which grow along `right` and `up`. */
interface Chart {
  readonly anchor: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly u: number;
  readonly v: number;
}

interface Facet extends Face {
  readonly normal: Vec3;
  /** Its area as seen from the side. */
  readonly bulk: number;
  chart?: Chart;
}

/** One place, with the facets of one patch that meet there. */
interface Joint {
  readonly facets: Facet[];
}

function mapPoint({ anchor, right, up, u, v }: Chart, point: Vec3): [u: number, v: number] {
  const offset = add(point, anchor, -1);
  return [u + dot(offset, right), v + dot(offset, up)];
}

/** The texture stands upright on it. On a floor its top points along z. */
function uprightChart({ normal }: Facet, anchor: Vec3, [u, v] = [0, 0]): Chart {
  const right = Math.abs(normal.y) > 1 - 1e-9 ? vector(1, 0, 0) : unit(cross(normal, UP));
  return { anchor, right, up: cross(right, normal), u, v };
}

/** The neighbour's chart, folded over their common edge. */
function foldedChart(facet: Facet, neighbour: Facet, chart: Chart, [start, end]: Vec3[]): Chart {
  const along = toward(start, end);
  const [before, after] = [cross(neighbour.normal, along), cross(facet.normal, along)];
  const fold = (way: Vec3): Vec3 => add(add(ORIGIN, along, dot(way, along)), after, dot(way, before));
  const [u, v] = mapPoint(chart, start);
  return { anchor: start, right: fold(chart.right), up: fold(chart.up), u, v };
}

/**
 * A sphere cannot lie flat in one piece, so a patch is unfolded in upright strips, as a globe is into gores. Each strip stands upright,
 * and touches the strip before it where that is widest. Cylinders and arches come out without a cut.
 */
function unfold(facets: readonly Facet[], patch: Patch, jointAt: (point: Vec3) => Joint, origin: Vec3): void {
  const starts: { facet: Facet; chart?: Chart }[] = facets.map((facet) => ({ facet }));
  const byBulk = (a: { facet: Facet }, b: { facet: Facet }): number => a.facet.bulk - b.facet.bulk;
  starts.sort(byBulk);
  for (let start = starts.pop(); start; start = starts.pop()) {
    if (start.facet.chart) continue;
    start.facet.chart = start.chart ?? uprightChart(start.facet, origin);
    const strip = [start.facet];
    const beside: typeof starts = [];
    for (const facet of strip) {
      const chart = facet.chart as Chart;
      for (const triangle of facet.triangles) {
        triangle.forEach((from, corner) => {
          const to = triangle[(corner + 1) % 3];
          const others = jointAt(to).facets;
          const next = jointAt(from).facets.find((one) => !one.chart && others.includes(one));
          if (!next) return;
          if (patch.isTwisted || from.y === to.y) {
            next.chart = foldedChart(next, facet, chart, [from, to]);
            strip.push(next);
          } else {
            const middle = between(from, to, 0.5);
            beside.push({ facet: next, chart: uprightChart(next, middle, mapPoint(chart, middle)) });
          }
        });
      }
    }
    starts.push(...beside.sort(byBulk));
  }
}

/** Finds the joint at a point of these facets. */
function jointsOf(facets: readonly Facet[]): (point: Vec3) => Joint {
  const byPlace = new Map<string, Joint>();
  const byPoint = new Map<Vec3, Joint>();
  for (const facet of facets) {
    for (const point of facet.triangles.flat()) {
      let joint = byPoint.get(point);
      if (!joint) {
        const key = `${point.x} ${point.y} ${point.z}`;
        joint = byPlace.get(key) ?? { facets: [] };
        byPlace.set(key, joint);
        byPoint.set(point, joint);
      }
      if (joint.facets.at(-1) !== facet) joint.facets.push(facet);
    }
  }
  return (point) => byPoint.get(point) as Joint;
}

/** On flat faces, the texture's grid passes through `origin`. */
export function drawShell(mesh: GeometryBuilder, shell: Shell, origin: Vec3, repeats: number): void {
  const byPatch = new Map<Patch | undefined, Facet[]>();
  for (const { triangles, patch } of shell) {
    const area = areaOf(triangles);
    const length = lengthOf(area.x, area.y, area.z);
    const normal = vector(area.x / length, area.y / length, area.z / length);
    if (!byPatch.has(patch)) byPatch.set(patch, []);
    byPatch.get(patch)?.push({ triangles, normal, bulk: lengthOf(area.x, 0, area.z) });
  }
  for (const [patch, facets] of byPatch) {
    const jointAt = patch && facets.length > 1 ? jointsOf(facets) : undefined;
    if (patch && jointAt) unfold(facets, patch, jointAt, origin);
    for (const facet of facets) {
      const { normal, chart = uprightChart(facet, origin) } = facet;
      const vertices = new Map<Vec3, number>();
      const vertexAt = (point: Vec3): number => {
        const known = vertices.get(point);
        if (known !== undefined) return known;
        let smooth = jointAt ? ORIGIN : normal;
        for (const other of jointAt?.(point).facets ?? [])
          if (dot(other.normal, normal) > CREASE) smooth = add(smooth, other.normal);
        const [u, v] = mapPoint(chart, point);
        vertices.set(point, mesh.vertexCount);
        return mesh.vertex(point, smooth, repeats * u, repeats * v);
      };
      for (const [a, b, c] of facet.triangles) mesh.triangle(vertexAt(a), vertexAt(b), vertexAt(c));
    }
  }
}
