/** The `shade` node. */
import * as v from "valibot";
import { Noise3 } from "../../base/noise3.js";
import { linearColor, smoothStep } from "../../base/portable.js";
import { hexColor, listOf, numberIn } from "../../base/schema.js";
import { inputEntry, nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";

/** Tints points in patches, so that neighbours are alike: from healthy to dry, say. */
export const shadeSchema = nodeOf("shade", {
  ...inputEntry,
  /** A colour between these two multiplies its own. */
  tint: listOf(hexColor(), 2, 2),
  /** About twice the width of a patch. */
  wavelength: v.optional(numberIn(0.1, 1e6), 30),
});

export function compileShade(node: v.InferOutput<typeof shadeSchema>, context: NodeContext): NodeRunner {
  const noise = new Noise3(
    { wavelength: node.wavelength, amplitude: 1, octaves: 2 },
    context.stream("patches"),
  );
  const [first, second] = node.tint.map(linearColor);
  return ([points]) => {
    const { x, z } = points.columns;
    const shares = points.map((at) => smoothStep(0.5 + noise.at(x[at], 0, z[at])));
    const [red, green, blue] = ["red", "green", "blue"].map((name, part) =>
      points.read(name).map((own, at) => own * (first[part] + (second[part] - first[part]) * shares[at])),
    );
    return points.with({ red, green, blue });
  };
}
