/** Both the page and the worker import this. */
import { defineOperator } from "babylon-worldstream/worker";
import * as v from "valibot";

export const dunes = defineOperator({
  kind: "height",
  name: "dunes",
  version: 1,
  schema: v.strictObject({ spacing: v.number(), height: v.optional(v.number(), 6) }),
  // The tools' `sin` gives the same bits on every engine, which `Math.sin` does not.
  create({ spacing, height }, { noise, sin }) {
    const bend = noise({ wavelength: 3 * spacing, octaves: 2 });
    return {
      reach: height,
      detail: { width: spacing / 4, height },
      heightAt: (x, z, below) => below + height * (1 - Math.abs(sin(Math.PI * (x / spacing + bend(x, z))))),
    };
  },
});
