import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { oneOf } from "../../base/schema.js";
import { gridEntries, type GridExportOptions } from "./job.js";

/** The options of an export that is a colour image. */
export interface ImageExportOptions extends GridExportOptions {
  /** "png", the default, and "jpeg" hold bytes. "exr" holds linear 32-bit floats. */
  format?: "png" | "jpeg" | "exr";
}

export function imageEntries(): v.ObjectEntries {
  return { ...gridEntries(), format: v.optional(oneOf(["png", "jpeg", "exr"])) };
}

/** An image is held whole, and then takes about 270 MB. */
export function checkImageSize(width: number, height: number, format: ImageExportOptions["format"]): void {
  const side = format === "exr" ? 4104 : 8200;
  if (width * height <= side * side && Math.max(width, height) <= 65535) return;
  throw new WorldError(
    "limit-exceeded",
    `The area comes to ${width} × ${height} pixels, more than the limit of ${side} × ${side}, or of 65535 along a side. ` +
      "Raise the spacing, or take a smaller area.",
  );
}
