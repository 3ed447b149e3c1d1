import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { WorldError } from "../../src/core.ts";
import { parseJson } from "../../src/io/formats/json.ts";
import { parseDefinition } from "../../src/io/parse-definition.ts";
import { expectRefusal } from "../support/refusal.js";

const TEXT = [
  "// Hills.",
  '{ "seed": 7, /* lucky */',
  '  "terrain": [',
  '    { "op": "noise", "wavelength": 300, "amplitude": 20, },',
  "  ],",
  '  "materials": [{ "name": "grès // not a comment" }],',
  "}",
].join("\r\n");

describe("parseDefinition", () => {
  it.each([
    ["a text", TEXT],
    ["a text with a mark", `\ufeff${TEXT}`],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`)],
    ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
    ["UTF-16 without a mark", Buffer.from(TEXT, "utf16le")],
  ])("reads %s, with comments and trailing commas, as it is written", (_, file) =>
    expect(parseDefinition(file)).toEqual({
      seed: 7,
      terrain: [{ op: "noise", wavelength: 300, amplitude: 20 }],
      materials: [{ name: "grès // not a comment" }],
    }),
  );

  it.each([
    [
      TEXT.replace("300,", "300"),
      'a.json, line 4, column 40: expected a comma or a closing bracket, got "\\"amplitude',
    ],
    [
      TEXT.replace('"seed"', "seed"),
      "line 2, column 3: expected a number, true, false, or a text or key in double",
    ],
    [TEXT.slice(0, -1), /line 7, column 1: expected .*, got the end of the file/],
    [TEXT.replace("*/", ""), "line 2, column 14: expected a comment that ends with */"],
    [TEXT.replace('"materials"', '"seed"'), 'line 6, column 3: the key "seed" is given twice'],
    [TEXT.replace("300", '"300m"'), "a.json, line 4, column 22: terrain[0].wavelength must be"],
    [TEXT.replace('"amplitude": 20,', ""), "line 4, column 5: terrain[0].amplitude is missing"],
    ['{ "seed": 1, "terrain": [], "__proto__": { "cellSize": 1 } }', "__proto__ is not a known key"],
    ['{ "terrain": [] }', "a.json: seed is missing"],
    ["", "line 1, column 1: expected a value, got the end of the file"],
    ["<!DOCTYPE html>", "a.json is an HTML or XML page"],
    ["[".repeat(100_000), "column 65: it nests deeper than the limit of 64"],
  ])("says what is wrong, and where: %#", (text, message) =>
    expectRefusal(() => parseDefinition(text, { name: "a.json" }), "invalid-definition", message),
  );

  it("refuses what is no file, and a file past its limit", async () => {
    await expectRefusal(() => parseDefinition({ seed: 1 }), "invalid-argument", "a text or a Uint8Array");
    await expectRefusal(() => parseDefinition(new Uint8Array(2 ** 26 + 1)), "limit-exceeded", "64 MB");
  });

  it("reads any JSON as JSON.parse does, whatever comments and trailing commas are put in", () => {
    const filler = fc.constantFrom("\n", "\r\n\t", ' // "a", ]\n', " /* {\n */ ");
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), filler, (value, filler) => {
        const plain = JSON.stringify(value, null, 1);
        const dressed = plain.replace(/\n(?= *[\]}])/g, ",\n").replaceAll("\n", filler);
        expect(parseJson(dressed, { name: "a", code: "invalid-file" })).toEqual(JSON.parse(plain));
      }),
      { numRuns: 300 },
    );
  });

  it("gives a definition or a WorldError that names the file, however that is damaged", () => {
    const file = Buffer.from(TEXT);
    const place = fc.nat(file.length - 1);
    let refusals = 0;
    fc.assert(
      fc.property(fc.option(place, { freq: 2 }), place, fc.nat(255), (length, at, byte) => {
        const damaged = Uint8Array.from(file).fill(byte, at, at + 1);
        let definition;
        try {
          definition = parseDefinition(damaged.subarray(0, length ?? file.length), { name: "a.json" });
        } catch (error) {
          refusals++;
          return void expect([error instanceof WorldError, error.message.slice(0, 6)]).toEqual([
            true,
            "a.json",
          ]);
        }
        expect(definition.seed).toBeTypeOf("number");
      }),
      { numRuns: 500 },
    );
    expect(refusals).toBeGreaterThan(200);
  });
});
