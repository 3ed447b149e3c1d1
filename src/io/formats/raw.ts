/** Files of bare samples: RAW, r8, r16, r32 and SRTM's hgt. */
import type { Heightmap } from "../../raster/heightmap.js";
import type { Decoded, Facts } from "./decoded.js";
import { checkSize, heightOrGap, invalidFile, viewOf } from "./file.js";

export const SAMPLE_TYPES = ["uint8", "uint16", "int16", "float32"] as const;
/** How a file of bare samples stores each. */
export type SampleType = (typeof SAMPLE_TYPES)[number];

export interface RawLayout {
  /** Of bare samples. Give this, `height` or both; by default they make a square. */
  readonly width?: number;
  /** Of bare samples, in rows. */
  readonly height?: number;
  /**
   * Of bare samples. "int16" is metres, with −32768 for none. A `.raw` file is "uint16", unless only one other
   * type fits its length.
   */
  readonly sampleType?: SampleType;
  /** Of bare samples. It is never guessed: the default is "little", and Unity saves "big" for "Mac". */
  readonly byteOrder?: "little" | "big";
}

const HGT_VOID = -32768;
/** The arc seconds between a tile's rows, and how many times as far apart its columns may be towards the poles. */
const HGT_SECONDS = [1, 3];
const HGT_THINNINGS = [2, 3, 4, 6];

const TYPES: Record<
  SampleType,
  {
    bytes: number;
    unit: Heightmap["unit"];
    white?: number;
    read(view: DataView, at: number, isLittle: boolean): number;
  }
> = {
  uint8: { bytes: 1, unit: "normalized", white: 255, read: (view, at) => view.getUint8(at) },
  uint16: {
    bytes: 2,
    unit: "normalized",
    white: 65535,
    read: (view, at, isLittle) => view.getUint16(at, isLittle),
  },
  int16: {
    bytes: 2,
    unit: "metres",
    read(view, at, isLittle) {
      const value = view.getInt16(at, isLittle);
      return value === HGT_VOID ? NaN : value;
    },
  },
  float32: {
    bytes: 4,
    unit: "stored",
    read: (view, at, isLittle) => heightOrGap(view.getFloat32(at, isLittle)),
  },
};

/** What each extension says of its samples. */
export const RAW_EXTENSIONS: Readonly<Record<string, RawLayout>> = {
  raw: {},
  r8: { sampleType: "uint8" },
  r16: { sampleType: "uint16" },
  r32: { sampleType: "float32" },
  f32: { sampleType: "float32" },
  hgt: { sampleType: "int16", byteOrder: "big" },
  hgts: { sampleType: "float32", byteOrder: "big" },
};

interface Fit {
  readonly sampleType: SampleType;
  readonly width: number;
  readonly height: number;
}

/** The size that fills the file exactly with samples of one type. With neither side given it is a square. */
function fit(length: number, sampleType: SampleType, layout: RawLayout): Fit | undefined {
  const samples = length / TYPES[sampleType].bytes;
  const width = layout.width ?? (layout.height ? samples / layout.height : Math.sqrt(samples));
  const height = layout.height ?? samples / width;
  const isWhole = Number.isInteger(width) && Number.isInteger(height) && width * height === samples;
  return isWhole ? { sampleType, width, height } : undefined;
}

function chooseFit(length: number, name: string, layout: RawLayout, hasSidecar: boolean): Fit {
  const usual = fit(length, layout.sampleType ?? "uint16", layout);
  if (usual) return usual;
  const others = (["uint8", "uint16", "float32"] as const).flatMap((type) => fit(length, type, layout) ?? []);
  if (!layout.sampleType && others.length === 1) return others[0];

  const { width, height, sampleType = "uint16" } = layout;
  const shape =
    (width ?? height) ? `a map of ${width ?? "any width"} × ${height ?? "any height"}` : "a square";
  const candidates = others.map((one) => `${one.width} × ${one.height} of "${one.sampleType}"`).join(" or ");
  const fault = `has ${length} bytes, which is not ${shape} of "${sampleType}" samples`;
  if (hasSidecar && (width ?? height))
    throw invalidFile(
      name,
      `${fault}, as its sidecar says. Check that it is whole, and that the two belong together.`,
    );
  throw invalidFile(
    name,
    `${fault}. ` +
      (candidates
        ? `It could be ${candidates}: pass sampleType, or width and height.`
        : "Pass its true width and height, or check that it is whole."),
  );
}

/** Of a tile that is no square. */
function fitOfTile(length: number): Fit | undefined {
  const sizes = HGT_SECONDS.flatMap((seconds) =>
    HGT_THINNINGS.map((thinning) => ({ width: 3600 / seconds / thinning + 1, height: 3600 / seconds + 1 })),
  );
  const [usual] = sizes.flatMap((size) => fit(length, "int16", size) ?? []);
  return usual ?? fit(length, "float32", { width: 3601, height: 3601 });
}

/** A tile is a degree square, and its name gives the latitude of its south edge. */
function factsOfTile(name: string, { width, height }: Fit): Facts | undefined {
  const [, hemisphere, degrees] = /([NS])(\d\d)[EW]\d{3}[^/\\]*\.hgts?$/i.exec(name) ?? [];
  if (!degrees || width < 2 || height < 2) return undefined;
  const middleY = (hemisphere.toUpperCase() === "N" ? Number(degrees) : -Number(degrees)) + 0.5;
  return {
    placing: { column: [1 / (width - 1), 0], row: [0, -1 / (height - 1)], middleY, couldBeDegrees: true },
    crs: { grid: { degreesPerUnit: 1 } },
  };
}

export function readRaw(file: Uint8Array, name: string, layout: RawLayout, hasSidecar = false): Decoded {
  const isTile = /\.hgts?$/i.test(name);
  const isOpen = isTile && layout.sampleType === "int16" && !layout.width && !layout.height;
  const chosen =
    (isOpen ? fitOfTile(file.length) : undefined) ?? chooseFit(file.length, name, layout, hasSidecar);
  const { width, height } = chosen;
  checkSize(name, width, height);
  const type = TYPES[chosen.sampleType];
  const [view, isLittle] = [viewOf(file), layout.byteOrder !== "big"];
  const data = new Float32Array(width * height);
  for (let at = 0; at < data.length; at++) data[at] = type.read(view, at * type.bytes, isLittle);
  const isOwnFloats = type.unit === "stored" && (isOpen || /\.hgts$/i.test(name));
  return {
    width,
    height,
    data,
    unit: isOwnFloats ? "metres" : type.unit,
    white: type.white,
    facts: factsOfTile(name, chosen),
  };
}
