/**
 * The reading of release 0.1, on which saves were made. A save holds a fingerprint of its map, so these bits must never change. It
 * knows no companions, masks, untagged voids, orientation or EPSG systems.
 */
import type { GeoTIFFImage } from "geotiff";
import type { Heightmap } from "../../raster/heightmap.js";
import type { Decoded, Facts } from "./decoded.js";
import { DEGREES, METRES, spacingOf } from "./geo/crs.js";
import { clearValue, toHeightmap } from "./heights.js";

/** By EPSG's codes: the foot, and the US survey foot. */
const METRES_PER_UNIT: Readonly<Partial<Record<number, number>>> = { 9002: 0.3048, 9003: 1200 / 3937 };
const GEOGRAPHIC = 2;

function placingOf(image: GeoTIFFImage, isGeographic: boolean): Facts["placing"] {
  const { fileDirectory: tags } = image;
  if (!tags.hasTag("ModelPixelScale") && !tags.hasTag("ModelTransformation")) return undefined;
  const [x, z] = image.getResolution().map(Math.abs);
  if (!(x > 0 && z > 0 && Number.isFinite(x * z))) return undefined;
  const [, south = 0, , north = 0] = isGeographic ? image.getBoundingBox() : [];
  return { column: [x, 0], row: [0, -z], middleY: (south + north) / 2, couldBeDegrees: false };
}

export async function describeTiffAsFirstRelease(image: GeoTIFFImage): Promise<Facts> {
  const keys: Readonly<Record<string, unknown>> = image.getGeoKeys() ?? {};
  const { SCALE = 1, OFFSET = 0, UNITTYPE } = (await image.getGDALMetadata(0)) ?? {};
  const isInFeet = typeof UNITTYPE === "string" && /^(ft|foot|feet|us survey foot)$/i.test(UNITTYPE);
  const metres = METRES_PER_UNIT[Number(keys.VerticalUnitsGeoKey)] ?? (isInFeet ? 0.3048 : 1);
  const isGeographic = keys.GTModelTypeGeoKey === GEOGRAPHIC;
  const metresPerUnit = METRES_PER_UNIT[Number(keys.ProjLinearUnitsGeoKey)] ?? 1;
  return {
    placing: placingOf(image, isGeographic),
    crs: { grid: isGeographic ? DEGREES : { metresPerUnit } },
    scale: Number(SCALE) * metres,
    offset: Number(OFFSET) * metres,
    noData: image.getGDALNoData() ?? undefined,
  };
}

export function interpretAsFirstRelease(decoded: Decoded): Heightmap {
  const { placing, crs, scale, offset, noData } = decoded.facts ?? {};
  clearValue(decoded, noData);
  const spacing = placing && spacingOf(placing, crs?.grid ?? (placing.couldBeDegrees ? DEGREES : METRES));
  return toHeightmap(decoded, { unit: decoded.unit, scale, offset, spacing });
}
