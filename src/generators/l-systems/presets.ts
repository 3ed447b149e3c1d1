/** The values of an L-system's keys where its options have none. */
import { UP } from "../vector.js";
import type { LSystemSettings } from "./schema.js";

type Sizes = "preset" | "height" | "radius" | "leafSize";

export type LSystem = {
  readonly [Key in Exclude<keyof LSystemSettings, Sizes>]-?: NonNullable<LSystemSettings[Key]>;
} & Pick<LSystemSettings, Sizes> & {
    /** The default radius and leaf size, as shares of its size. */
    readonly girth: number;
    readonly leafShare: number;
  };

const rule = (from: string, to: string, weight = 1) => ({ from, to, weight });

const PLAIN = {
  axiom: "F",
  rules: [],
  iterations: 4,
  angle: (25 * Math.PI) / 180,
  angleVariation: 0,
  step: 1,
  stepFalloff: 1,
  heading: UP,
  tropism: 0,
  tropismDirection: UP,
  girth: 0.015,
  radiusFalloff: 0.7,
  leafSymbols: "L",
  leafShare: 0.08,
  leaves: "sprays",
  color: "#526f2e",
  accent: "#666052",
  sides: 10,
} satisfies Omit<LSystem, "seed">;

const PRESETS: Record<NonNullable<LSystemSettings["preset"]>, Partial<LSystem>> = {
  tree: {
    axiom: "FFA",
    rules: [
      rule("A", '"F[&&FAL]/////[&&FAL]////^"FA', 3),
      rule("A", '"F[&&FAL]/////"F[&&FAL]//////[&FA]', 2),
      rule("A", '"F[&&FAL]///////^"FA'),
      rule("L", "[+L][-L]", 0.4),
      rule("L", "L"),
    ],
    iterations: 5,
    angle: 0.42,
    angleVariation: 0.14,
    stepFalloff: 0.92,
    height: 10,
    tropism: 0.04,
    girth: 0.026,
    radiusFalloff: 0.8,
    leafSymbols: "LA",
    leafShare: 0.145,
    sides: 12,
  },
  fern: {
    axiom: "[&&A]///////[&A]///////".repeat(4) + "[&A]",
    rules: [rule("A", 'FF"B'), rule("B", 'F[+++L][---L]F[+++L][---L]"B')],
    iterations: 11,
    angle: 0.33,
    angleVariation: 0.05,
    height: 0.6,
    tropism: -0.08,
    girth: 0.013,
    radiusFalloff: 0.9,
    leafSymbols: "LB",
    leafShare: 0.36,
    leaves: "fronds",
    color: "#5a762e",
    accent: "#5d6a30",
    sides: 3,
  },
  plant: {
    axiom: "A",
    rules: [
      rule("A", "F[&&L]/////[&FA]/////F[&&L]////[&FA]///^A", 2),
      rule("A", "F[&&L]/////[&&FA]//////F[&&L]A"),
    ],
    angle: 0.48,
    angleVariation: 0.16,
    stepFalloff: 0.85,
    height: 1.1,
    tropism: 0.08,
    girth: 0.011,
    leafSymbols: "LA",
    leafShare: 0.15,
    leaves: "single",
    color: "#4f7a30",
    accent: "#5f6a38",
    sides: 6,
  },
  weed: {
    axiom: "[&&&L]/////[&&&L]/////[&&&L]//[&A]/////[&A]/////[&&A]A",
    rules: [
      rule("A", "F[+FA]//F[&&L]//[-A]FA"),
      rule("A", "F[&&L]///[+FA]//FA"),
      rule("A", "F[-FA]////F[&&L]A"),
    ],
    angle: 0.45,
    angleVariation: 0.2,
    stepFalloff: 0.8,
    height: 0.7,
    tropism: 0.14,
    girth: 0.01,
    leafSymbols: "LA",
    leafShare: 0.1,
    leaves: "single",
    color: "#77853a",
    accent: "#74783f",
    sides: 4,
  },
};

export function resolveLSystem(settings: LSystemSettings): LSystem {
  const { rules, axiom, preset = rules || axiom !== undefined ? undefined : "tree" } = settings;
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return {
    ...PLAIN,
    ...(rules?.length && { axiom: rules[0].from }),
    ...(preset && PRESETS[preset]),
    ...(settings.step !== undefined && { height: undefined }),
    ...(Object.fromEntries(given) as Partial<LSystem>),
    seed: settings.seed,
  };
}
