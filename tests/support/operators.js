/** A game's own operators, and a world that uses them. Tests and their workers each pass in their copy of the package. */
import * as v from "valibot";

export function createOperators({ defineOperator }) {
  const waves = (version, gain) =>
    defineOperator({
      kind: "height",
      name: "waves",
      version,
      schema: v.strictObject({
        size: v.optional(v.pipe(v.number(), v.minValue(1)), 40),
        rough: v.optional(v.number(), 0),
      }),
      create({ size, rough }, { noise, sin }) {
        const grain = noise({ wavelength: 9, octaves: 2 });
        return {
          reach: gain + rough,
          heightAt: (x, z, below) => below + gain * sin((x + 2 * z) / size) + rough * grain(x, z),
        };
      },
    });
  const slant = defineOperator({
    kind: "mask",
    name: "slant",
    version: 1,
    create: () => ({ measureAt: (x, z, height) => x - z + height }),
  });
  const prospect = defineOperator({
    kind: "point",
    name: "prospect",
    version: 1,
    schema: v.object({ drift: v.optional(v.number(), 0) }),
    create: ({ drift }) => ({
      reach: drift,
      attributes: { metal: ["tin", "gold"], level: "number" },
      visit(point) {
        point.keep = point.random() < 0.75;
        point.attributes.metal = point.x < 0 ? "tin" : "gold";
        point.attributes.level = point.height;
        point.scale = 2;
        point.x += drift;
      },
    }),
  });
  /** It is flat ground up to x = `from`. */
  const faulty = defineOperator({
    kind: "height",
    name: "faulty",
    version: 1,
    schema: v.object({ fault: v.string(), from: v.number() }),
    create: ({ fault, from }) => ({
      reach: 1,
      heightAt(x, _z, below) {
        if (x < from) return below;
        if (fault === "throw") throw new Error("boom");
        return Number(fault);
      },
    }),
  });
  return [waves(1, 3), waves(2, 5), slant, prospect, faulty];
}

export const waves = (params, more) => ({ op: "custom", operator: "waves", version: 1, params, ...more });
export const slant = (from, to) => ({ by: "custom", operator: "slant", version: 1, from, to });
export const prospect = (params) => ({ op: "custom", operator: "prospect", version: 1, params });

/** Its masks' edges cross the place that `fingerprint` looks at. */
export const CUSTOM = {
  seed: 5,
  terrain: [
    { op: "noise", wavelength: 120, amplitude: 15 },
    waves({ size: 11, rough: 1 }, { where: [slant(-2740, -2700)] }),
  ],
  materials: [{ name: "grass" }, { name: "sand", where: [slant(-2712, -2708)] }],
  scatter: [
    {
      name: "ore",
      nodes: [
        { op: "blueNoise", spacing: 5 },
        { op: "filter", where: [slant(-2730, -2690)] },
        prospect({ drift: 4 }),
        { op: "asset", asset: "rock" },
      ],
    },
  ],
};
