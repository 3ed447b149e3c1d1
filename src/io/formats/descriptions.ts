/** Which companions are looked for beside a file of each format. */
import type { FindCompanion, NamedFile } from "./companions.js";
import type { Facts } from "./decoded.js";
import type { HeightmapFormat } from "./detect.js";

/** The companions that say where a map lies and what its samples mean. */
export interface Descriptions {
  readonly auxiliary?: NamedFile;
  readonly projection?: NamedFile;
  readonly world?: NamedFile;
  readonly mask?: NamedFile;
}

const WORLD_ENDINGS: Partial<Record<HeightmapFormat, readonly string[]>> = {
  PNG: ["pgw", "pngw"],
  JPEG: ["jgw", "jpgw", "jpegw"],
  TIFF: ["tfw", "tifw", "tiffw"],
  BIL: ["blw", "bilw"],
};

export async function findDescriptions(
  find: FindCompanion,
  format: HeightmapFormat,
  { placing, crs }: Facts = {},
): Promise<Descriptions> {
  if (format === "RAW" || format === "EXR") return {};
  // Images and elevation tiles seldom have any, and each request for a missing file is an error in a browser's console.
  const isLikely =
    !["PNG", "JPEG", "LERC", "SRTM"].includes(format) && !(format === "TIFF" && placing && crs?.grid);
  const [auxiliary, mask, world] = await Promise.all([
    find(["aux.xml"], isLikely),
    find(["msk"], false),
    placing ? undefined : find([...(WORLD_ENDINGS[format] ?? []), "wld"], isLikely),
  ]);
  // `hills.prj` may belong to `hills.asc`, and then says nothing of a preview called `hills.png`.
  const projection =
    (placing ?? world ?? auxiliary) && !crs?.grid ? await find(["prj"], isLikely) : undefined;
  return { auxiliary, projection, world, mask };
}
