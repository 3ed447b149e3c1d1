import fc from "fast-check";
import { expect, it } from "vitest";
import { cosine, sine } from "../../src/base/portable.ts";
import { sinesOf } from "../../src/features/scatter/sines.ts";

it("gives many sines and cosines the bits that each has alone", () => {
  const agree = (angles) => {
    expect(sinesOf(angles, 0)).toEqual(angles.map(sine));
    expect(sinesOf(angles, Math.PI / 2)).toEqual(angles.map(cosine));
  };
  agree(Float64Array.of(0, -0, Math.PI, 1e6));
  fc.assert(fc.property(fc.float64Array({ min: -1e6, max: 1e6, noNaN: true }), agree));
});
