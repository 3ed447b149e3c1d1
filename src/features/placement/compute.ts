/** The `compute` node. A vector is kept as three of the game's numbers. */
import type * as v from "valibot";
import { describe } from "../../base/errors.js";
import { lengthOf } from "../../base/geometry.js";
import { name } from "../../base/schema.js";
import { quoted } from "../../base/spelling.js";
import { inputEntry, nodeError, nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { BUILT_IN_ATTRIBUTES, columnOf } from "../scatter/nodes/filters.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { chanceOf, PointWriter, type Points } from "../scatter/points.js";
import { withHeights, withMeasure } from "../scatter/survey.js";
import { AXES, evaluate, type Value } from "./formula.js";
import { rootsOf } from "./frames.js";

/** Works out a number or a vector for each point. */
export const computeSchema = nodeOf("compute", {
  ...inputEntry,
  /** What it writes: "density", or one of the game's numbers. A vector is written as three, such as "wind.x". */
  attribute: name(),
  /** Such as `smoothstep(0.7, 1, normal.y) * density`. */
  formula: name(1024),
});

type ComputeNode = v.InferOutput<typeof computeSchema> & Planned;

const NAMES = [...BUILT_IN_ATTRIBUTES, "position", "normal", "random"];

/** That of the face which a point was put on, or else of the generated ground. */
function normalsOf(points: Points): Value {
  const [own, riseX, riseZ] = ["y", "riseX", "riseZ"].map((name) => points.read(name));
  return ["X", "Y", "Z"].map((axis, part) =>
    points.read(`normal${axis}`).map((given, at) => {
      if (!Number.isNaN(own[at] + given)) return given;
      return [-riseX[at], 1, -riseZ[at]][part] / lengthOf(riseX[at], 1, riseZ[at]);
    }),
  );
}

interface Setting {
  readonly path: string;
  readonly points: Points;
  /** Undefined lets any name be a number. */
  readonly numbers: readonly string[] | undefined;
  readonly stream: (name: string) => number;
}

/** The points have `root`, and all else of the ground that the formula names. The game's own names come first. */
function run(formula: string, { path, points, numbers, stream }: Setting): Value {
  let draws = 0;
  const refuse = (fault: string): never => {
    throw nodeError(path, `has a formula that ${fault}`);
  };
  const read = (name: string): Value => {
    if (numbers?.includes(name) || BUILT_IN_ATTRIBUTES.includes(name)) return [points.read(columnOf(name))];
    if (AXES.every((axis) => numbers?.includes(`${name}.${axis}`)))
      return AXES.map((axis) => points.read(columnOf(`${name}.${axis}`)));
    if (name === "position") return ["x", "root", "z"].map((column) => points.read(column));
    if (name === "normal") return normalsOf(points);
    if (name !== "random" && numbers)
      refuse(
        `reads ${describe(name)}, but its points have only the numbers ${quoted([...NAMES, ...numbers])}.`,
      );
    const own = stream(`random ${draws++}`);
    return [points.columns.key.map((key) => chanceOf(key, own))];
  };
  return evaluate(formula, { count: points.count, read, refuse });
}

function namesFor(attribute: string, value: Value): string[] {
  return value.length === 1 ? [attribute] : AXES.map((axis) => `${attribute}.${axis}`);
}

export function planCompute({ attribute, formula }: ComputeNode, { flow, path }: Planning): Planned {
  const numbers = [...flow.attributes].flatMap(([name, type]) => (type === "string" ? [] : name));
  const points = new PointWriter({ index: 0, key: 0 }).finish();
  const value = run(formula, { path, points, numbers: flow.isOpen ? undefined : numbers, stream: () => 0 });
  if (attribute === "density" && value.length === 1) return { numbers };
  if (NAMES.includes(attribute)) {
    const fault = attribute === "density" ? 'a vector to "density"' : describe(attribute);
    throw nodeError(
      path,
      `cannot write ${fault}. To set sizes, compute a number of your own and "remap" it.`,
    );
  }
  for (const name of namesFor(attribute, value)) {
    const type = flow.attributes.get(name) ?? "number";
    if (type !== "number") throw nodeError(path, `writes a number to ${describe(name)}, which is a ${type}.`);
    flow.attributes.set(name, type);
  }
  return { numbers };
}

export function compileCompute(
  { attribute, formula, numbers }: ComputeNode,
  context: NodeContext,
): NodeRunner {
  const { terrain, path } = context;
  const mentioned = new Set(formula.match(/\w+/g));
  return function* ([input]) {
    let points = mentioned.has("normal") ? yield* withHeights(terrain, input) : input;
    for (const name of BUILT_IN_ATTRIBUTES)
      if (mentioned.has(name)) points = yield* withMeasure(terrain, points, name);
    const root = mentioned.has("position") ? (yield* rootsOf(terrain, points)).roots : undefined;
    const stream = (name: string): number => context.stream(name);
    const value = run(formula, { path, points: points.with({ root }), numbers, stream });
    // A point whose result is no finite number lacks the attribute, or has no density.
    const lack = attribute === "density" ? 0 : NaN;
    const columns = namesFor(attribute, value).map((name, part): [string, Float64Array] => [
      columnOf(name),
      value[part].map((number) => (Number.isFinite(number) ? number : lack)),
    ]);
    return points.with(Object.fromEntries(columns));
  };
}
