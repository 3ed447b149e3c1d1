/** What a TIFF's tags say of its place and its heights. After the OGC GeoTIFF standard 1.1, and GDAL's own tags. */
import type { GeoTIFFImage } from "geotiff";
import type { Facts } from "../decoded.js";
import { degreesOf, WGS_84, type Crs, type Cylinder } from "./crs.js";
import * as epsg from "./epsg.js";
import { placingOf, type Placing } from "./placing.js";
import { readCrs } from "./prj.js";

type Keys = Readonly<Record<string, unknown>>;

const [PROJECTED, GEOGRAPHIC] = [1, 2];
const USER_DEFINED = 32767;
const CYLINDERS: Readonly<Partial<Record<number, Cylinder["method"]>>> = {
  7: "mercator",
  17: "equidistant",
  28: "equal-area",
};

function numberAt(keys: Keys, name: string): number | undefined {
  const value = keys[`${name}GeoKey`];
  return typeof value === "number" ? value : undefined;
}

function codeAt(keys: Keys, name: string): number | undefined {
  const code = numberAt(keys, name);
  return code === 0 || code === USER_DEFINED ? undefined : code;
}

function ellipsoidOf(keys: Keys): typeof WGS_84 {
  const [radius, minor, inverse] = ["GeogSemiMajorAxis", "GeogSemiMinorAxis", "GeogInvFlattening"].map(
    (name) => numberAt(keys, name),
  );
  if (!radius) return WGS_84;
  return { radius, flattening: inverse ? 1 / inverse : 1 - (minor ?? radius) / radius };
}

function ownCylinderOf(keys: Keys, metresPerUnit: number): Cylinder | undefined {
  const method = CYLINDERS[numberAt(keys, "ProjCoordTrans") ?? 0];
  if (!method) return epsg.cylinderOfConversion(codeAt(keys, "Projection"));
  const parallel = numberAt(keys, "ProjStdParallel1");
  return {
    method,
    parallel: parallel ?? 0,
    scale: parallel ? 1 : (numberAt(keys, "ProjScaleAtNatOrigin") ?? 1),
    equatorY: (numberAt(keys, "ProjFalseNorthing") ?? 0) * metresPerUnit,
    ...ellipsoidOf(keys),
  };
}

/** ArcGIS writes a system that has no code as well-known text, in a key meant for remarks. */
function citedCrs(keys: Keys): Crs {
  const [, text] =
    /ESRI PE String = ([^|]+)/.exec(`${String(keys.PCSCitationGeoKey)}|${String(keys.GTCitationGeoKey)}`) ??
    [];
  return text ? readCrs(text) : {};
}

function unknown(kind: string, code: number | undefined): string {
  return `has the ${kind} EPSG:${code}, which is not known`;
}

/** A key for the unit goes before the unit of the system's code. */
function gridOf(keys: Keys): Pick<Crs, "grid" | "gridFault"> {
  const [model, code, unit] = ["GTModelType", "ProjectedCSType", "ProjLinearUnits"].map((name) =>
    codeAt(keys, name),
  );
  const [datum, angle] = ["GeographicType", "GeogAngularUnits"].map((name) => codeAt(keys, name));
  const cited = citedCrs(keys);
  if (!code && cited.grid) return cited;
  if (
    model === GEOGRAPHIC ||
    (datum && !model && !code && !unit && keys.ProjCoordTransGeoKey === undefined)
  ) {
    const radians = numberAt(keys, "GeogAngularUnitSize");
    const degreesPerUnit = angle
      ? epsg.degreesIn(angle)
      : radians
        ? degreesOf(radians)
        : epsg.degreesOfSystem(datum);
    return { grid: { degreesPerUnit, radius: ellipsoidOf(keys).radius } };
  }
  const stated = unit ? epsg.metresIn(unit) : numberAt(keys, "ProjLinearUnitSize");
  if (unit && !stated) return { gridFault: unknown("unit", unit) };
  if (code) {
    const system = epsg.projectedSystem(code, stated);
    return system ?? (cited.grid ? cited : { gridFault: unknown("coordinate system", code) });
  }
  if (model !== PROJECTED && !stated) return {};
  return { grid: { metresPerUnit: stated ?? 1, cylinder: ownCylinderOf(keys, stated ?? 1) } };
}

function heightsOf(keys: Keys): Pick<Crs, "metresPerHeight" | "heightFault"> {
  const [code, unit] = ["VerticalCSType", "VerticalUnits"].map((name) => codeAt(keys, name));
  const ofSystem = code ? epsg.metresOfVerticalSystem(code) : citedCrs(keys).metresPerHeight;
  const stated = unit && epsg.metresIn(unit);
  if (unit)
    return stated
      ? { metresPerHeight: stated * Math.sign(ofSystem ?? 1) }
      : { heightFault: unknown("unit", unit) };
  return code && !ofSystem
    ? { heightFault: unknown("system of heights", code) }
    : { metresPerHeight: ofSystem };
}

/** GDAL takes a negative scale for a mistake, and such a map for north-up. */
function placingIn(image: GeoTIFFImage): Placing | undefined {
  const { fileDirectory: tags } = image;
  const [scaleX = 0, scaleY = 0] = tags.getValue("ModelPixelScale") ?? [];
  const [column = 0, row = 0, , x = 0, y = 0] = tags.getValue("ModelTiepoint") ?? [];
  const [columnX, rowX, , left, columnY, rowY, , top] = tags.getValue("ModelTransformation") ?? [];
  const transform =
    scaleX !== 0 && scaleY !== 0
      ? [x - column * scaleX, scaleX, 0, y + row * Math.abs(scaleY), 0, -Math.abs(scaleY)]
      : [left, columnX, rowX, top, columnY, rowY];
  return placingOf(transform, image.getWidth(), image.getHeight());
}

/** With a system of heights, the third part of the scale and of the tie point apply to the samples. */
function ownScaling({ fileDirectory: tags }: GeoTIFFImage): Pick<Facts, "scale" | "offset"> {
  const [, , scale] = tags.getValue("ModelPixelScale") ?? [];
  const [, , sample = 0, , , height = 0] = tags.getValue("ModelTiepoint") ?? [];
  return scale ? { scale, offset: height - sample * scale } : {};
}

export async function describeTiff(image: GeoTIFFImage): Promise<Facts> {
  const keys: Keys = image.getGeoKeys() ?? {};
  const { SCALE, OFFSET, UNITTYPE } = (await image.getGDALMetadata(0)) ?? {};
  const crs = { ...gridOf(keys), ...heightsOf(keys) };
  const hasHeights = crs.metresPerHeight !== undefined && image.getSamplesPerPixel() === 1;
  const isStated = SCALE !== undefined || OFFSET !== undefined;
  return {
    placing: placingIn(image),
    crs,
    noData: image.getGDALNoData() ?? undefined,
    unitName: typeof UNITTYPE === "string" ? UNITTYPE : undefined,
    ...(isStated
      ? { scale: Number(SCALE ?? 1), offset: Number(OFFSET ?? 0) }
      : hasHeights && ownScaling(image)),
  };
}
