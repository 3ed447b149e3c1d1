/** What a game's bundler makes of the built package. */
import { expect, it } from "vitest";
import { bundleNames } from "../support/bundle.js";

/** A text from the detection of formats, and one from each part that is loaded on first use. */
const DETECTION = "is a Git LFS pointer";
const ON_FIRST_USE = [
  "has no alpha channel",
  "uses the TIFF compression",
  "its LERC data ends too soon",
  "holds scattered points",
  "after byteorder",
  "holds several heightmaps",
  "PAMDataset",
  "system of heights",
];

/** Which of those texts a game gets at its start, and which it could get at all. */
async function partsWith(names) {
  const output = await bundleNames(names, { minify: false });
  const first = new Set(output.filter(({ isEntry }) => isEntry));
  for (const { imports } of first)
    for (const chunk of output) if (imports.includes(chunk.fileName)) first.add(chunk);
  const partsIn = (chunks) =>
    [DETECTION, ...ON_FIRST_USE].filter((text) => chunks.some(({ code }) => code?.includes(text)));
  return { atStart: partsIn([...first]), inAll: partsIn(output) };
}

it("gives a game that reads no heightmap none of the readers", async () => {
  expect(await partsWith("World, WorldStream, presets, loadArchive")).toEqual({ atStart: [], inAll: [] });
});

it("gives a game that reads one each format's reader only on first use", async () => {
  expect(await partsWith("loadHeightmap")).toEqual({
    atStart: [DETECTION],
    inAll: [DETECTION, ...ON_FIRST_USE],
  });
});
