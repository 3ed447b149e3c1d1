import type { Ground } from "../../ground/ground.js";
import { profileOf } from "../../ground/profile.js";
import { checkCoordinate, checkNumber, checkOptions, type KeysOf } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { along, between, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { gapBetween, turnOf } from "../../base/polygon.js";
import { groundOf, type World } from "../world.js";
import { checkEffort, courseOf, rightOf, rungsOf, type Course, type DrapePath } from "./course.js";
import { DrapedMesh } from "./draped-mesh.js";

/** The options of `extendToGround`. */
export interface ExtendToGroundOptions {
  /** For a slab. Its faces look outward, whichever way the outline runs. A closed spline needs no telling. */
  closed?: boolean;
  /** How far it goes on into the ground, or under a base that is buried already. Default 0.25. */
  sink?: number;
  /** The height of the base, in place of each point's `y`. */
  top?: number;
  /** Of a wall whose middle the line is. Default 0: one sheet, which has two sides unless it is closed. */
  thickness?: number;
}

const OPTION_KEYS: KeysOf<ExtendToGroundOptions> = { closed: true, sink: true, top: true, thickness: true };

/** Of the sharpest turn that is shaded as a curve: 20°. */
const SMOOTH_COSINE = 0.94;
const LEAST_SIZE = 1e-6;

/** The last of a ring's corners is its first. Its faces look to the right. */
function ringsOf(course: Course, thickness: number): (readonly Vec3[])[] {
  const { stations, closed } = course;
  if (thickness === 0 && !closed) return [[...stations, ...stations.slice(0, -1).reverse()]];
  const twiceArea = stations.slice(1).reduce((sum, to, at) => sum + turnOf(stations[0], stations[at], to), 0);
  if (thickness === 0) return [twiceArea > 0 ? stations : [...stations].reverse()];
  const rungs = rungsOf(course, thickness);
  const [rights, lefts] = [rungs.map(({ right }) => right), rungs.map(({ left }) => left).reverse()];
  return closed ? [rights, lefts] : [[...rights, ...lefts, rights[0]]];
}

function hangRing(ground: Ground, mesh: DrapedMesh, ring: readonly Vec3[], sink: number): void {
  const faces = ring.slice(1).flatMap((to, index) => {
    const from = ring[index];
    return gapBetween(from, to) < LEAST_SIZE ? [] : { from, to, facing: { ...rightOf(from, to), y: 0 } };
  });
  let distance = 0;
  faces.forEach(({ from, to, facing }, index) => {
    const [first, last] = [faces.length - 1, 1].map((step) => {
      const other = faces[(index + step) % faces.length].facing;
      return facing.x * other.x + facing.z * other.z > SMOOTH_COSINE ? along(other, facing, 1) : facing;
    });
    const length = gapBetween(from, to);
    const posts = profileOf(ground, from, to).map(({ share, height }) => {
      const base = along(from, between(from, to), share);
      const hang = (y: number): number => {
        const vertex = mesh.addVertex(between(mesh.origin, { ...base, y }), distance + share * length, y);
        mesh.addNormal(vertex, along(first, between(first, last), share));
        return vertex;
      };
      const depth = Math.max(base.y - height, 0) + sink;
      const top = hang(base.y);
      return { share, top, foot: depth > LEAST_SIZE ? hang(base.y - depth) : top };
    });
    posts.slice(1).forEach((next, at) => {
      const { share, top, foot } = posts[at];
      if (share === next.share) return;
      mesh.addTriangle(foot, next.foot, top);
      mesh.addTriangle(next.foot, next.top, top);
    });
    distance += length;
  });
}

/**
 * Upright faces from a wall's base line, or a slab's outline, down to the first floor under it. `u` counts metres along
 * them, and `v` is the height.
 */
export function extendToGround(
  world: World,
  outline: DrapePath,
  options: ExtendToGroundOptions = {},
): MeshGeometry {
  const ground = groundOf(world);
  const { closed, sink = 0.25, top, thickness = 0 } = checkOptions(options, OPTION_KEYS);
  checkNumber("options.sink", sink, 0, 1e4);
  checkNumber("options.thickness", thickness, 0, 1e4);
  if (top !== undefined) checkCoordinate("options.top", top);
  const given = courseOf("outline", outline, closed);
  const course = {
    ...given,
    stations: given.stations.map((station) => ({ ...station, y: top ?? station.y })),
  };
  if (course.stations.some(({ y }) => Number.isNaN(y)))
    throw new WorldError(
      "invalid-argument",
      "outline must have a y at each point, unless options.top is given.",
    );

  const rings = ringsOf(course, thickness);
  const length = rings.flat().reduce((sum, to, at, all) => sum + gapBetween(all[at - 1] ?? to, to), 0);
  checkEffort("outline", { ...course, length }, 0, ground.cellSize);
  const mesh = new DrapedMesh(course, course.stations[0].y);
  for (const ring of rings) hangRing(ground, mesh, ring, sink);
  return mesh.finish();
}
