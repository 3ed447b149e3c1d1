/** A definition's `sites` and `roads`. */
import * as v from "valibot";
import { MAX_HEIGHT } from "../../base/geometry.js";
import { polygonOf } from "../../base/polygon.js";
import {
  elevation,
  fields,
  fieldsOfPoint,
  flag,
  listOf,
  name,
  numberIn,
  volumeCoordinate,
} from "../../base/schema.js";
import { splineEntries } from "../../base/splines/entries.js";

const MAX_SITES = 4096;
const MAX_CORNERS = 256;
const MAX_ROADS = 1024;
const MAX_ROAD_POINTS = 16_384;
export const DEFAULT_GRADE = 0.12;
const DEFAULT_WIDTH = 6;
export const GRADES = [0.005, 1] as const;
const WIDTHS = [0.5, 200] as const;

/** A world gets it if a road names no material, and none has this name. */
export const ROAD_MATERIAL = { name: "road", color: "#9a8b6e", texture: "gravel" } as const;

const tilt = (least: number) => numberIn(least, 0.7, `an angle in radians, from ${least} to 0.7`);

const siteSchema = fields({
  /** Unique among the sites. */
  name: v.optional(name()),
  /** Its corners. The ground inside is exactly level. */
  points: polygonOf(MAX_CORNERS, volumeCoordinate()),
  /** One under a lake or a river is refused. Default: the mean of the ground there, and 0.75 m above any water. */
  height: v.optional(elevation()),
  /** The width of the soft edge around it. Default: wide enough for a slope of about 30°, and 4 m at least. */
  falloff: v.optional(numberIn(0, 1000)),
  /** What it is painted with. Default: the materials' own rules. */
  material: v.optional(name()),
  /** No plant stands on it. All but cover, such as grass, keep this much further off. */
  clearance: v.optional(numberIn(0, 200), 2),
});

const pointSchema = fieldsOfPoint({
  x: volumeCoordinate(),
  /** Pins the road's height. Between pins it returns to the ground, so a causeway needs one every 20 m or so. */
  y: v.optional(elevation()),
  z: volumeCoordinate(),
  /** In place of the road's. */
  width: v.optional(numberIn(...WIDTHS)),
  /** In place of the road's `bank`. Above 0 it raises the right side. */
  roll: v.optional(tilt(-0.7)),
  /** Makes a bridge of the stretch to the next point. */
  bridge: v.optional(flag()),
  /** Makes a tunnel of the stretch to the next point. */
  tunnel: v.optional(flag()),
});

const roadSchema = fields({
  /** Unique among the roads. */
  name: v.optional(name()),
  /** Where it passes. */
  points: listOf(pointSchema, 2, MAX_ROAD_POINTS),
  kind: splineEntries.kind,
  closed: splineEntries.closed,
  /** Of the painted surface. */
  width: v.optional(numberIn(...WIDTHS), DEFAULT_WIDTH),
  /** Unpainted ground that carries the surface on at each side. It is never under one and a half cells. */
  shoulder: v.optional(numberIn(0, 50), 1),
  /** The most that its centre line rises in a metre. */
  maxGrade: v.optional(numberIn(...GRADES), DEFAULT_GRADE),
  /** Of its tightest crest or dip, where its pins allow. A vehicle stays down if this is well above speed² / 9.81. */
  verticalRadius: v.optional(numberIn(5, 20_000), 400),
  /** The angle by which a curve of radius 80 m or less leans inward. Wider ones lean less. */
  bank: v.optional(tilt(0), 0.06),
  /** The rise in a metre of the sides of a cut. They are steeper where the land is nearly as steep. */
  cutSlope: v.optional(numberIn(0.1, 10), 1),
  /** As `cutSlope`, for the sides of a fill. */
  fillSlope: v.optional(numberIn(0.1, 10), 0.65),
  /** It is a bridge over water, and where the fill would be higher than this. Default: only where a point says. */
  bridgeAbove: v.optional(numberIn(0.5, MAX_HEIGHT)),
  /** It is a tunnel where the cut would be deeper than this. Default: only where a point says. */
  tunnelBelow: v.optional(numberIn(0.5, MAX_HEIGHT)),
  /** From a tunnel's floor to its crown. */
  tunnelHeight: v.optional(numberIn(2, 50), 5.5),
  /** What it is painted with. Default "road": a world that lacks it gets one of gravel, after its own materials. */
  material: v.optional(name()),
  /** No plant stands on it. All but cover, such as grass, keep this much further off. */
  clearance: v.optional(numberIn(0, 200), 3),
});

export const sitesSchema = listOf(siteSchema, 0, MAX_SITES);
export const roadsSchema = listOf(roadSchema, 0, MAX_ROADS);

/** One entry of a definition's `sites`. */
export type SiteDefinition = v.InferInput<typeof siteSchema>;
/** An entry of `sites` with its defaults filled in. */
export type ResolvedSite = v.InferOutput<typeof siteSchema>;
/** One entry of a definition's `roads`. */
export type RoadDefinition = v.InferInput<typeof roadSchema>;
/** An entry of `roads` with its defaults filled in. */
export type ResolvedRoad = v.InferOutput<typeof roadSchema>;
/** One of a road's `points`. */
export type RoadPoint = v.InferOutput<typeof pointSchema>;
