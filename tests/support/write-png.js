/** Writes the PNG forms that pngjs cannot: palettes, packed bits and headers that lie. */
import { crc32, deflateSync } from "node:zlib";

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type, "latin1"), data]);
  const framed = Buffer.alloc(body.length + 8);
  framed.writeUInt32BE(data.length);
  body.copy(framed, 4);
  framed.writeUInt32BE(crc32(body), body.length + 4);
  return framed;
}

/** `rows` holds each scanline's bytes. `extra` maps the names of further chunks to their bytes. */
export function writePng({
  width,
  height,
  depth = 8,
  colorType = 0,
  interlaced = false,
  rows,
  extra = {},
  filterOf = () => 0,
}) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, Number(interlaced)]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    ...Object.entries(extra).map(([type, bytes]) => chunk(type, Buffer.from(bytes))),
    chunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row, line) => [filterOf(line), ...row])))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
