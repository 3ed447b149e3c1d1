import * as v from "valibot";
import { fields, flag, listOf, name, numberIn } from "../../base/schema.js";

export const simplifySettings = {
  /** How far the surface may stray to reach the ratio: 0 allows 0.1% of the mesh's size, 0.5 allows 3%, and 1 allows anything, even across UV seams. */
  aggressiveness: v.optional(numberIn(0, 1), 0.8),
  /** The same limit in metres. It takes the place of the limit of `aggressiveness`. */
  maxError: v.optional(numberIn(0, 1e9)),
  /** Keeps every vertex of an open edge, so that neighbouring meshes still meet. */
  lockBorders: v.optional(flag(), false),
  /** Keeps every vertex where UVs jump or groups meet. Without it, such a seam only loses vertices along its own line. */
  lockSeams: v.optional(flag(), false),
  /** Keeps every vertex where the surface folds back on itself, as at the edge of a blade. */
  lockFolds: v.optional(flag(), false),
  /** How much bending normals count beside the shape. Higher values spend more triangles on curves. */
  curvature: v.optional(numberIn(0, 4), 0.25),
  /** Open edges this near each other, in metres, are treated as one seam and closed. Each side keeps its normals, UVs and colours. */
  linkDistance: v.optional(numberIn(0, 1e6), 0),
  /** Groups of leaf cards. Their cards become fewer and larger, so that a crown stays full. Default: those with a cut-out material, or none with `lockBorders`. */
  cards: v.optional(listOf(name(), 0, 1024)),
};

export const simplifySchema = fields({
  /** The share of the triangles to keep. More remain where the locks or the error's limit require it. */
  ratio: v.optional(numberIn(0, 1), 0.5),
  ...simplifySettings,
});

/** The options of `simplifyMesh`. */
export type SimplifyOptions = v.InferInput<typeof simplifySchema>;

export type SimplifySettings = Omit<v.InferOutput<typeof simplifySchema>, "ratio">;
