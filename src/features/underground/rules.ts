/** What lies under the surface: subsoil, strata, veins and bedrock. Each rule covers those before it. */
import * as v from "valibot";
import { MAX_HEIGHT } from "../../base/geometry.js";
import { streamKey } from "../../base/hash.js";
import { Noise3 } from "../../base/noise3.js";
import { elevation, fields, listOf, name, numberIn } from "../../base/schema.js";
import { disturbanceSchema } from "../../terrain/fractal.js";
import { PlainGeology, TOPSOIL, type ColumnTop, type Geology } from "../../terrain/geology.js";
import { materialMasksSchema } from "../../terrain/mask-schema.js";
import { materialIndex } from "../../terrain/materials.js";
import type { Terrain } from "../../terrain/terrain.js";
import { MaskField } from "./mask-field.js";

const MAX_RULES = 32;
const length = numberIn(1 / 64, MAX_HEIGHT);

const ruleSchema = fields({
  /** The name of the material that lies there. */
  material: name(),
  /** It starts this far under the generated surface. */
  depth: v.optional(numberIn(0, 2 * MAX_HEIGHT), 0),
  /** It lies under this height only. */
  below: v.optional(elevation()),
  /** It lies only under ground where these masks give over one half. They are judged on the generated surface. */
  where: v.optional(materialMasksSchema),
  /** Level bands: one from each multiple of `period` upward. */
  strata: v.optional(
    fields({
      /** From the bottom of one band to that of the next. */
      period: length,
      /** Of each band. */
      thickness: length,
    }),
  ),
  /** Winding seams, about `wavelength` apart. */
  veins: v.optional(
    fields({
      /** About how far apart they lie. */
      wavelength: length,
      /** Roughly that of each seam. */
      thickness: length,
    }),
  ),
  /** Noise, in metres, that bends `below` and the strata. */
  jitter: v.optional(disturbanceSchema),
});

/** One entry of a definition's `underground`. */
export type UndergroundRule = v.InferInput<typeof ruleSchema>;
/** An underground rule with its defaults filled in. */
export type ResolvedRule = v.InferOutput<typeof ruleSchema>;

export const undergroundSchema = listOf(ruleSchema, 0, MAX_RULES);

class Rule {
  readonly material: number;
  readonly depth: number;
  /** None of it is higher. */
  readonly ceiling: number;
  readonly #below: number;
  readonly #strata: ResolvedRule["strata"];
  readonly #where: MaskField | undefined;
  readonly #jitter: Noise3 | undefined;
  /** A vein runs where two noises are both near zero. */
  readonly #veins: readonly Noise3[] | undefined;

  constructor(rule: ResolvedRule, material: number, terrain: Terrain) {
    const { veins, jitter, where, below = Infinity } = rule;
    const { seed } = terrain.recipe;
    const key = (part: string): number => streamKey(seed, `underground/${rule.material}/${part}`);
    this.material = material;
    this.depth = rule.depth;
    this.#below = below;
    this.#strata = rule.strata;
    this.#where = where && new MaskField(where, terrain, `underground/${rule.material}`);
    this.#jitter = jitter && new Noise3(jitter, key("jitter"));
    this.#veins =
      veins &&
      ["a", "b"].map(
        (part) =>
          new Noise3(
            { wavelength: veins.wavelength, amplitude: (2 * veins.wavelength) / veins.thickness, octaves: 1 },
            key(`veins/${part}`),
          ),
      );
    this.ceiling = below + (this.#jitter?.reach ?? 0);
  }

  holds(x: number, y: number, z: number): boolean {
    return this.#hasShapeAt(x, y, z) && (this.#where?.at(x, z) ?? 1) > 0.5;
  }

  #hasShapeAt(x: number, y: number, z: number): boolean {
    if (y >= this.ceiling) return false;
    const level = y + (this.#jitter?.at(x, y, z) ?? 0);
    if (level >= this.#below) return false;
    const strata = this.#strata;
    if (strata && level - Math.floor(level / strata.period) * strata.period >= strata.thickness) return false;
    if (!this.#veins) return true;
    const across = this.#veins[0].at(x, y, z);
    if (Math.abs(across) >= 1) return false;
    const up = this.#veins[1].at(x, y, z);
    return across * across + up * up < 1;
  }
}

export class RuledGeology implements Geology {
  readonly looseMaterial: number;
  readonly unbreakableCeiling: number;
  readonly #rules: readonly Rule[];
  /** The first plain layer, which raised ground is made of under its topsoil. */
  readonly #subsoil: Rule | undefined;
  readonly #surface: Geology;

  constructor(terrain: Terrain) {
    const { recipe } = terrain;
    const { materials, underground } = recipe;
    const rules = underground.map((rule, index) => {
      const path = `underground[${index}].material`;
      return new Rule(rule, materialIndex(materials, rule.material, path, "invalid-definition"), terrain);
    });
    const isHard = ({ material }: Rule): boolean => materials[material].unbreakable;
    this.#subsoil = rules.find((rule, index) => {
      const { below, strata, veins, where } = underground[index];
      return !isHard(rule) && (below ?? strata ?? veins ?? where) === undefined;
    });
    this.looseMaterial = this.#subsoil?.material ?? 0;
    this.#surface = new PlainGeology(recipe);
    this.unbreakableCeiling = Math.max(
      this.#surface.unbreakableCeiling,
      ...rules.filter(isHard).map(({ ceiling }) => ceiling),
    );
    this.#rules = rules.reverse();
  }

  materialAt(x: number, y: number, z: number, top: ColumnTop): number {
    const painted = this.#surface.materialAt(x, y, z, top);
    if (painted !== TOPSOIL) return painted;
    const { height, generated } = top;
    for (const rule of this.#rules) {
      if (generated - y > rule.depth && rule.holds(x, y, z)) return rule.material;
    }
    return this.#subsoil && height - y > this.#subsoil.depth ? this.#subsoil.material : TOPSOIL;
  }
}
