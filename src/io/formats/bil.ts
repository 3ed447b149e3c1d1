/** Bare samples that a `.hdr` file describes: Esri's BIL, BIP, BSQ and FLT, and ENVI's. */
import { describe } from "../../base/errors.js";
import { cosine, sine } from "../../base/portable.js";
import type { NamedFile } from "./companions.js";
import type { Decoded, Facts } from "./decoded.js";
import { extensionOf } from "./detect.js";
import { checkSize, heightOrGap, invalidFile, viewOf } from "./file.js";
import { DEGREES, METRES, type Crs } from "./geo/crs.js";
import { placingOf } from "./geo/placing.js";
import { readCrs } from "./geo/prj.js";
import { metresIn } from "./geo/units.js";
import { textOf } from "./json.js";
import { numberOf } from "./text.js";

type Type = `${"Uint" | "Int"}${8 | 16 | 32}` | `Float${32 | 64}`;

const TYPES: readonly Type[] = ["Uint8", "Int8", "Uint16", "Int16", "Uint32", "Int32", "Float32", "Float64"];
const ENVI_TYPES: Readonly<Partial<Record<number, Type>>> = {
  1: "Uint8",
  2: "Int16",
  3: "Int32",
  4: "Float32",
  5: "Float64",
  12: "Uint16",
  13: "Uint32",
};
const IS_LITTLE: Readonly<Partial<Record<string, boolean>>> = { i: true, l: true, m: false };

interface Layout {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  /** "bil", "bip" or "bsq": the bands alternate by line or by pixel, or follow one another. */
  readonly interleave: string;
  readonly type: Type;
  readonly isLittle: boolean;
  readonly skippedBytes: number;
  readonly rowBytes?: number;
  readonly facts: Facts;
}

class Header {
  readonly #name: string;
  readonly #values: Map<string, string>;

