import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { carveWords, fillWord } from "../../src/ground/brick-words.ts";
import { CARVE, carveSample, FILL, fillSample, MATERIAL, ScratchBrick } from "../../src/ground/brick.ts";

const four = (value) => fc.array(value, { minLength: 4, maxLength: 4 });
const distances = four(
  fc.oneof(fc.constantFrom(-128, -127, -1, 0, 126, 127), fc.integer({ min: -128, max: 127 })),
);
const samples = fc.record({
  fill: distances,
  carve: distances,
  materials: four(fc.nat(32)),
  steps: distances,
});

function bricksOf({ fill, carve, materials, steps }) {
  const [brick, brush] = [new ScratchBrick(), new ScratchBrick()];
  brick.bytes.set(fill, FILL);
  brick.bytes.set(carve, CARVE);
  brick.bytes.set(materials, MATERIAL);
  brush.bytes.set(steps);
  return { brick, brush, expected: brick.bytes.slice() };
}

const firstWords = (bytes) => [FILL, CARVE, MATERIAL].map((plane) => [...bytes.subarray(plane, plane + 4)]);

describe("four samples at once", () => {
  it("are dug as each would be alone", () => {
    const agree = (values) => {
      const { brick, brush, expected } = bricksOf(values);
      values.steps.forEach((steps, at) => carveSample(expected, at, steps));
      carveWords(brick.words, brush.words);
      expect(firstWords(brick.bytes)).toEqual(firstWords(expected));
    };
    fc.assert(fc.property(samples, agree), { numRuns: 1000 });
  });

  it("are filled as each would be alone, and only what was air takes the material", () => {
    const agree = (values, buried, material) => {
      const { brick, brush, expected } = bricksOf(values);
      values.steps.forEach((steps, at) => {
        const wasSolid = values.carve[at] >= 0 && (values.fill[at] < 0 || at < buried);
        if (steps < 0 && !wasSolid) expected[MATERIAL + at] = material;
        fillSample(expected, at, steps);
      });
      fillWord(brick.words, 0, brush.words[0], buried, material);
      expect(firstWords(brick.bytes)).toEqual(firstWords(expected));
    };
    const [buried, material] = [fc.integer({ min: -2, max: 6 }), fc.integer({ min: 1, max: 32 })];
    fc.assert(fc.property(samples, buried, material, agree), { numRuns: 1000 });
  });
});
