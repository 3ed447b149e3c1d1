/** Weighs what a file and its companions say, as GDAL does, and works out what that comes to in metres. */
import { describe } from "../../../base/errors.js";
import type { NamedFile } from "../companions.js";
import type { Decoded, Facts, Meaning } from "../decoded.js";
import type { Descriptions } from "../descriptions.js";
import type { HeightmapFormat } from "../detect.js";
import type { PixelReading } from "../encodings.js";
import { decoding, invalidFile } from "../file.js";
import { textOf } from "../json.js";
import type { SidecarFacts } from "../sidecar.js";
import { readAuxiliary, readWorldFile } from "./companion-facts.js";
import { DEGREES, METRES, spacingOf, type Grid } from "./crs.js";
import { isAskew, isSideways, orientationOf, type Placing } from "./placing.js";
import { readCrs } from "./prj.js";
import { isNoUnit, metresIn } from "./units.js";

/** No survey has cells of under 5 mm. */
const FINEST_METRES = 0.005;
const WARP = "Warp it to a north-up UTM grid, as `gdalwarp -t_srs` does";

interface Context {
  readonly name: string;
  readonly format: HeightmapFormat;
  readonly reading: PixelReading;
  /** What a sidecar says takes the place of what the file says. */
  readonly overruling?: SidecarFacts;
}

/** The `.aux.xml` goes before the file itself, and that before the other companions. */
async function gatherFacts(decoded: Decoded, { auxiliary, projection, world }: Descriptions): Promise<Facts> {
  const read = async (
    file: NamedFile | undefined,
    kind: string,
    parse: (text: string, map: Decoded) => Facts,
  ) => (file ? decoding(file.name, kind, () => parse(textOf(file.bytes, file.name), decoded)) : {});
  const sources: Facts[] = [
    await read(auxiliary, "GDAL auxiliary file", readAuxiliary),
    decoded.facts ?? {},
    await read(projection, "projection file", (text) => ({ crs: readCrs(text) })),
    await read(world, "world file", readWorldFile),
  ];
  const first = <Key extends keyof Facts>(key: Key): Facts[Key] =>
    sources.find((facts) => facts[key] !== undefined)?.[key];
  const systems = sources.flatMap(({ crs }) => crs ?? []);
  const { grid, gridFault } = systems.find((crs) => crs.grid ?? crs.gridFault) ?? {};
  const { metresPerHeight, heightFault } =
    systems.find((crs) => crs.metresPerHeight ?? crs.heightFault) ?? {};
  return {
    placing: first("placing"),
    crs: { grid, gridFault, metresPerHeight, heightFault },
    noData: first("noData"),
    scale: first("scale"),
    offset: first("offset"),
    unitName: sources.find(({ unitName }) => unitName && !isNoUnit(unitName))?.unitName,
  };
}

/** Cells of some centimetres could be either. They are metres if the map is then wider than it is high. */
function guessGrid({ data, width, height, unit }: Decoded, { column, row, couldBeDegrees }: Placing): Grid {
  if (!couldBeDegrees) return METRES;
  const step = Math.abs(row[1] + column[1]);
  if (step < FINEST_METRES || unit === "normalized") return DEGREES;
  // Voids are still among the samples, so the middle half of some of them stands for all.
  const stride = Math.ceil(data.length / 1021);
  const some = data.filter((value, at) => at % stride === 0 && !Number.isNaN(value)).sort();
  const relief = 2 * (some[Math.floor(0.75 * some.length)] - some[Math.floor(0.25 * some.length)]);
  return relief > 0 && relief < step * Math.max(width, height) ? METRES : DEGREES;
}

function explainPlace(
  decoded: Decoded,
  { placing, crs }: Facts,
  { name, overruling }: Context,
): Partial<Meaning> {
  if (!placing) return {};
  const keepsRows = overruling?.isSouthFirst !== undefined;
  if (crs?.gridFault && !overruling?.spacing)
    throw invalidFile(name, `${crs.gridFault}. ${WARP}, or give it a sidecar with its spacing in metres.`);
  if (!keepsRows && isAskew(placing, decoded.width, decoded.height)) {
    throw invalidFile(
      name,
      `is rotated or sheared against the north. ${WARP}, or take its rows as they are with the sidecar {"rowDirection": "north-to-south"}.`,
    );
  }
  const { x, z } = spacingOf(placing, crs?.grid ?? guessGrid(decoded, placing));
  if (!(x > 0 && z > 0 && Number.isFinite(x * z)) && !overruling?.spacing)
    throw invalidFile(
      name,
      "lies beyond a pole of its coordinate system. Correct that system, or give it a sidecar with its spacing in metres.",
    );
  return keepsRows
    ? { spacing: isSideways(placing) ? { x: z, z: x } : { x, z } }
    : { spacing: { x, z }, orientation: orientationOf(placing) };
}

/** The band's own unit goes before that of the coordinate system, which still says whether they are depths. */
function metresPerHeightOf({ unitName, crs = {} }: Facts, { name, overruling }: Context): number {
  const { metresPerHeight = 1, heightFault } = crs;
  if (overruling?.metresPerUnit) return Math.sign(metresPerHeight);
  const named = unitName === undefined ? undefined : metresIn(unitName);
  // "Clarke's foot" is a foot too, and the system has its size exactly.
  if (named)
    return Math.abs(Math.abs(metresPerHeight) / named - 1) < 1e-4
      ? metresPerHeight
      : named * Math.sign(metresPerHeight);
  const fault =
    unitName === undefined ? heightFault : `has its heights in the unknown unit ${describe(unitName)}`;
  if (fault)
    throw invalidFile(name, `${fault}. Give it a sidecar such as {"unit": "metres"} or {"unit": "feet"}.`);
  return metresPerHeight;
}

function explainHeights({ unit }: Decoded, facts: Facts, context: Context): Meaning {
  const { format, reading, overruling, name } = context;
  const { scale = 1, offset = 0, unitName, placing, noData } = facts;
  // An encoding packs metres itself, and the no-data value of one colour says nothing of them.
  if (reading.encoding) return { unit };
  if (!Number.isFinite(scale + offset))
    throw invalidFile(name, "has a scale or an offset that is no number.");
  const isMeasured =
    scale !== 1 || offset !== 0 || unitName !== undefined || (format === "TIFF" && placing !== undefined);
  if (unit !== "metres" && (!isMeasured || (unit === "normalized" && overruling?.heightRange)))
    return { unit, noData };
  const metres = metresPerHeightOf(facts, context);
  return { unit: "metres", scale: scale * metres, offset: offset * metres, noData };
}

async function readMaskFile(
  { name, bytes }: NamedFile,
  { width, height }: Decoded,
): Promise<ArrayLike<number>> {
  const { readTiff } = await import("../tiff.js");
  const mask = await decoding(name, "TIFF", () => readTiff(bytes, name, {}));
  if (mask.width === width && mask.height === height) return mask.data;
  throw invalidFile(
    name,
    `is ${mask.width} × ${mask.height}, but its heightmap is ${width} × ${height}. Check that the two belong together.`,
  );
}

export async function explain(
  decoded: Decoded,
  found: Descriptions,
  context: Context,
): Promise<[Decoded, Meaning]> {
  const facts = await gatherFacts(decoded, found);
  return [
    found.mask ? { ...decoded, mask: await readMaskFile(found.mask, decoded) } : decoded,
    { ...explainPlace(decoded, facts, context), ...explainHeights(decoded, facts, context) },
  ];
}
