/** Looks up EPSG's codes. */
import { BACKWARDS, type Crs, type Cylinder } from "./crs.js";
import * as tables from "./epsg-codes.js";

/** `list` holds pairs of numbers in base 36: how many codes are left out, and how many follow. A run of one has no second number. */
function has(list: string, code: number): boolean {
  let next = 0;
  for (const run of list.split(" ")) {
    const [skipped, length = 1] = run.split("+").map((digits) => parseInt(digits, 36));
    next += skipped + length;
    if (code < next) return code >= next - length;
  }
  return false;
}

function valueFor(table: readonly (readonly [number, string])[], code: number): number | undefined {
  return table.find(([, list]) => has(list, code))?.[0];
}

export function metresIn(unit: number): number | undefined {
  return tables.METRES_BY_UNIT[unit];
}

/** The other units of angles are ways to write degrees. */
export function degreesIn(unit: number): number {
  return tables.DEGREES_BY_UNIT[unit] ?? 1;
}

export function degreesOfSystem(code = 0): number {
  return valueFor(tables.GEOGRAPHIC_SYSTEMS, code) ?? 1;
}

/** Negative for depths. */
export function metresOfVerticalSystem(code: number): number | undefined {
  return valueFor(tables.VERTICAL_SYSTEMS, code);
}

function cylinderWhere(key: "systems" | "conversions", code = 0): Cylinder | undefined {
  return tables.CYLINDERS.find((cylinder) => cylinder[key].includes(code));
}

export function cylinderOfConversion(code: number | undefined): Cylinder | undefined {
  return cylinderWhere("conversions", code);
}

/** Undefined for an unknown code, unless the file states its unit. */
export function projectedSystem(
  code: number,
  statedUnit?: number,
): Pick<Crs, "grid" | "gridFault"> | undefined {
  const metresPerUnit = statedUnit ?? valueFor(tables.PROJECTED_SYSTEMS, code);
  if (!metresPerUnit) return undefined;
  const grid = { metresPerUnit, cylinder: cylinderWhere("systems", code) };
  return { grid, ...(has(tables.BACKWARD_SYSTEMS, code) && { gridFault: BACKWARDS }) };
}