  /** `entry` matches a key and its value. */
  constructor(name: string, text: string, entry: RegExp) {
    this.#name = name;
    this.#values = new Map(
      [...text.matchAll(entry)].map(([, key, value]) => [
        key.toLowerCase(),
        value.replace(/^\{|\}$/g, "").trim(),
      ]),
    );
  }

  text(...keys: string[]): string | undefined {
    return keys.map((key) => this.#values.get(key)).find(Boolean);
  }

  /** The first of a list. */
  number(...keys: string[]): number | undefined {
    const text = this.text(...keys);
    const value = text === undefined ? undefined : numberOf(text.split(/,\s/)[0]);
    if (text !== undefined && value === undefined)
      throw this.fault(`must have a number after ${keys[0]}, got ${describe(text)}.`);
    return value;
  }

  count(key: string, otherwise?: number): number {
    const value = this.number(key) ?? otherwise;
    if (value === undefined) throw this.fault(`has no ${key}.`);
    if (!Number.isInteger(value) || value < 0)
      throw this.fault(`must have a whole number after ${key}, got ${value}.`);
    return value;
  }

  fault(fault: string): Error {
    return invalidFile(this.#name, fault);
  }
}

function esriTypeOf(header: Header, bits: number, noData: number | undefined, isFlt: boolean): Type {
  const stated = header.text("pixeltype")?.[0].toLowerCase();
  const kind = stated ?? (isFlt ? "f" : (noData ?? 0) < 0 && bits > 8 ? "s" : "u");
  const type = TYPES.find((type) => type === `${{ f: "Float", s: "Int", u: "Uint" }[kind]}${bits}`);
  if (type) return type;
  throw header.fault(
    `describes ${header.text("pixeltype") ?? "samples"} of ${bits} bits, which cannot be read. Save it with 16 or 32 bits.`,
  );
}

function esriPlacingOf(header: Header, width: number, height: number): Facts["placing"] {
  const [x, y] = ["xdim", "ydim"].map((key) => header.number(key, "cellsize"));
  if (x === undefined || y === undefined) return undefined;
  const west = header.number("xllcorner") ?? (header.number("ulxmap", "xllcenter") ?? x / 2) - x / 2;
  const south = header.number("yllcorner") ?? (header.number("yllcenter") ?? y / 2) - y / 2;
  const north = (header.number("ulymap") ?? south + (height - 0.5) * y) + y / 2;
  return placingOf([west, x, 0, north, 0, -y], width, height);
}

/** What it leaves out is as GDAL takes it. */
function readEsri(header: Header, file: Uint8Array, extension: string): Layout {
  const [width, height, bands] = [header.count("ncols"), header.count("nrows"), header.count("nbands", 1)];
  const [skippedBytes, noData] = [header.count("skipbytes", 0), header.number("nodata", "nodata_value")];
  const bits = header.count(
    "nbits",
    extension === "flt" ? 32 : 8 * Math.floor((file.length - skippedBytes) / (width * height * bands) || 1),
  );
  const order = header.text("byteorder") ?? "M";
  const isLittle = IS_LITTLE[order[0].toLowerCase()];
  if (isLittle === undefined)
    throw header.fault(`must have I, M, LSBFIRST or MSBFIRST after byteorder, got ${describe(order)}.`);
  return {
    width,
    height,
    bands,
    interleave: header.text("layout", "interleaving")?.toLowerCase() ?? extension,
    type: esriTypeOf(header, bits, noData, extension === "flt" || (bits === 32 && !header.text("nbits"))),
    isLittle,
    skippedBytes,
    rowBytes: header.count("totalrowbytes", 0),
    facts: { placing: esriPlacingOf(header, width, height), noData },
  };
}

/** `map info` lists a projection, a pixel counted from 1, its place, and the size of a cell. */
function enviPlaceOf(header: Header, width: number, height: number): Facts {
  const [info = "", system = ""] = [header.text("map info"), header.text("coordinate system string")];
  const [column, row, x, y, sizeX, sizeY] = info.split(",").slice(1).map(Number);
  if (info && !Number.isFinite(column + row + x + y + sizeX + sizeY))
    throw header.fault(`must have six numbers after the name in its map info, got ${describe(info)}.`);
  const degrees = Number(/rotation\s*=\s*([^,]+)/i.exec(info)?.[1] ?? 0);
  const [cos, sin] = [cosine, sine].map((part) =>
    (degrees % 90 === 0 ? Math.round : Number)(part((degrees * Math.PI) / 180)),
  );
  // GDAL marks a south-up grid by half a turn.
  const [columnX, rowX, columnY, rowY] =
    Math.abs(degrees) === 180 ? [sizeX, 0, 0, sizeY] : [cos * sizeX, sin * sizeX, sin * sizeY, -cos * sizeY];
  const transform = [x - (column - 1) * sizeX, columnX, rowX, y + (row - 1) * sizeY, columnY, rowY];
  const metresPerUnit = metresIn(/units\s*=\s*([^,]+)/i.exec(info)?.[1] ?? "");
  const grid = /^geographic/i.test(info)
    ? DEGREES
    : metresPerUnit
      ? { metresPerUnit }
      : /^utm/i.test(info)
        ? METRES
        : undefined;
  const crs: Crs = { grid, ...readCrs(system) };
  return { placing: placingOf(transform, width, height), crs };
}

function readEnvi(header: Header): Layout {
  const [width, height, code] = ["samples", "lines", "data type"].map((key) => header.count(key));
  const type = ENVI_TYPES[code];
  if (!type)
    throw header.fault(`has the data type ${code}, which cannot be read. Save it with 16 or 32 bits.`);
  if (header.count("file compression", 0) > 0)
    throw header.fault("describes compressed samples. Save them plain.");
  return {
    width,
    height,
    bands: header.count("bands", 1),
    interleave: header.text("interleave")?.toLowerCase() ?? "bsq",
    type,
    isLittle: header.count("byte order", 0) === 0,
    skippedBytes: header.count("header offset", 0),
    facts: {
      ...enviPlaceOf(header, width, height),
      noData: header.number("data ignore value"),
      scale: header.number("data gain values"),
      offset: header.number("data offset values"),
    },
  };
}

/** The first band. Undefined if `hdr` is no such header: the ending is also that of HDR photographs. */
export function readBil(file: Uint8Array, name: string, hdr: NamedFile): Decoded | undefined {
  const text = textOf(hdr.bytes.subarray(0, 1 << 20), hdr.name);
  const layout = /^\s*ENVI\b/.test(text)
    ? readEnvi(new Header(hdr.name, text, /^[ \t]*(\w+(?: \w+)*)[ \t]*=[ \t]*(\{[^{}]*\}|.*)/gm))
    : /^\s*n(rows|cols)\b/im.test(text)
      ? readEsri(new Header(hdr.name, text, /^[ \t]*(\w+)[ \t=]+(\S+)/gm), file, extensionOf(name))
      : undefined;
  if (!layout) return undefined;

  const { width, height, bands, interleave, type, isLittle, skippedBytes, facts } = layout;
  checkSize(name, width, height);
  const sampleBytes = Number(/\d+/.exec(type)) / 8;
  const pixelBytes = sampleBytes * (interleave === "bip" ? bands : 1);
  const rowBytes =
    interleave === "bsq" ? width * sampleBytes : Math.max(layout.rowBytes ?? 0, width * sampleBytes * bands);
  const length = skippedBytes + rowBytes * height * (interleave === "bsq" ? bands : 1);
  // A few spare bytes are padding, and more are samples that the header does not know of.
  if (bands < 1 || file.length < length || file.length >= Math.max(1.5 * length, length + 512)) {
    throw invalidFile(
      name,
      `has ${file.length} bytes, but ${hdr.name} describes ${length}. Check that it is whole, and that the two belong together.`,
    );
  }
  const view = viewOf(file);
  const read: (at: number, isLittle: boolean) => number = view[`get${type}`].bind(view);
  const data = new (sampleBytes < 4 || type === "Float32" ? Float32Array : Float64Array)(width * height);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++)
      data[at] = heightOrGap(read(skippedBytes + row * rowBytes + column * pixelBytes, isLittle));
  }
  return { width, height, data, unit: "metres", facts };
}
