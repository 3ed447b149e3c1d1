/** Where the lakes of endless ground lie, and how high each stands. */
import type { Workspace } from "../../kernels/workspace.js";
import { endsOf } from "../../base/choice.js";
import { growArea, HEIGHT_STEPS_PER_METRE, touches, type Area } from "../../base/geometry.js";
import { createSequence, mixHash } from "../../base/hash.js";
import { cosine, sine } from "../../base/portable.js";
import { WindowCache } from "../../base/window-cache.js";
import type { LayerContext } from "../../terrain/layer.js";
import { StampPlacer, type Stamp } from "../landforms/stamps/placing.js";
import type { StampsLayer } from "../landforms/stamps/schema.js";

/** In rim radii: how far to each side of the rim a bank is raised where the ground is too low. */
export const BANK = 0.2;
/** How far a rim stands above its lake, at least. */
export const FREEBOARD = 0.6;

/** The most by which two, three and five lobes change a rim's radius. */
const LOBES = [0.2, 0.1, 0.03];
const WIDEST = 1 + LOBES[0] + LOBES[1] + LOBES[2];
const RIM_PROBES = 32;
/** Along each side. */
const CACHED_CELLS = 64;

export interface Basin {
  readonly x: number;
  readonly z: number;
  /** Nothing of it lies further from its middle. */
  readonly radius: number;
  readonly depth: number;
  /** The ground at its middle, before the lake. */
  ground: number;
  /** The weights of the cosine and the sine of two, three and five times the bearing. */
  readonly lobes: readonly number[];
  level: number;
}

/** From its middle to its rim, along a unit vector. */
export function rimRadius({ radius, lobes }: Basin, cos: number, sin: number): number {
  const cos2 = cos * cos - sin * sin;
  const sin2 = 2 * cos * sin;
  const cos3 = cos2 * cos - sin2 * sin;
  const sin3 = sin2 * cos + cos2 * sin;
  const broad = lobes[0] * cos2 + lobes[1] * sin2 + lobes[2] * cos3 + lobes[3] * sin3;
  const fine = lobes[4] * (cos2 * cos3 - sin2 * sin3) + lobes[5] * (sin2 * cos3 + cos2 * sin3);
  return (radius * (1 + broad + fine)) / (WIDEST * (1 + BANK));
}

interface Cell {
  readonly x: number;
  readonly z: number;
  readonly basins: readonly Basin[];
}

export class Basins {
  readonly #spacing: number;
  readonly #widest: number;
  readonly #context: LayerContext;
  readonly #placer: StampPlacer;
  /** The areas of `rivers` layers, which have lakes of their own. */
  readonly #taken: readonly Area[];
  readonly #basins = new WeakMap<Stamp, Basin | undefined>();
  readonly #cells = new WindowCache<Cell>(CACHED_CELLS);

  /** Each of the `sites` becomes a lake, as deep as the stamp is high. */
  constructor(sites: StampsLayer, context: LayerContext) {
    this.#spacing = sites.spacing;
    this.#widest = Math.max(...sites.choices.map(({ radius }) => endsOf(radius)[1]));
    this.#context = context;
    // Most places that are tried come to nothing, and detail does not make a basin.
    const broad = { ...context, generateBelow: context.generateBroad };
    this.#placer = new StampPlacer(sites, broad, `lakes/${sites.name ?? ""}`);
    this.#taken = [...context.bakes.values()].flatMap(({ rivers, area }) => (rivers ? area : []));
  }

  /** Those that reach into a square of the spacing. `probe` is a workspace that nobody else is using. */
  inCell(x: number, z: number, probe: Workspace): readonly Basin[] {
    return (this.#cells.get(x, z) ?? this.#cells.add({ x, z, basins: this.#gather(x, z, probe) })).basins;
  }

  #gather(x: number, z: number, probe: Workspace): Basin[] {
    const side = this.#spacing;
    const cell = { minX: x * side, minZ: z * side, maxX: (x + 1) * side, maxZ: (z + 1) * side };
    const within = growArea(cell, this.#widest);
    const basins: Basin[] = [];
    for (let around = 0; around < 9; around++) {
      for (const site of this.#placer.outlinesOf(
        x - 1 + (around % 3),
        z - 1 + Math.floor(around / 3),
        probe,
        within,
      )) {
        const bounds = growArea({ minX: site.x, minZ: site.z, maxX: site.x, maxZ: site.z }, site.radius);
        if (!touches(bounds, cell) || this.#taken.some((area) => touches(bounds, area))) continue;
        if (!this.#basins.has(site)) this.#basins.set(site, this.#fill(site, probe));
        const basin = this.#basins.get(site);
        if (basin) basins.push(basin);
      }
    }
    return basins;
  }

  /** A lake stands a little under the lowest place on its rim. There is none where that would be in the sea. */
  #fill({ x, z, radius, height: depth }: Stamp, probe: Workspace): Basin | undefined {
    const next = createSequence(mixHash(Math.floor(x), Math.floor(z)));
    const lobes = LOBES.flatMap((most) => {
      const phase = 2 * Math.PI * next();
      return [most * cosine(phase), most * sine(phase)];
    });
    const basin: Basin = { x, z, radius, depth, ground: 0, lobes, level: 0 };
    for (let at = 0; at < RIM_PROBES; at++) {
      const [cos, sin] = [cosine((2 * Math.PI * at) / RIM_PROBES), sine((2 * Math.PI * at) / RIM_PROBES)];
      probe.xs[at] = x + cos * rimRadius(basin, cos, sin);
      probe.zs[at] = z + sin * rimRadius(basin, cos, sin);
    }
    probe.xs[RIM_PROBES] = x;
    probe.zs[RIM_PROBES] = z;
    probe.usePoints(RIM_PROBES + 1);
    this.#context.generateBelow(probe, probe.height);
    basin.ground = probe.height[RIM_PROBES];
    const lowest = Math.min(...probe.height.subarray(0, RIM_PROBES));
    basin.level = Math.floor((lowest - FREEBOARD) * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE;
    return basin.level > (this.#context.seaLevel ?? -Infinity) ? basin : undefined;
  }
}
