/** A coordinate system as text: well-known text in OGC's two versions or Esri's, or Arc/Info's older list of keys. */
import { BACKWARDS, degreesOf, WGS_84, type Crs, type Cylinder, type Grid } from "./crs.js";
import { isNoUnit, metresIn, US_FOOT } from "./units.js";

/** Such as `UNIT["foot", 0.3048]`. */
interface Node {
  readonly keyword: string;
  readonly values: string[];
  readonly children: Node[];
}

const MAX_DEPTH = 32;
const BEHRMANN_PARALLEL = 30;
const PROJECTED = /^(PROJ(CS|CRS|ECTEDCRS)|LOCAL_CS|ENG(INEERING)?CRS)$/;
const GEOGRAPHIC = /^GEO(GCS|[GD]CRS|(GRAPH|DET)ICCRS)$/;
const UNIT = /^(LENGTH|ANGLE)?UNIT$/;

const CYLINDERS: readonly (readonly [RegExp, Cylinder["method"]])[] = [
  [/^(popular.*)?mercator/i, "mercator"],
  [/equirectangular|equidistant.cylindrical|plate.carr|simple.cylindrical/i, "equidistant"],
  [/cylindrical.equal.area|behrmann/i, "equal-area"],
];

/** Esri writes two systems one after the other, so they get a common root. */
function parseWkt(text: string): Node {
  const open: Node[] = [{ keyword: "", values: [], children: [] }];
  for (const [token, quoted, word, bracket] of text.matchAll(
    /"((?:[^"]|"")*)"|([^\s",[\]()]+)\s*([[(])?|[\])]/g,
  )) {
    const parent = open[open.length - 1];
    if (bracket) {
      const node = { keyword: word.toUpperCase(), values: [], children: [] };
      parent.children.push(node);
      if (open.push(node) > MAX_DEPTH) throw new Error("it nests too deeply");
    } else if (token !== "]" && token !== ")") parent.values.push(quoted ?? word);
    else if (open.length > 1) open.pop();
  }
  if (open.length > 1) throw new Error(`its ${open[1].keyword} does not end`);
  return open[0];
}

function* nodesIn(node: Node, keyword: RegExp): Generator<Node, undefined> {
  for (const child of node.children) {
    if (keyword.test(child.keyword)) yield child;
    yield* nodesIn(child, keyword);
  }
}

const firstIn = (node: Node, keyword: RegExp): Node | undefined => nodesIn(node, keyword).next().value;
const axesOf = (node: Node): Node[] => node.children.filter(({ keyword }) => keyword === "AXIS");
const methodOf = (system: Node): string => firstIn(system, /^(PROJECTION|METHOD)$/)?.values[0] ?? "";
const directionOf = (axis: Node): string => axis.values[1]?.toLowerCase();

/** In metres or radians. It belongs to the node or to its first axis. */
function unitOf(node: Node): number | undefined {
  const unit = [node, ...axesOf(node)]
    .flatMap(({ children }) => children)
    .find(({ keyword }) => UNIT.test(keyword));
  if (unit && !(Number(unit.values[1]) > 0)) throw new Error(`its unit ${unit.values[0]} has no size`);
  return unit && Number(unit.values[1]);
}

function parameterOf(system: Node, name: RegExp): Node | undefined {
  return [...nodesIn(system, /^PARAMETER$/)].find(({ values }) => name.test(values[0]));
}

function ellipsoidOf(system: Node): typeof WGS_84 {
  const ellipsoid = firstIn(system, /^(SPHEROID|ELLIPSOID)$/);
  if (!ellipsoid) return WGS_84;
  const [, radius, inverse] = ellipsoid.values.map(Number);
  return { radius: radius * (unitOf(ellipsoid) ?? 1), flattening: inverse > 0 ? 1 / inverse : 0 };
}

