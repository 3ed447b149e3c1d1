/** Caves and rocks that the definition places. Each is applied over those before it. */
import Flatbush from "flatbush";
import * as v from "valibot";
import { growBox, type Area, type Box, type Vec3 } from "../../base/geometry.js";
import { mixHash, streamKey } from "../../base/hash.js";
import { Noise3 } from "../../base/noise3.js";
import { cosine, sine } from "../../base/portable.js";
import {
  elevation,
  fields,
  kinds,
  listOf,
  name,
  numberIn,
  vector,
  volumeCoordinate,
} from "../../base/schema.js";
import { Capsule, RoundedBox, type Rotation, type Solid } from "../../base/solids.js";
import { cavesSchema, layOutCaves, type Caves, type CaveSystem } from "./layout.js";
import { capsulesOf, dripstonesOf, ellipsoidsOf, wallsOf } from "./solids.js";
import { fractalEntries } from "../../terrain/fractal.js";
import { materialIndex, type ResolvedMaterial } from "../../terrain/materials.js";
import type { LaidWorks } from "../roads/laid.js";
import { tunnelsOf } from "../roads/tunnels.js";
import type { Mass, Volumes } from "../../terrain/volumes.js";
import { Ellipsoid, unionOf } from "./shapes.js";

const MAX_VOLUMES = 4096;
const MAX_TUNNEL_POINTS = 1024;
const MAX_SIZE = 1024;
const ARCH_SEGMENTS = 12;

const point = vector(volumeCoordinate(), elevation());
const radius = numberIn(1 / 16, MAX_SIZE / 2);
const placement = {
  /** Its middle. */
  center: point,
  /** Its full width, height and depth. */
  size: vector(numberIn(1 / 8, MAX_SIZE)),
  /** Turns it about the vertical, as a mesh's `rotation.y` does. */
  yaw: v.optional(numberIn(-100, 100), 0),
};
/** Moves the walls in and out. Default: by a tenth of the volume's thickness. */
const noise = v.optional(
  fields({
    ...fractalEntries(3),
    /** The most that the first octave moves them. */
    amplitude: numberIn(0, 64),
  }),
);
/** What it is made of. Default: the material named "rock", or else the first. */
const material = v.optional(name());

const volumeSchema = kinds("op", [
  fields({
    /** A round passage. */
    op: v.literal("tunnel"),
    /** Along its axis. */
    points: listOf(point, 2, MAX_TUNNEL_POINTS),
    /** Of the passage. */
    radius,
    noise,
  }),
  fields({
    /** A hollow ellipsoid. */
    op: v.literal("chamber"),
    ...placement,
    noise,
  }),
  fields({
    /** A solid box with rounded edges. */
    op: v.literal("rock"),
    ...placement,
    /** 0 leaves its edges sharp; 1 rounds them as far as its least side allows. */
    rounding: v.optional(numberIn(0, 1), 0.6),
    material,
    noise,
  }),
  fields({
    /** A solid half ellipse that thickens toward its feet. */
    op: v.literal("arch"),
    /** One foot. */
    from: point,
    /** The other foot. */
    to: point,
    /** Of the middle of its span, above the line between its feet. */
    height: numberIn(0, MAX_SIZE),
    /** Half its thickness at the top. */
    radius,
    material,
    noise,
  }),
  cavesSchema,
]);

/** One entry of a definition's `volumes`. */
export type VolumeDefinition = v.InferInput<typeof volumeSchema>;
/** A volume with its defaults filled in. */
export type ResolvedVolume = v.InferOutput<typeof volumeSchema>;

type SingleVolume = Exclude<ResolvedVolume, Caves>;

export const volumesSchema = listOf(volumeSchema, 0, MAX_VOLUMES);

interface Part {
  readonly solid: Solid;
  /** Of all that it changes, noise included. */
  readonly reach: Box;
  readonly owner: Omit<Mass, "solid">;
}

function yawed(yaw: number): Rotation {
  return { x: 0, y: sine(yaw / 2), z: 0, w: cosine(yaw / 2) };
}

function thicknessOf(volume: SingleVolume): number {
  return "size" in volume ? Math.min(volume.size.x, volume.size.y, volume.size.z) : 2 * volume.radius;
}

function solidsOf(volume: SingleVolume): Solid[] {
  switch (volume.op) {
    case "tunnel":
      return volume.points.slice(1).map((to, index) => new Capsule(volume.points[index], to, volume.radius));
    case "chamber":
      return [new Ellipsoid(volume.center, volume.size, yawed(volume.yaw))];
    case "rock": {
      const rounding = (volume.rounding * thicknessOf(volume)) / 2;
      return [new RoundedBox(volume.center, volume.size, yawed(volume.yaw), rounding)];
    }
    case "arch": {
      const { from, to, height } = volume;
      const pointAt = (step: number): Vec3 => {
        const angle = (Math.PI * step) / ARCH_SEGMENTS;
        const along = (axis: keyof Vec3): number =>
          from[axis] + ((to[axis] - from[axis]) * (1 - cosine(angle))) / 2;
        return { x: along("x"), y: along("y") + height * sine(angle), z: along("z") };
      };
      // It thickens toward its feet.
      const radiusAt = (step: number): number =>
        volume.radius * (1.6 - 0.6 * sine((Math.PI * (step + 0.5)) / ARCH_SEGMENTS));
      return Array.from(
        { length: ARCH_SEGMENTS },
        (_, step) => new Capsule(pointAt(step), pointAt(step + 1), radiusAt(step)),
      );
    }
  }
}

