/**
 * Turns a flood into stretches of river and level lakes. A river's width follows the square root of its flow, as in Leopold and
 * Maddock, "The Hydraulic Geometry of Stream Channels" (1953).
 */
import { WorldError } from "../../base/errors.js";
import { HEIGHT_STEPS_PER_METRE } from "../../base/geometry.js";
import { mixHash } from "../../base/hash.js";
import { Noise3 } from "../../base/noise3.js";
import { asPart, type Progress } from "../../base/steps.js";
import { findLakes, receiversOf } from "../../raster/drainage.js";
import { Flood } from "../../raster/flood.js";
import type { RiversLayer } from "../rivers/rivers.js";
import { bucketsOf, sortIntoBuckets, type RiverNet } from "../rivers/reaches.js";
import { REACH } from "../../terrain/water/planes.js";
import { SINK } from "../rivers/river-net.js";
import type { Sheet } from "./sheet.js";

/** About 100 MB on each thread. */
const MAX_STRETCHES = 1_000_000;
/** Each pass rounds the grid's corners off some more. */
const SMOOTHING_PASSES = 4;
const TIGHT_BENDS = { wavelength: 36, amplitude: 10, octaves: 1 };
const BROAD_BENDS = { wavelength: 85, amplitude: 26, octaves: 1 };
/** A river of this width has only the broad ones. */
const BROAD_WIDTH = 24;
/** Toward the area's border, a river's half width shrinks by this much a metre. */
const TAPER = 0.15;
/** Metres a second: on the level, and at most. */
const [SLOWEST, FASTEST] = [0.35, 3];

interface Node {
  x: number;
  z: number;
  readonly level: number;
  readonly flow: number;
  /** In a lake or the sea. */
  readonly isStill: boolean;
  readonly isSea: boolean;
  readonly below: Node | undefined;
  /** The largest of those that run into it. */
  above?: Node;
}

function smooth(nodes: readonly Node[]): void {
  const mean = (axis: "x" | "z") => (node: Node) =>
    node.above && node.below ? (node.above[axis] + 2 * node[axis] + node.below[axis]) / 4 : node[axis];
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    for (const axis of ["x", "z"] as const)
      nodes.map(mean(axis)).forEach((place, index) => (nodes[index][axis] = place));
  }
}

function widthOf(flow: number, { minFlow, width, maxWidth }: RiversLayer): number {
  return Math.min(width * Math.sqrt(flow / minFlow), maxWidth);
}

/** A brook takes the tight bends, and a river the broad ones. */
function meander(nodes: readonly Node[], { layer, key }: Tracing): void {
  const [tightX, tightZ, broadX, broadZ] = [TIGHT_BENDS, TIGHT_BENDS, BROAD_BENDS, BROAD_BENDS].map(
    (shape, index) => new Noise3(shape, mixHash(key, index)),
  );
  for (const node of nodes) {
    const { x, z } = node;
    const broad = Math.min(widthOf(node.flow, layer) / BROAD_WIDTH, 1);
    node.x += (1 - broad) * tightX.at(x, 0, z) + broad * broadX.at(x, 0, z);
    node.z += (1 - broad) * tightZ.at(x, 0, z) + broad * broadZ.at(x, 0, z);
  }
}

function joinNodes(nodes: readonly Node[], layer: RiversLayer): Float64Array {
  const { area } = layer;
  const [extentX, extentZ] = [area.maxX - area.minX, area.maxZ - area.minZ];
  // Nothing may reach past the border, where the ground is not ours to change.
  const halfWidthOf = ({ x, z, flow }: Node): number =>
    Math.min(widthOf(flow, layer) / 2, TAPER * (Math.min(x, z, extentX - x, extentZ - z) - REACH));
  const numbers: number[] = [];
  const add = (from: Node, to: Node): void => {
    const length = Math.sqrt((to.x - from.x) * (to.x - from.x) + (to.z - from.z) * (to.z - from.z));
    const [first, last] = [
      halfWidthOf(from),
      halfWidthOf({ ...to, flow: to.above === from ? to.flow : from.flow }),
    ];
    if (length === 0 || Math.min(first, last) <= 0) return;
    const isStill = from.level === to.level && (from.isStill || to.isStill);
    const speed = isStill ? 0 : Math.min(SLOWEST + 5 * Math.sqrt((from.level - to.level) / length), FASTEST);
    const along = [(to.x - from.x) / length, (to.z - from.z) / length];
    numbers.push(from.x, from.z, ...along, from.level, to.level, first, last, speed, length);
  };
  for (const node of nodes) {
    const { below, above } = node;
    if (below) add(node, below);
    // One more stretch keeps the banks from closing around its mouth.
    else if (node.isSea && above) add(node, { ...node, x: 2 * node.x - above.x, z: 2 * node.z - above.z });
  }
  return Float64Array.from(numbers);
}

export interface Tracing {
  readonly layer: RiversLayer;
  readonly seaLevel: number;
  /** Of the chance in the water's way. */
  readonly key: number;
  /** Of the layer, for errors. */
  readonly path: string;
}

export function* traceRivers(
  sheet: Sheet,
  tracing: Tracing,
): Progress<{ rivers: RiverNet; flow: Float32Array }> {
  const { layer, seaLevel, key, path } = tracing;
  const { width, height, data, spacing } = sheet;
  const flood = new Flood(sheet, seaLevel);
  yield* asPart(flood.run(key), 0, 2);
  const { filled, flow, order } = flood;
  const streams = order.filter((at) => flow[at] >= layer.minFlow);
  if (streams.length > MAX_STRETCHES) {
    throw new WorldError(
      "limit-exceeded",
      `${path} has ${streams.length} samples of river, more than the limit of ${MAX_STRETCHES}. Raise its minFlow or its spacing.`,
    );
  }
  const receivers = receiversOf(flood);
  const { lakes, lakeIndices } = findLakes(sheet, flood, receivers);
  yield 0.6;

  const levelOf = (at: number): number =>
    Math.max(Math.floor((filled[at] - SINK) * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE, seaLevel);
  const fed = new Set(streams.map((at) => lakeIndices[at]));
  const isKept = lakes.map(
    (lake, index) => lake.depth > SINK && (lake.area >= layer.minLakeArea || fed.has(index)),
  );
  const levels = filled.map((_, at) =>
    lakeIndices[at] >= 0 && isKept[lakeIndices[at]] ? levelOf(at) : -Infinity,
  );
  yield 0.7;

  // Every sample comes after the one that it drains to.
  const nodes = new Map<number, Node>();
  for (const at of streams) {
    const [x, z] = [(at % width) * spacing.x, (height - 1 - Math.floor(at / width)) * spacing.z];
    const isSea = data[at] < seaLevel;
    const below = nodes.get(receivers[at]);
    const node = {
      x,
      z,
      level: levelOf(at),
      flow: flow[at],
      isSea,
      isStill: isSea || levels[at] > -Infinity,
      below,
    };
    if (below && node.flow > (below.above?.flow ?? 0)) below.above = node;
    nodes.set(at, node);
  }
  const course = [...nodes.values()];
  meander(course, tracing);
  smooth(course);
  yield 0.8;
  const stretches = joinNodes(course, layer);
  yield 0.9;
  const reaches = sortIntoBuckets(stretches, bucketsOf(layer));
  return { flow, rivers: { reaches, lakes: { width, height, data: levels } } };
}
