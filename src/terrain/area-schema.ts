import * as v from "valibot";
import type { Area } from "../base/geometry.js";
import { coordinate, fields } from "../base/schema.js";

export const areaSchema: v.GenericSchema<Area> = v.pipe(
  fields({ minX: coordinate(), minZ: coordinate(), maxX: coordinate(), maxZ: coordinate() }),
  v.check(
    (area) => area.maxX > area.minX && area.maxZ > area.minZ,
    ({ input }) => `must have maxX above minX and maxZ above minZ, got ${JSON.stringify(input)}.`,
  ),
);