/** An ellipsoid's distance is squeezed along its longer axes, so its noise reaches further there. */
function stretchOf({ x, y, z }: Vec3): number {
  return Math.max(x, y, z) / Math.min(x, y, z);
}

interface VolumeRecipe {
  readonly seed: number;
  readonly materials: readonly ResolvedMaterial[];
  readonly volumes: readonly ResolvedVolume[];
  readonly works?: LaidWorks;
}

export class PlacedVolumes implements Volumes {
  ceiling = -Infinity;
  readonly caves: CaveSystem[] = [];
  readonly #parts: Part[] = [];
  readonly #index: Flatbush | undefined;

  /** `heightAt` gives the generated ground. */
  constructor({ seed, materials, volumes, works }: VolumeRecipe, heightAt: (x: number, z: number) => number) {
    const rock = (materials.find(({ name }) => name === "rock") ?? materials[0]).name;
    for (const [index, volume] of volumes.entries()) {
      const name = ("material" in volume && volume.material) || rock;
      const material = materialIndex(materials, name, `volumes[${index}].material`, "invalid-definition");
      if (volume.op === "caves") {
        const key = streamKey(seed, `caves/${volume.name ?? `${volume.entrance.x}/${volume.entrance.z}`}`);
        this.#addCaves(volume, layOutCaves(volume, key, heightAt), material, key);
        continue;
      }
      const thickness = Math.min(thicknessOf(volume), 64);
      const shape = volume.noise ?? { wavelength: thickness * 0.8, amplitude: thickness * 0.1, octaves: 3 };
      const owner = {
        roughness: new Noise3(shape, streamKey(seed, `volume/${volume.op}`)),
        material: volume.op === "rock" || volume.op === "arch" ? material : undefined,
      };
      for (const solid of solidsOf(volume))
        this.#add(solid, owner, volume.op === "chamber" ? stretchOf(volume.size) : 1);
    }
    if (works) this.#addTunnels(works);
    if (this.#parts.length === 0) return;
    this.#index = new Flatbush(this.#parts.length);
    for (const { min, max } of this.#parts.map(({ reach }) => reach))
      this.#index.add(min.x, min.z, max.x, max.z);
    this.#index.finish();
  }

  get isEmpty(): boolean {
    return !this.#index;
  }

  spanIn(area: Area): { minY: number; maxY: number } {
    let minY = Infinity;
    let maxY = -Infinity;
    for (const { reach } of this.#partsIn(area)) {
      minY = Math.min(minY, reach.min.y);
      maxY = Math.max(maxY, reach.max.y);
    }
    return { minY, maxY };
  }

  massesIn(area: Area): Mass[] {
    const partsByOwner = new Map<Part["owner"], Solid[]>();
    for (const { solid, reach, owner } of this.#partsIn(area)) {
      const part = { bounds: reach, distance: solid.distance.bind(solid) };
      partsByOwner.set(owner, [...(partsByOwner.get(owner) ?? []), part]);
    }
    return [...partsByOwner].map(([owner, parts]) => ({ ...owner, solid: unionOf(parts) }));
  }

  #add(solid: Solid, owner: Part["owner"], stretch = 1): void {
    const reach = growBox(solid.bounds, Math.min((owner.roughness?.reach ?? 0) * stretch, MAX_SIZE));
    this.#parts.push({ solid, reach, owner });
    if (owner.material !== undefined) this.ceiling = Math.max(this.ceiling, reach.max.y);
  }

  #addCaves(caves: Caves, system: CaveSystem, material: number, key: number): void {
    const hollow = { roughness: wallsOf(caves, system, mixHash(key, -2)), material: undefined };
    const stone = { material };
    this.caves.push(system);
    for (const solid of capsulesOf(system)) this.#add(solid, hollow);
    ellipsoidsOf(system).forEach((solid, index) =>
      this.#add(solid, hollow, stretchOf(system.chambers[index].size)),
    );
    for (const solid of dripstonesOf(caves, system, hollow.roughness, mixHash(key, -3)))
      this.#add(solid, stone);
  }

  /** They come last, so that no rock blocks a road and no cave takes its floor. */
  #addTunnels({ roads, cellSize }: LaidWorks): void {
    const tunnels = roads.map((road) => ({ material: road.material ?? 0, ...tunnelsOf(road, cellSize) }));
    for (const { material, slabs } of tunnels) {
      const paving = { material };
      for (const solid of slabs) this.#add(solid, paving);
    }
    const hollow = { material: undefined };
    for (const solid of tunnels.flatMap(({ bores }) => bores)) this.#add(solid, hollow);
  }

  #partsIn({ minX, minZ, maxX, maxZ }: Area): Part[] {
    const found = this.#index?.search(minX, minZ, maxX, maxZ) ?? [];
    return found.sort((a, b) => a - b).map((index) => this.#parts[index]);
  }
}
