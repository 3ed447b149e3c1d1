/** Broadleaf trees and bushes: clusters of leaves in uneven boughs, and limbs that grow out to reach them. */
import { cross, distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import {
  add,
  anyDirection,
  clamp,
  GOLDEN_ANGLE,
  lerp,
  ORIGIN,
  swing,
  toward,
  unit,
  UP,
  vector,
} from "../vector.js";
import { MeshBuilder, varyColor, type Recipe, type Specimen } from "./builder.js";
import { addCard, type Foliage } from "./cards.js";
import { colonise } from "./colonise.js";
import { REGIONS, type Region } from "./regions.js";
import { addWood } from "./wood.js";

interface Crown {
  readonly centre: Vec3;
  /** Its half width, and its half height. */
  readonly spread: number;
  readonly rise: number;
}

interface Cluster {
  readonly centre: Vec3;
  readonly radius: number;
  /** Away from the crown and from the bough. */
  readonly outward: Vec3;
  readonly color: Vec3;
}

/** Falls off toward the middle of the crown and toward its underside. */
function lightIn({ centre, spread, rise }: Crown, { x, y, z }: Vec3): number {
  const height = (y - centre.y) / rise;
  const depth = Math.sqrt((x * x + z * z) / (spread * spread) + height * height);
  return clamp(0.22 + 0.86 * depth + 0.14 * height, 0.4, 1.15);
}

/** Shades a cluster as a ball that is part of a greater one. */
function foliageOf(crown: Crown, { centre, radius, outward, color }: Cluster, region: Region): Foliage {
  const lean = add(outward, UP, 0.55);
  return {
    region,
    shade(point) {
      const offset = add(point, centre, -1);
      const light = lightIn(crown, point) * (1 + (0.2 * dot(offset, lean)) / radius);
      return { normal: add(lean, offset, 0.55 / radius), color, light, leaf: 1 };
    },
  };
}

/** A square card whose two triangles lie in different planes, so that it is never seen as one long line. */
function addTwistedCard(mesh: MeshBuilder, foliage: Foliage, root: Vec3, tip: Vec3, across: Vec3) {
  const side = add(ORIGIN, across, distanceBetween(root, tip) / 2);
  const face = cross(side, toward(root, tip));
  addCard(mesh, foliage, root, tip, add(side, face, -0.3), add(side, face, 0.3));
}

/** Sprays that fan out from the twig's end, with their faces more or less to the sky. */
function addSprays(mesh: MeshBuilder, { random }: Specimen, crown: Crown, cluster: Cluster, count: number) {
  const { centre, radius, outward } = cluster;
  const turn = random(0, 7);
  for (let index = 0; index < count; index++) {
    const fan = swing(outward, Math.acos(1 - (1.6 * (index + 0.5)) / count), turn + index * GOLDEN_ANGLE);
    const heading = unit(vector(fan.x, 0.8 * fan.y - 0.2, fan.z));
    const face = add(add(anyDirection(random), UP, 0.6), outward, 0.6);
    const length = radius * random(0.85, 1.1);
    const color = varyColor(cluster.color, random, 0.12);
    const foliage = foliageOf(crown, { centre, radius, outward, color }, REGIONS.leafSpray);
    const root = add(centre, add(fan, anyDirection(random)), radius * random(0.05, 0.28));
    addTwistedCard(mesh, foliage, root, add(root, heading, length), unit(cross(heading, face)));
  }
}

/** Pictures of the whole cluster, at right angles to each other. The fewer there are, the larger each must be. */
function addClumps(
  mesh: MeshBuilder,
  { random }: Specimen,
  crown: Crown,
  cluster: Cluster,
  count: 1 | 2 | 3,
) {
  const foliage = foliageOf(crown, cluster, REGIONS.leafClump);
  const half = cluster.radius * (count === 1 ? 1.5 : count === 2 ? 1.13 : 1.08);
  const centre = add(cluster.centre, cluster.outward, (count === 1 ? 0 : 0.12) * cluster.radius);
  let face = unit(add(anyDirection(random), cluster.outward, 0.6));
  let along = unit(cross(face, anyDirection(random)));
  for (let index = 0; index < count; index++) {
    const side = cross(face, along);
    addTwistedCard(mesh, foliage, add(centre, along, -half), add(centre, along, half), side);
    [face, along] = [along, side];
  }
}

/** A point on the crown's skin. Indices from 0 to `count` spiral down from its top to the height `lowest`. */
function onCrown({ spread, rise }: Crown, index: number, count: number, lowest: number, turn: number): Vec3 {
  const { x, y, z } = swing(UP, Math.acos(lerp(1, lowest, index / (count - 1))), turn + index * GOLDEN_ANGLE);
  // A crown is fuller than a ball below its middle.
  const width = spread * (y < 0 ? 1 - 0.4 * y : 1);
  return vector(x * width, y * rise, z * width);
}

const BOUGHS = 14;
const CLUSTERS_PER_BOUGH = 6;

export const broadleaf: Recipe = function* (specimen) {
  const { random, girth, upright } = specimen;
  const bole = Math.max(random(0.15, 0.22), upright);
  const rise = (1 - bole) * 0.56;
  const crown = { centre: vector(0, 1 - rise, 0), spread: random(0.31, 0.39), rise };
  const clusters: Cluster[] = [];
  for (let index = 0; index < BOUGHS; index++) {
    const reach = onCrown(crown, index, BOUGHS, -0.78, random(-0.4, 0.4));
    const bough = add(
      add(crown.centre, reach, index ? random(0.58, 0.88) : 0.72),
      anyDirection(random),
      0.03,
    );
    const color = varyColor(specimen.color, random, 0.13);
    const size = random(0.085, 0.13);
    for (let member = 0; member < CLUSTERS_PER_BOUGH; member++) {
      const offset = swing(UP, random(0.5, 2.2), member * GOLDEN_ANGLE + index);
      const centre = add(bough, vector(offset.x, 0.75 * offset.y, offset.z), size * random(0.6, 1.15));
      const outward = unit(add(toward(crown.centre, centre), offset, 0.5));
      clusters.push({ centre, radius: random(0.062, 0.086), outward, color: varyColor(color, random, 0.07) });
    }
    yield;
  }

  const targets = clusters.map(({ centre }) => centre);
  const wood = {
    limbs: yield* colonise(targets, { bole, step: 0.042, girth }, random),
    bark: REGIONS.furrowedBark,
    lightAt: (point: Vec3) => lerp(0.6, 1, clamp(distanceBetween(point, crown.centre) / rise)),
  };
  const [near, middle, far] = [new MeshBuilder(), new MeshBuilder(), new MeshBuilder()];
  for (const cluster of clusters) {
    addSprays(near, specimen, crown, cluster, 12);
    addClumps(middle, specimen, crown, cluster, 3);
    addClumps(far, specimen, crown, cluster, 1);
    yield;
  }
  yield* addWood(near, specimen, wood, { triangles: 1480, sides: 12, tolerance: 0.006 });
  yield* addWood(middle, specimen, wood, { triangles: 390, sides: 6, tolerance: 0.016 });
  yield* addWood(far, specimen, wood, { triangles: 52, sides: 4, tolerance: 0.05 });
  return [near, middle, far];
};

const BUSH_CLUSTERS = 15;

export const bush: Recipe = function* (specimen) {
  const { random } = specimen;
  const crown = { centre: vector(0, 0.25, 0), spread: random(0.72, 0.9), rise: 0.72 };
  const [near, far] = [new MeshBuilder(), new MeshBuilder()];
  const targets: Vec3[] = [];
  for (let index = 0; index < BUSH_CLUSTERS; index++) {
    const reach = onCrown(crown, index, BUSH_CLUSTERS, -0.15, random(-0.4, 0.4));
    const centre = add(crown.centre, reach, random(0.42, 0.72));
    const color = varyColor(specimen.color, random, 0.13);
    const cluster = { centre, radius: random(0.3, 0.4), outward: unit(reach), color };
    // With fewer sprays than a tree's cluster has, each must be larger.
    addSprays(near, specimen, crown, { ...cluster, radius: 1.15 * cluster.radius }, 8);
    addClumps(far, specimen, crown, cluster, 2);
    targets.push(centre);
    yield;
  }
  const girth = 0.025;
  const limbs = yield* colonise(targets, { bole: 0.04, step: 0.14, girth }, random);
  const wood = { limbs, bark: REGIONS.scalyBark, lightAt: () => 0.6 };
  yield* addWood(near, { ...specimen, girth }, wood, { triangles: 60, sides: 3, tolerance: 0.08 });
  return [near, far];
};
