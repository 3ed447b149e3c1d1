/** A world that has one of everything that an archive holds, and a second reader of the format, written from `docs/archives.md`. */
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import { mapOf } from "./worlds.js";

const AREA = { minX: -1900, minZ: 800, maxX: -1100, maxZ: 1600 };

export const VALE_MAPS = {
  hills: mapOf(161, 141, (column, row) => 40 * Math.sin(column / 19) * Math.cos(row / 13) + column / 3),
  paths: { ...mapOf(40, 30, (column, row) => ((column * row) % 256) / 255), unit: "normalized" },
};

export const VALE = {
  seed: 5,
  terrain: [
    { op: "heightmap", source: "hills", area: AREA, offset: 50, flipZ: true },
    { op: "noise", wavelength: 90, amplitude: 5, octaves: 3 },
    { op: "bake", area: AREA, spacing: 4, effects: [{ op: "thermal", iterations: 2 }] },
    { op: "noise", wavelength: 9, amplitude: 0.2 },
    { op: "rivers", area: AREA, spacing: 4, minFlow: 8000 },
  ],
  climate: { relief: { area: AREA, spacing: 8 } },
  materials: [
    { name: "grass" },
    { name: "gravel", where: [{ by: "flow", from: 1000, to: 4000 }] },
    { name: "path", weight: { source: "paths", area: AREA } },
  ],
  scatter: [{ name: "trees", asset: "conifer", spacing: 9, where: [{ by: "biome", biomes: ["forest"] }] }],
};

export function splitArchive(bytes) {
  const file = Buffer.from(bytes);
  const [version, , packedLength, , count] = [4, 8, 12, 16, 20].map((at) => file.readUInt32LE(at));
  const indexAt = 28 + packedLength;
  const ends = Array.from({ length: count }, (_, tile) => file.readUInt32LE(indexAt + 8 * tile));
  return {
    version,
    description: JSON.parse(inflateRawSync(file.subarray(28, indexAt))),
    tiles: ends.map((end, tile) => file.subarray(ends[tile - 1] ?? indexAt + 8 * count, end)),
  };
}

export function joinArchive({ version, description, tiles }) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const text = Buffer.from(JSON.stringify(description));
  const packed = deflateRawSync(text);
  let end = 28 + packed.length + 8 * tiles.length;
  const index = Buffer.concat(tiles.map((tile) => words((end += tile.length), crc32(tile))));
  const header = Buffer.concat([
    Buffer.from("\x89WSA", "latin1"),
    words(version, end, packed.length, text.length, tiles.length),
  ]);
  const checksum = words(crc32(Buffer.concat([header, packed, index])));
  return new Uint8Array(Buffer.concat([header, checksum, packed, index, ...tiles]));
}

function readIntegers(tile) {
  const [width, first] = [tile.readUInt32LE(0), tile.readInt32LE(8)];
  const [height, planes, alongRows, alongColumns] = tile.subarray(4, 8);
  const body = planes > 0 ? inflateRawSync(tile.subarray(12)) : [];
  const values = Int32Array.from({ length: width * height }, (_, at) => {
    let folded = 0;
    for (let plane = 0; plane < planes; plane++) folded += body[plane * width * height + at] * 256 ** plane;
    return folded % 2 ? -(folded + 1) / 2 : folded / 2;
  });
  for (let pass = 0; pass < alongRows; pass++)
    values.forEach((_, at) => at % width && (values[at] += values[at - 1]));
  for (let pass = 0; pass < alongColumns; pass++)
    values.forEach((_, at) => (values[at] += values[at - width] ?? 0));
  return { width, values: values.map((value) => value + first) };
}

/** The full-size samples of a raster whose coding has a divisor. */
export function readRaster({ tiles }, { width, height, data }) {
  const across = Math.ceil(width / 128);
  const grids = tiles.slice(data.first, data.first + across * Math.ceil(height / 128)).map(readIntegers);
  return Float32Array.from({ length: width * height }, (_, at) => {
    const [column, row] = [at % width, Math.floor(at / width)];
    const grid = grids[Math.floor(row / 128) * across + Math.floor(column / 128)];
    return grid.values[(row % 128) * grid.width + (column % 128)] / data.coding.divisor;
  });
}
