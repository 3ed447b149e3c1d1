/** The `custom` node: one of the game's own point operators, which sees one point at a time. */
import { checkFinite, checkNumber, invalidArgument } from "../../base/arguments.js";
import { describe } from "../../base/errors.js";
import { hashToUnit, mixHash } from "../../base/hash.js";
import { quoted } from "../../base/spelling.js";
import { operatorFailure, placeOf } from "../../terrain/custom/failure.js";
import type { OperatorPoint } from "../../terrain/custom/operator.js";
import { MOVE_SLACK, type AttributeType, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { childrenOf } from "../scatter/nodes/children.js";
import { operatorStarterOf, type CustomNode } from "../scatter/nodes/custom.js";
import { SCALE_LIMITS } from "../scatter/nodes/dressing.js";
import { columnOf } from "../scatter/nodes/filters.js";
import { withHeights } from "../scatter/survey.js";

type Value = OperatorPoint["attributes"][string];

/** Between the values of an attribute and the numbers of its column, where NaN stands for none. */
function codingOf(name: string, type: AttributeType, texts: readonly string[]) {
  const expected = type === "string" ? `one of the texts that are declared (${quoted(texts)})` : `a ${type}`;
  const path = `point.attributes.${name}`;
  return {
    name,
    decode: (code: number): Value =>
      Number.isNaN(code)
        ? undefined
        : type === "string"
          ? texts[code]
          : type === "boolean"
            ? code === 1
            : code,
    encode(value: Value): number {
      if (value === undefined) return NaN;
      if (typeof value !== type || (typeof value === "string" && !texts.includes(value)))
        throw invalidArgument(path, expected, value);
      return typeof value === "string" ? texts.indexOf(value) : checkFinite(path, Number(value));
    },
  };
}

function checkMove(dx: number, dz: number, reach: number): void {
  const distance = Math.sqrt(dx * dx + dz * dz);
  if (distance <= (reach && reach + MOVE_SLACK)) return;
  throw new Error(
    `visit moved the point by ${distance} m, beyond its reach of ${reach} m. State a greater reach`,
  );
}

export function compileCustom(node: CustomNode, context: NodeContext): NodeRunner {
  const { terrain, path, texts } = context;
  const { operator, rule } = operatorStarterOf(terrain.recipe.features)("point", node, terrain.recipe, path);
  const { reach = 0 } = rule;
  const codings = (node.attributes ?? []).map(([name, type]) => codingOf(name, type, texts));
  const known = new Set(codings.map(({ name }) => name));
  const stream = context.stream("draws");

  return function* ([input]) {
    const points = yield* withHeights(terrain, input);
    const [x, z, scale, yaw, density] = ["x", "z", "scale", "yaw", "density"].map((name) =>
      points.read(name).slice(),
    );
    const values = codings.map(({ name }) => points.read(columnOf(name)).slice());
    const heights = points.read("height");
    const kept: number[] = [];
    let [key, draws] = [0, 0];
    const attributes: OperatorPoint["attributes"] = {};
    const random = (): number => hashToUnit(mixHash(key, draws++));
    const point = { x: 0, z: 0, height: 0, scale: 1, yaw: 0, density: 1, keep: true, attributes, random };

    const load = (at: number): void => {
      key = mixHash(stream, points.columns.key[at]);
      draws = 0;
      point.x = x[at];
      point.z = z[at];
      point.height = heights[at];
      point.scale = scale[at];
      point.yaw = yaw[at];
      point.density = density[at];
      point.keep = true;
      for (let index = 0; index < codings.length; index++)
        attributes[codings[index].name] = codings[index].decode(values[index][at]);
    };
    const store = (at: number): void => {
      checkMove(checkFinite("point.x", point.x) - x[at], checkFinite("point.z", point.z) - z[at], reach);
      // Nodes that each keep to the limits may together pass them.
      if (point.scale !== scale[at])
        scale[at] = checkNumber("point.scale", point.scale, SCALE_LIMITS[0], SCALE_LIMITS[1]);
      yaw[at] = checkNumber("point.yaw", point.yaw, -1e6, 1e6);
      density[at] = checkFinite("point.density", point.density);
      for (let index = 0; index < codings.length; index++)
        values[index][at] = codings[index].encode(attributes[codings[index].name]);
      x[at] = point.x;
      z[at] = point.z;
    };

    for (let at = 0; at < points.count; at++) {
      load(at);
      try {
        rule.visit(point);
        if (point.attributes !== attributes)
          throw new Error("visit replaced point.attributes. Set its keys instead");
        for (const name in attributes)
          if (!known.has(name))
            throw new Error(`visit set the attribute ${describe(name)}. Declare it in its attributes`);
        if (point.keep) store(at);
      } catch (error) {
        throw operatorFailure(
          operator,
          `in the node ${JSON.stringify(path)} ${placeOf(x[at], z[at])}`,
          error,
        );
      }
      if (point.keep) kept.push(at);
      if ((at + 1) % terrain.pointsPerStep === 0) yield;
    }

    const own = Object.fromEntries(codings.map(({ name }, index) => [columnOf(name), values[index]]));
    const changed = points.with({ ...own, x, z, scale, yaw, density });
    // A moved point gets another name, so that set operators never take it for the one that it was.
    return reach > 0 ? childrenOf(changed, context, kept) : changed.pick(kept);
  };
}
