/** A definition's `sites` and `roads`. */
import * as v from "valibot";
import { MAX_HEIGHT, MAX_VOLUME_COORDINATE } from "../../math/geometry.js";
import { polygonOf } from "../../math/polygon.js";
import { fields, fieldsOfPoint, flag, listOf, name, numberIn } from "../../math/schema.js";
import { splineEntries } from "../../math/splines/pieces.js";

const MAX_SITES = 4096;
const MAX_CORNERS = 256;
const MAX_ROADS = 1024;
export const MAX_ROAD_POINTS = 16_384;
export const DEFAULT_GRADE = 0.12;
export const DEFAULT_WIDTH = 6;
export const GRADES = [0.005, 1] as const;
export const WIDTHS = [0.5, 200] as const;

const place = () => numberIn(-MAX_VOLUME_COORDINATE, MAX_VOLUME_COORDINATE);
const height = () => numberIn(-MAX_HEIGHT, MAX_HEIGHT);
const tilt = (least: number) => numberIn(least, 0.7, `an angle in radians, from ${least} to 0.7`);

const siteSchema = fields({
  name: v.optional(name()),
  /** The corners of the level ground. */
  points: polygonOf(MAX_CORNERS, place()),
  /** Default: the mean of the ground there, and above any water. */
  height: v.optional(height()),
  /** The width of the soft edge around it. Default: wide enough for a slope of about 30°. */
  falloff: v.optional(numberIn(0, 1000)),
  /** What it is painted with. Default: the materials' own rules. */
  material: v.optional(name()),
  /** No plant stands on it. All but cover keep this much further off. */
  clearance: v.optional(numberIn(0, 200), 2),
});

const pointSchema = fieldsOfPoint({
  x: place(),
  /** Pins the road's height. Default: it follows the ground. */
  y: v.optional(height()),
  z: place(),
  /** Default: the road's. */
  width: v.optional(numberIn(...WIDTHS)),
  /** Raises the right side. Default: as `bank` says. */
  roll: v.optional(tilt(-0.7)),
  /** From here to the next point, nothing is filled. */
  bridge: v.optional(flag()),
  /** From here to the next point, the road is bored. */
  tunnel: v.optional(flag()),
});

const roadSchema = fields({
  name: v.optional(name()),
  points: listOf(pointSchema, 2, MAX_ROAD_POINTS),
  kind: splineEntries.kind,
  closed: splineEntries.closed,
  /** Of the painted surface. */
  width: v.optional(numberIn(...WIDTHS), DEFAULT_WIDTH),
  /** Unpainted ground that carries the surface on at each side. It is never under one and a half cells. */
  shoulder: v.optional(numberIn(0, 50), 1),
  /** The most that it rises in a metre. */
  maxGrade: v.optional(numberIn(...GRADES), DEFAULT_GRADE),
  /** Of its tightest crest or dip, where its pins allow. A smaller one hugs the ground. */
  verticalRadius: v.optional(numberIn(5, 20_000), 400),
  /** The most that a curve leans inward. */
  bank: v.optional(tilt(0), 0.06),
  /** The rise in a metre of the sides of a cut. They are steeper where the land is nearly as steep. */
  cutSlope: v.optional(numberIn(0.1, 10), 1),
  /** The same for a fill. */
  fillSlope: v.optional(numberIn(0.1, 10), 0.65),
  /** It is a bridge over water, and where the fill would be higher than this. Default: only where a point says. */
  bridgeAbove: v.optional(numberIn(0.5, MAX_HEIGHT)),
  /** It is a tunnel where the cut would be deeper than this. Default: only where a point says. */
  tunnelBelow: v.optional(numberIn(0.5, MAX_HEIGHT)),
  /** From a tunnel's floor to its crown. */
  tunnelHeight: v.optional(numberIn(2, 50), 5.5),
  /** What it is painted with. Default: "road", which is added as gravel to a world that lacks it. */
  material: v.optional(name()),
  /** No plant stands on it. All but cover keep this much further off. */
  clearance: v.optional(numberIn(0, 200), 3),
});

export const sitesSchema = listOf(siteSchema, 0, MAX_SITES);
export const roadsSchema = listOf(roadSchema, 0, MAX_ROADS);

/** One entry of a definition's `sites`. */
export type SiteDefinition = v.InferInput<typeof siteSchema>;
export type ResolvedSite = v.InferOutput<typeof siteSchema>;
/** One entry of a definition's `roads`. */
export type RoadDefinition = v.InferInput<typeof roadSchema>;
export type ResolvedRoad = v.InferOutput<typeof roadSchema>;
export type RoadPoint = v.InferOutput<typeof pointSchema>;
