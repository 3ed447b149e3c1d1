/** Reads and writes saves as docs/saves.md specifies them, with Node's own zlib. */
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import { expect } from "vitest";

/** The `end` of each frame, and its records as pairs of a section's name and its bytes. */
export function framesOf(bytes) {
  const frames = [];
  for (let start = 0; start < bytes.length; start = frames.at(-1).end) {
    const rest = Buffer.from(bytes.subarray(start));
    const frame = rest.subarray(0, rest.readUInt32LE(8)).fill(0, 12, 16);
    expect(frame.toString("latin1", 0, 8)).toBe("\x89WSV\x02\0\0\0");
    expect(frame.readUInt32LE(frame.length - 4)).toBe(crc32(frame.subarray(0, -4)));
    const records = [];
    for (let at = 16; at < frame.length - 4;) {
      const packedAt = at + 9 + frame[at + 8];
      const end = packedAt + frame.readUInt32LE(at);
      const content = inflateRawSync(frame.subarray(packedAt, end));
      expect(content.length).toBe(frame.readUInt32LE(at + 4));
      records.push([frame.toString("latin1", at + 9, packedAt), content]);
      at = end;
    }
    frames.push({ end: start + frame.length, records });
  }
  return frames;
}

/** Of a whole save. `ground` is that of its first region. */
export function open(bytes) {
  const sections = Object.fromEntries(framesOf(bytes)[0].records.toReversed());
  return { description: JSON.parse(sections.description), ground: sections.ground ?? Buffer.alloc(0) };
}

export function forge({ description, ground, others, version = 2, groundBytes = ground.length }) {
  const sections = { description: Buffer.from(JSON.stringify(description)), ...others, ground };
  const records = Object.entries(sections).flatMap(([name, content]) => {
    const [header, packed] = [Buffer.alloc(9), deflateRawSync(content)];
    header.writeUInt32LE(packed.length, 0);
    header.writeUInt32LE(name === "ground" ? groundBytes : content.length, 4);
    header[8] = name.length;
    return [header, Buffer.from(name), packed];
  });
  const save = Buffer.concat([
    Buffer.from("\x89WSV", "latin1"),
    Buffer.alloc(12),
    ...records,
    Buffer.alloc(4),
  ]);
  save.writeUInt32LE(version, 4);
  save.writeUInt32LE(save.length, 8);
  save.writeUInt32LE(crc32(save.subarray(0, -4)), save.length - 4);
  return save;
}
