/** The JSON file beside a heightmap that says what its samples mean: ours, Unreal's, or one written by hand. */
import { describe } from "../../base/errors.js";
import { quoted } from "../../base/spelling.js";
import type { Heightmap } from "../../raster/heightmap.js";
import { invalidFile } from "./file.js";
import { isTextOrBytes, parseJson, textOf } from "./json.js";
import type { RawLayout, SampleType } from "./raw.js";

/** What a sidecar says that matters for reading. */
export interface SidecarFacts {
  readonly layout: RawLayout;
  readonly spacing?: Heightmap["spacing"];
  /** What the least and the greatest integer stand for, in its unit. */
  readonly heightRange?: readonly [low: number, high: number];
  readonly metresPerUnit?: number;
  readonly isSouthFirst?: boolean;
}

const TYPES: Record<string, SampleType> = {
  uint8: "uint8",
  uint16: "uint16",
  int16: "int16",
  float32: "float32",
};
const TYPES_BY_BITS: Record<string, SampleType> = { 8: "uint8", 16: "uint16", 32: "float32" };
const BYTE_ORDERS = {
  little: "little",
  big: "big",
  "little-endian": "little",
  "big-endian": "big",
  le: "little",
  be: "big",
  native: "little",
} as const;
const IS_SOUTH_FIRST = { "north-to-south": false, "south-to-north": true };
const METRES_PER_UNIT = {
  metres: 1,
  meters: 1,
  m: 1,
  feet: 0.3048,
  ft: 0.3048,
  normalized: undefined,
  stored: undefined,
};

/** So that `byteOrder`, `byte_order` and `Byte Order` are one key. */
function plainly(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}

/** Tools that write JSON from a form put numbers in quotes. */
function numberOf(value: unknown): number {
  if (typeof value === "string" && value.trim() !== "") return Number(value);
  return typeof value === "number" ? value : NaN;
}

class Entries {
  readonly #name: string;
  readonly #entries: Map<string, [key: string, value: unknown]>;

  constructor(name: string, json: object) {
    this.#name = name;
    const given = Object.entries(json).filter(([, value]) => value !== null && value !== undefined);
    this.#entries = new Map(given.map((entry) => [plainly(entry[0]), entry]));
  }

  /** The first of `keys` that is there. `convert` gives null for a value that is not as `expected`. */
  read<Value>(
    keys: string[],
    expected: string,
    convert: (value: unknown) => Value | null,
  ): Value | undefined {
    const entry = keys.map((key) => this.#entries.get(plainly(key))).find(Boolean);
    if (!entry) return undefined;
    const value = convert(entry[1]);
    if (value !== null) return value;
    throw invalidFile(
      this.#name,
      `must have ${expected} as its ${describe(entry[0])}, got ${describe(entry[1])}.`,
    );
  }

  choice<Value>(keys: string[], choices: Readonly<Record<string, Value>>): Value | undefined {
    return this.read(keys, `one of ${quoted(Object.keys(choices))}`, (value) => {
      const word = typeof value === "string" || typeof value === "number" ? plainly(String(value)) : "";
      const match = Object.keys(choices).find((choice) => plainly(choice) === word);
      return match === undefined ? null : choices[match];
    });
  }

  number(keys: string[], expected: string, fits: (value: number) => boolean): number | undefined {
    return this.read(keys, expected, (value) => (fits(numberOf(value)) ? numberOf(value) : null));
  }
}

function layoutOf(entries: Entries): RawLayout {
  const [width, height] = ["width", "height"].map((key) =>
    entries.number([key], "a whole number above 0", (side) => Number.isInteger(side) && side > 0),
  );
  return {
    width,
    height,
    // Unreal spells it "bbp".
    sampleType:
      entries.choice(["sampleType"], TYPES) ?? entries.choice(["bbp", "bpp", "bitDepth"], TYPES_BY_BITS),
    byteOrder: entries.choice(["byteOrder", "endianness", "endian"], BYTE_ORDERS),
  };
}

function spacingOf(value: unknown): Heightmap["spacing"] | null {
  const parts = typeof value === "object" ? (value as { x?: unknown; z?: unknown }) : { x: value, z: value };
  const [x, z] = [numberOf(parts.x), numberOf(parts.z)];
  return [x, z].every((step) => step > 0 && step < Infinity) ? { x, z } : null;
}

function heightRangeOf(entries: Entries, name: string): SidecarFacts["heightRange"] {
  const range = entries.read(["heightRange"], "a list of two numbers", (value) =>
    Array.isArray(value) && value.length === 2 && value.map(numberOf).every(Number.isFinite)
      ? value.map(numberOf)
      : null,
  );
  const [low, high] =
    range ?? ["minHeight", "maxHeight"].map((key) => entries.number([key], "a number", Number.isFinite));
  if (low === undefined && high === undefined) return undefined;
  if (high !== undefined && high >= (low ?? 0)) return [low ?? 0, high];
  throw invalidFile(
    name,
    `must have a height range from low to high, got ${low ?? 0} to ${high ?? "nothing"}.`,
  );
}

/** Keys that mean nothing to us are passed over. `name` is the sidecar's, for messages. */
export function readSidecar(sidecar: string | object, name: string): SidecarFacts {
  const json = isTextOrBytes(sidecar)
    ? parseJson(textOf(sidecar, name), { name, code: "invalid-file" })
    : sidecar;
  if (typeof json !== "object" || json === null || Array.isArray(json) || json instanceof Promise)
    throw invalidFile(
      name,
      `must be an object such as {"width": 513, "height": 257}, got ${describe(json)}.`,
    );
  const entries = new Entries(name, json);
  return {
    layout: layoutOf(entries),
    spacing: entries.read(["spacing"], "a number above 0, or an x and a z", spacingOf),
    heightRange: heightRangeOf(entries, name),
    metresPerUnit: entries.choice(["unit"], METRES_PER_UNIT),
    isSouthFirst: entries.choice(["rowDirection", "rowOrder"], IS_SOUTH_FIRST),
  };
}

function reverseRows({ width, height, data }: Heightmap): void {
  data.reverse();
  for (let row = 0; row < height; row++) data.subarray(row * width, (row + 1) * width).reverse();
}

/** What turns the map's samples into metres, if the sidecar tells. */
function scalingOf({ unit, data }: Heightmap, { heightRange, metresPerUnit }: SidecarFacts) {
  const scale = metresPerUnit ?? 1;
  // Beside floats that are heights already, a range only reports on them.
  const areShares =
    unit === "normalized" || (unit === "stored" && !data.some((value) => value < 0 || value > 1));
  if (heightRange && areShares)
    return { offset: scale * heightRange[0], scale: scale * (heightRange[1] - heightRange[0]) };
  return unit !== "normalized" && (metresPerUnit ?? heightRange) ? { offset: 0, scale } : undefined;
}

/** Changes the map's samples in place. `name` is the heightmap's. */
export function applySidecar(map: Heightmap, facts: SidecarFacts, name: string): Heightmap {
  const { width = map.width, height = map.height } = facts.layout;
  if (width !== map.width || height !== map.height) {
    throw invalidFile(
      name,
      `is ${map.width} × ${map.height}, but its sidecar says ${width} × ${height}. Check that the two belong together.`,
    );
  }
  const { data } = map;
  const scaling = scalingOf(map, facts);
  for (let at = 0; scaling && at < data.length; at++) data[at] = scaling.offset + scaling.scale * data[at];
  if (facts.isSouthFirst) reverseRows(map);
  return { ...map, ...(scaling && { unit: "metres" }), ...(facts.spacing && { spacing: facts.spacing }) };
}