function cylinderOf(system: Node, metresPerUnit: number): Cylinder | undefined {
  const name = methodOf(system);
  const [, method] = CYLINDERS.find(([pattern]) => pattern.test(name)) ?? [];
  if (!method) return undefined;
  const valueOf = (pattern: RegExp): number | undefined =>
    parameterOf(system, pattern)?.values.map(Number)[1];
  const { radius, flattening } = ellipsoidOf(system);
  const northing = parameterOf(system, /false.northing/i);
  // Web Mercator treats the ellipsoid as a sphere.
  const isOnSphere = /pseudo.mercator|sphere|web.mercator/i.test(`${name} ${system.values[0]}`);
  return {
    method,
    parallel: valueOf(/standard.parallel/i) ?? (/behrmann/i.test(name) ? BEHRMANN_PARALLEL : 0),
    scale: valueOf(/scale.factor/i) ?? 1,
    equatorY: northing ? Number(northing.values[1]) * (unitOf(northing) ?? metresPerUnit) : 0,
    radius,
    flattening: isOnSphere ? 0 : flattening,
  };
}

function gridOf(system: Node): Pick<Crs, "grid" | "gridFault"> {
  if (GEOGRAPHIC.test(system.keyword))
    return {
      grid: {
        degreesPerUnit: degreesOf(unitOf(system) ?? Math.PI / 180),
        radius: ellipsoidOf(system).radius,
      },
    };
  const directions = axesOf(system).slice(0, 2).map(directionOf);
  const method = methodOf(system);
  // Around a pole, both axes point south, or both north.
  const isBackwards =
    // Esri gives Krovak's system a quarter turn where its axes point east and north.
    (/krovak/i.test(method) && Number(parameterOf(system, /^xy.plane.rotation$/i)?.values[1]) === 0) ||
    directions.includes("west") ||
    (directions.includes("south") && directions.includes("east")) ||
    /south.orientated/i.test(method);
  const metresPerUnit = unitOf(system) ?? 1;
  return {
    grid: { metresPerUnit, cylinder: cylinderOf(system, metresPerUnit) },
    ...(isBackwards && { gridFault: BACKWARDS }),
  };
}

function metresPerHeightOf(root: Node): number | undefined {
  const system = firstIn(root, /^VERT(_?CS|(ICAL)?CRS)$/);
  const axis = [...nodesIn(root, /^AXIS$/)].find((axis) => ["up", "down"].includes(directionOf(axis)));
  const metres = (system ?? axis) && unitOf((system ?? axis) as Node);
  const isDown =
    (axis && directionOf(axis) === "down") ||
    (system && Number(parameterOf(system, /^direction$/i)?.values[1]) < 0);
  return isDown ? -(metres ?? 1) : metres;
}

/** A unit is a name, or how many of it make a metre. */
function readKeys(text: string): Crs {
  const valueOf = (key: string): string =>
    new RegExp(`^\\s*${key}[ \\t]+(\\S+)`, "im").exec(text)?.[1].toUpperCase() ?? "";
  const metresOf = (unit: string): number | undefined => {
    if (isNoUnit(unit)) return undefined;
    const metres = unit === "FEET" ? US_FOOT : Number(unit) > 0 ? 1 / Number(unit) : metresIn(unit);
    if (metres === undefined) throw new Error(`it has the unknown unit ${unit}`);
    return metres;
  };
  const [projection, units] = ["projection", "units"].map(valueOf);
  const grid: Grid =
    projection === "GEOGRAPHIC"
      ? { degreesPerUnit: { DS: 1 / 3600, DM: 1 / 60, RADIANS: 180 / Math.PI }[units] ?? 1 }
      : { metresPerUnit: metresOf(units) ?? 1 };
  const isCylinder = CYLINDERS.some(([pattern]) => pattern.test(projection));
  return {
    grid,
    metresPerHeight: metresOf(valueOf("zunits")),
    ...(isCylinder && { gridFault: `has a ${projection} projection in Arc/Info's old form` }),
  };
}

/** Damage is thrown as a plain Error. */
export function readCrs(text: string): Crs {
  if (/^\s*projection[ \t]+\w/im.test(text)) return readKeys(text);
  // ArcGIS writes an id in braces for an unknown system.
  if (/^\s*(\{[\w-]+\})?\s*$/.test(text)) return {};
  const root = parseWkt(text);
  const system = firstIn(root, PROJECTED) ?? firstIn(root, GEOGRAPHIC);
  const metresPerHeight = metresPerHeightOf(root);
  if (!system && !metresPerHeight) throw new Error("it names no coordinate system in well-known text");
  return { ...(system && gridOf(system)), metresPerHeight };
}
