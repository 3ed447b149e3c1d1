/** A grid as a list of points: an x, a y and a height on each line, in any order. */
import { describe } from "../../base/errors.js";
import type { Decoded } from "./decoded.js";
import { checkSize, heightOrGap, invalidFile } from "./file.js";
import { placingOf } from "./geo/placing.js";
import { numberOf, partsOf } from "./text.js";

/** Of the x, the y and the height, at the start of a column's name. */
const COLUMN_NAMES = [
  /^((point|coord)[_ ]?)?(x(?![a-z])|lon|lng|east|e$|rechts|ost)/,
  /^((point|coord)[_ ]?)?(y(?![a-z])|lat|north|n$|hoch|nord)/,
  /^((point|coord)[_ ]?)?(z(?![a-z])|alt|height|ele|h$|h(ö|oe)he|value|grid_code|depth)/,
];
const COMMENT = /^(#|\/\/|\/\*|%|!)/;
/** A title may come before the names of the columns. */
const MOST_HEADER_LINES = 32;
/** Places that differ by less than this share of the map's side are one, written with other digits. */
const SAME_PLACE = 1e-5;
/** Scattered points lie on a grid too, that of their last digit, but they fill next to none of it. */
const LEAST_FILLED = 0.01;
const THOUSANDS = /^[-+]?\d{1,3}([,. '’]\d{3})+[,.]\d+$/;
/** A height such as 1,200 may be 1.2 or 1200. */
const EITHER_COMMA = /^[-+]?[1-9],\d{3}$/;
const NO_THOUSANDS = "Save it without marks between thousands";
const TO_GRID = "Make a grid of scattered points first, as `gdal_grid` does.";

/** Where another mark parts the numbers, a comma is a decimal point. */
function separatorOf(line: string): RegExp {
  const [mark] = [";", "\t", "|"].filter((mark) => line.includes(mark));
  if (mark) return mark === "\t" && !line.includes(" ") ? /\t/ : mark === "\t" ? /\s+/ : /\s*[;|]\s*/;
  return /,\s|\s,/.test(line) || line.split(/\s+/).length < 3 ? /\s*,\s*/ : /\s+/;
}

function cellsOf(line: string, separator: RegExp): string[] {
  const bare = (cell: string): string => cell.replace(/^["']\s*|\s*["']$/g, "");
  if (!line.includes('"')) return line.split(separator).map(bare);
  // A comma in a quoted number is no separator.
  return line
    .replace(/"[-+]?\d[\d.]*(,\d+|(,\d{3})+(\.\d+)?)"/g, (number) => number.replaceAll(",", "\0"))
    .split(separator)
    .map((cell) => bare(cell).replaceAll("\0", ","));
}

/** The columns of the x, the y and the height, if this line names them all. */
function columnsNamedBy(line: string): { columns: number[]; isDepth: boolean } | undefined {
  const text = line
    .replace(COMMENT, "")
    .replace(/\s*[([][^)\]]*[)\]]/g, "")
    .trim()
    .toLowerCase();
  const names = cellsOf(text, /[;|,]/.test(text) ? /\s*[;|,]\s*/ : text.includes("\t") ? /\t/ : /\s+/);
  const columns = COLUMN_NAMES.map((pattern) => names.findIndex((name) => pattern.test(name)));
  if (columns[0] < 0 || columns[1] < 0) return undefined;
  // The height may be called after its map.
  if (columns[2] < 0)
    columns[2] = names.findIndex((name, at) => !columns.includes(at) && !/^(|[fo]?id|index)$/.test(name));
  return columns[2] < 0 ? undefined : { columns, isDepth: names[columns[2]].startsWith("depth") };
}

/** Three numbers for each. */
function readPoints(file: Uint8Array, name: string): Float64Array {
  let [points, length, lineNumber] = [new Float64Array(3 << 10), 0, 0];
  let [columns, isDepth] = [[0, 1, 2], false];
  let separator: RegExp | undefined;
  let [doubt, hasDecimalComma] = ["", false];
  // eslint-disable-next-line no-control-regex -- A Ctrl+Z ends a file from DOS.
  for (const whole of partsOf(file, name, /\r*\n|\r(?=[^\r\n])|\x1a/)) {
    lineNumber++;
    const line = whole.trim();
    if (/^[\s,;|"]*$/.test(line) || (separator && COMMENT.test(line))) continue;
    const cells = cellsOf(line, separator ?? separatorOf(line));
    const x = numberOf(cells[columns[0]] ?? "") ?? NaN;
    const y = numberOf(cells[columns[1]] ?? "") ?? NaN;
    const z = cells[columns[2]] === "" ? NaN : numberOf(cells[columns[2]] ?? "");
    if (z === undefined || !Number.isFinite(x + y)) {
      const grouped = columns.map((column) => cells[column] ?? "").find((cell) => THOUSANDS.test(cell));
      if (grouped)
        throw invalidFile(name, `has ${describe(grouped)} on line ${lineNumber}. ${NO_THOUSANDS}.`);
      // Two numbers of three are a faulty point, and no title.
      if (separator ?? ([x, y, z].filter(Number.isFinite).length === 2 || lineNumber > MOST_HEADER_LINES))
        throw invalidFile(
          name,
          `must have an x, a y and a height on line ${lineNumber}, got ${describe(line)}.`,
        );
      ({ columns, isDepth } = columnsNamedBy(line) ?? { columns, isDepth });
      continue;
    }
    separator ??= separatorOf(line);
    if (
      line.includes(".") &&
      line.includes(",") &&
      cells.some((cell) => cell.includes(",") && numberOf(cell) !== undefined)
    )
      throw invalidFile(
        name,
        `has decimal points and commas on line ${lineNumber}: ${describe(line)}. ${NO_THOUSANDS}.`,
      );
    if (!hasDecimalComma && line.includes(",")) {
      const height = cells[columns[2]];
      if (EITHER_COMMA.test(height)) doubt ||= `${describe(height)} on line ${lineNumber}`;
      else if (height.includes(",")) hasDecimalComma = true;
      hasDecimalComma ||= columns.some((column) => /\d{4},|,(\d\d?|\d{4,})$/.test(cells[column]));
    }
    if (length === points.length) {
      checkSize(name, length / 3, 1);
      const longer = new Float64Array(2 * length);
      longer.set(points);
      points = longer;
    }
    points[length++] = x;
    points[length++] = y;
    points[length++] = z;
  }
  if (length === 0) throw invalidFile(name, "has no line with an x, a y and a height.");
  if (doubt && !hasDecimalComma)
    throw invalidFile(
      name,
      `has ${doubt}, whose comma may mark decimals or thousands. ${NO_THOUSANDS}, and with decimal points.`,
    );
  // Some tools write depths as numbers below 0 already.
  if (isDepth && points.some((z, at) => at % 3 === 2 && z > 0))
    throw invalidFile(
      name,
      'has a column of depths, which may count up or down. Make them heights, and call the column "z".',
    );
  return points.subarray(0, length);
}

/** The evenly spaced lines that one coordinate of the points lies on. */
function linesOf(points: Float64Array, axis: 0 | 1, name: string) {
  const distinct = new Set<number>();
  for (let at = axis; at < points.length; at += 3)
    if (distinct.add(points[at]).size > 10 / SAME_PLACE)
      throw invalidFile(name, `holds scattered points. ${TO_GRID}`);
  const places = Float64Array.from(distinct).sort();
  const [first, extent] = [places[0], places[places.length - 1] - places[0]];
  if (extent === 0) throw invalidFile(name, `has the same ${"xy"[axis]} on every line, so it is no grid.`);
  const steps = places
    .map((place, at) => place - places[at - 1])
    .filter((step) => step > SAME_PLACE * extent);
  // Rounded coordinates make the steps unequal, and their mean is then the true one.
  const least = steps.reduce((a, b) => Math.min(a, b), extent);
  const singles = steps.filter((step) => step < 1.6 * least);
  const usual = singles.reduce((a, b) => a + b, 0) / singles.length;
  const count = 1 + steps.reduce((sum, step) => sum + Math.round(step / usual), 0);
  const step = extent / (count - 1);
  const isAstray = (place: number): boolean =>
    !(Math.abs((place - first) / step - Math.round((place - first) / step)) <= 0.25);
  if (places.some(isAstray))
    throw invalidFile(
      name,
      `has points that are not evenly spaced along ${"xy"[axis]}, as at ${places.find(isAstray)}. ${TO_GRID}`,
    );
  return { first, step, count };
}

export function readXyz(file: Uint8Array, name: string): Decoded {
  const points = readPoints(file, name);
  const [across, up] = [linesOf(points, 0, name), linesOf(points, 1, name)];
  const [width, height] = [across.count, up.count];
  if (points.length / 3 < LEAST_FILLED * width * height)
    throw invalidFile(name, `holds scattered points. ${TO_GRID}`);
  checkSize(name, width, height);
  const data = new Float32Array(width * height).fill(NaN);
  for (let at = 0; at < points.length; at += 3) {
    const row = height - 1 - Math.round((points[at + 1] - up.first) / up.step);
    const index = row * width + Math.round((points[at] - across.first) / across.step);
    const value = Math.fround(heightOrGap(points[at + 2]));
    if (Math.abs(data[index] - value) > 0)
      throw invalidFile(name, `has two heights at ${points[at]}, ${points[at + 1]}. Keep one of them.`);
    if (!Number.isNaN(value)) data[index] = value;
  }
  const [west, north] = [across.first - across.step / 2, up.first + (height - 0.5) * up.step];
  const placing = placingOf([west, across.step, 0, north, 0, -up.step], width, height);
  return { width, height, data, unit: "metres", facts: { placing } };
}
