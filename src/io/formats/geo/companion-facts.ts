/** What GDAL's `.aux.xml` and a world file say. Damage is thrown as a plain Error. */
import type { Decoded, Facts } from "../decoded.js";
import { numberOf } from "../text.js";
import { placingOf } from "./placing.js";
import { readCrs } from "./prj.js";

const ENTITIES: Readonly<Record<string, string>> = { quot: '"', apos: "'", lt: "<", gt: ">", amp: "&" };

function sixNumbers(text: string, separator: RegExp): number[] {
  const numbers = text
    .trim()
    .split(separator)
    .slice(0, 6)
    .map((word) => numberOf(word) ?? NaN);
  if (numbers.length < 6 || numbers.some(Number.isNaN))
    throw new Error("it does not place the map by six numbers");
  return numbers;
}

/** Its place is that of the middle of the first sample. */
export function readWorldFile(text: string, { width, height }: Decoded): Facts {
  const [columnX, columnY, rowX, rowY, x, y] = sixNumbers(text, /\s+/);
  const transform = [x - (columnX + rowX) / 2, columnX, rowX, y - (columnY + rowY) / 2, columnY, rowY];
  return { placing: placingOf(transform, width, height) };
}

function contentOf(xml: string, tag: string, attribute = ""): string | undefined {
  return new RegExp(`<${tag}\\b[^>]*${attribute}[^>]*(?<!/)>([^]*?)</${tag}>`, "i").exec(xml)?.[1];
}

export function readAuxiliary(whole: string, { width, height }: Decoded): Facts {
  if (!/<\/PAMDataset>|<PAMDataset\s*\/>/i.test(whole)) throw new Error("it has no whole PAMDataset");
  const xml = whole.replace(/<!--[^]*?-->/g, "");
  const band = contentOf(xml, "PAMRasterBand", `band\\s*=\\s*["']1["']`) ?? "";
  const textIn = (part: string, tag: string): string | undefined =>
    contentOf(part, tag)
      ?.replace(/<!\[CDATA\[|\]\]>/g, "")
      .replace(/&(\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity)
      .trim();
  const [noData, scale, offset] = ["NoDataValue", "Scale", "Offset"].map((tag) => {
    const text = textIn(band, tag);
    if (text && numberOf(text) === undefined) throw new Error(`its ${tag} is no number`);
    return text ? numberOf(text) : undefined;
  });
  // ArcGIS keeps the system in a part of its own.
  const [system, transform] = [textIn(xml, "SRS") ?? textIn(xml, "WKT"), textIn(xml, "GeoTransform")];
  return {
    crs: system ? readCrs(system) : undefined,
    placing: transform ? placingOf(sixNumbers(transform, /\s*,\s*/), width, height) : undefined,
    unitName: textIn(band, "UnitType"),
    noData,
    scale,
    offset,
  };
}
