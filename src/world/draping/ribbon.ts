import { columnAt, floorPieces, heightOn, type Facet } from "../../ground/facets.js";
import type { Ground } from "../../ground/ground.js";
import { checkCoordinate, checkNumber, checkOptions } from "../../base/arguments.js";
import { clip, hasArea } from "../../base/convex.js";
import { between, cross, toUnit, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { boundsOf, turnOf, type Vec2 } from "../../base/polygon.js";
import { groundOf, type World } from "../world.js";
import { checkBelowY, checkEffort, courseOf, rungsOf, type DrapePath } from "./course.js";
import { DrapedMesh } from "./draped-mesh.js";
import { DRAPE_KEYS, type DrapeOptions } from "./line.js";

/** The options of `drapeRibbon`. */
export interface DrapeRibbonOptions extends DrapeOptions {
  /** On the map. Default: a spline's own widths, and 1 for a list. */
  width?: number;
}

/** Vertices are one where they agree to this many parts of a metre. */
const WELD_STEPS = 1e6;

interface Corner extends Vec2 {
  readonly u: number;
  readonly v: number;
}

function* cellsUnder(triangle: readonly Vec2[], size: number): Generator<[x: number, z: number]> {
  const { minZ, maxZ } = boundsOf(triangle);
  for (let z = Math.floor(minZ / size); z * size < maxZ; z++) {
    const beyond = clip(triangle, (place) => place.z - z * size);
    const { minX, maxX } = boundsOf(clip(beyond, (place) => (z + 1) * size - place.z));
    for (let x = Math.floor(minX / size); x * size < maxX; x++) yield [x, z];
  }
}

/** The ground is shaded smoothly, and a ribbon with its triangles' own normals would look creased on it. */
function shadingOf(ground: Ground, x: number, z: number): (place: Vec2) => Vec3 {
  const { cellSize } = ground;
  const heightAt = (dx: number, dz: number): number => ground.cornersOf(x + dx, z + dz).h00;
  const falls = [0, 1, 2, 3].map((corner) => {
    const [dx, dz] = [corner & 1, corner >> 1];
    return { x: heightAt(dx - 1, dz) - heightAt(dx + 1, dz), z: heightAt(dx, dz - 1) - heightAt(dx, dz + 1) };
  });
  return (place) => {
    const [u, v] = [place.x / cellSize, place.z / cellSize];
    const blend = (axis: "x" | "z"): number =>
      (falls[0][axis] * (1 - u) + falls[1][axis] * u) * (1 - v) +
      (falls[2][axis] * (1 - u) + falls[3][axis] * u) * v;
    return toUnit({ x: blend("x"), y: 2 * cellSize, z: blend("z") });
  };
}

function normalOf([a, b, c]: Facet): Vec3 {
  return toUnit(cross(between(a, c), between(a, b)));
}

interface Draping {
  readonly ground: Ground;
  readonly mesh: DrapedMesh;
  readonly belowY: number;
  readonly lift: number;
  readonly welded: Map<string, number>;
}

function drapeTriangle({ ground, mesh, belowY, lift, welded }: Draping, given: readonly Corner[]): void {
  if (!hasArea(given)) return;
  // On the inside of a turn that is tighter than the ribbon is wide, its edge runs backward.
  const triangle = turnOf(given[0], given[1], given[2]) > 0 ? given : [...given].reverse();
  const { cellSize } = ground;
  const { origin } = mesh;
  for (const [x, z] of cellsUnder(triangle, cellSize)) {
    const [a, b, c] = triangle.map((corner) => ({
      ...corner,
      x: corner.x - x * cellSize,
      z: corner.z - z * cellSize,
    }));
    const turn = turnOf(a, b, c);
    const column = columnAt(ground, x, z);
    const shading = shadingOf(ground, x, z);
    for (const { facet, corners } of floorPieces(column, [a, b, c], belowY)) {
      const isOnGrid = column.floors.indexOf(facet) < column.onGrid;
      const vertices = corners.map((place) => {
        const position = {
          x: x * cellSize - origin.x + place.x,
          y: heightOn(facet, place) - origin.y + lift,
          z: z * cellSize - origin.z + place.z,
        };
        const [toB, toC] = [turnOf(c, a, place) / turn, turnOf(a, b, place) / turn];
        const u = a.u + toB * (b.u - a.u) + toC * (c.u - a.u);
        const v = a.v + toB * (b.v - a.v) + toC * (c.v - a.v);
        const key = [position.x, position.y, position.z].map((part) => Math.round(part * WELD_STEPS)).join();
        const vertex = welded.get(key) ?? mesh.addVertex(position, u, v);
        welded.set(key, vertex);
        mesh.addNormal(vertex, isOnGrid ? shading(place) : normalOf(facet));
        return vertex;
      });
      for (let at = 2; at < vertices.length; at++)
        mesh.addTriangle(vertices[0], vertices[at - 1], vertices[at]);
    }
  }
}

/**
 * A band along a path, cut so that each of its triangles lies in one of the ground's. `u` runs from 0 on the left to 1 on the
 * right, and `v` counts metres along the path on the map.
 */
export function drapeRibbon(world: World, path: DrapePath, options: DrapeRibbonOptions = {}): MeshGeometry {
  const ground = groundOf(world);
  const { width, lift = 0, closed } = checkOptions(options, { ...DRAPE_KEYS, width: true });
  if (width !== undefined) checkNumber("options.width", width, 1e-3, 1e4);
  checkCoordinate("options.lift", lift);
  const belowY = checkBelowY(options.belowY);
  const course = courseOf("path", path, closed);
  const widest = width ?? course.stations.reduce((most, station) => Math.max(most, station.width), 0);
  checkEffort("path", course, widest, ground.cellSize);

  const [start] = course.stations;
  const mesh = new DrapedMesh(course, ground.heightAt(start.x, start.z, belowY));
  const rungs = rungsOf(course, width).map(({ left, right, distance: v }) => [
    { ...left, u: 0, v },
    { ...right, u: 1, v },
  ]);
  rungs.slice(1).forEach(([farLeft, farRight], index) => {
    const [left, right] = rungs[index];
    const draping = { ground, mesh, belowY, lift, welded: new Map<string, number>() };
    drapeTriangle(draping, [left, right, farLeft]);
    drapeTriangle(draping, [right, farRight, farLeft]);
  });
  return mesh.finish();
}
