/** The `spline` sampler: rows of points along a spline, each turned to follow it. */
import { WorldError } from "../../base/errors.js";
import { distanceToArea, isInArea } from "../../base/geometry.js";
import { hashToUnit, mixHash } from "../../base/hash.js";
import { angleOf } from "../../base/portable.js";
import { levelRight } from "../../base/splines/spans.js";
import { splineOf, type Spline } from "../../base/splines/spline.js";
import type { NodeContext, NodeRunner } from "../scatter/node.js";
import { CELL_AREA, SAMPLER_CELL } from "../scatter/nodes/samplers.js";
import { MAX_ROWS, type SplineNode } from "../scatter/nodes/spline.js";
import { PointWriter } from "../scatter/points.js";

const MAX_POINTS = 2_000_000;
/** A run of stations that is no longer than this is not halved again in the search for an area's. */
const LEAST_RUN = 8;
const MAX_DENSITY_PROBES = 4096;

/** Every row has a point at each of `count` places, `step` apart. */
interface Stations {
  readonly spline: Spline;
  readonly rows: readonly number[];
  readonly count: number;
  readonly step: number;
}

function stationsOf({ points, kind, closed, width, spacing, offset }: SplineNode, path: string): Stations {
  const owner = { code: "invalid-definition", path: `scatter.${path}` } as const;
  const spline = splineOf({ points, kind, closed, width }, owner);
  const rows = [offset].flat();
  const steps = spline.length / spacing;
  const count = closed ? Math.max(Math.round(steps), 1) : Math.floor(steps + 1e-6) + 1;
  if (count * rows.length > MAX_POINTS) {
    throw new WorldError(
      "limit-exceeded",
      `${owner.path} would have ${count * rows.length} points, more than the limit of ${MAX_POINTS}. Raise its spacing.`,
    );
  }
  return { spline, rows, count, step: closed ? spline.length / count : spacing };
}

/** Checks the spline. Gives all its points, and about how many a square metre of its fullest cell has. */
export function measureSplineNode(node: SplineNode, path: string): { total: number; density: number } {
  const { spline, rows, count, step } = stationsOf(node, path);
  const stride = Math.ceil(count / MAX_DENSITY_PROBES);
  const probes = new Map<string, number>();
  for (let station = 0; station < count; station += stride) {
    const { x, z } = spline.pointAt(station * step);
    const key = `${Math.floor(x / SAMPLER_CELL)} ${Math.floor(z / SAMPLER_CELL)}`;
    probes.set(key, (probes.get(key) ?? 0) + 1);
  }
  const fullest = Math.max(...probes.values()) * Math.min(stride, (2 * SAMPLER_CELL) / step + 1);
  return { total: count * rows.length, density: (fullest * rows.length) / CELL_AREA };
}

export function compileSpline(node: SplineNode, context: NodeContext): NodeRunner {
  const { spline, rows, count, step } = stationsOf(node, context.path);
  const widest = node.points.reduce((most, { width = node.width }) => Math.max(most, width), 0);
  const reach = Math.max(...rows.map(Math.abs)) + (node.spread * widest) / 2 + step;
  const stream = context.stream("places");

  return function* (_, { area, minRank, maxRank }) {
    const writer = new PointWriter(context.origin);
    const yaws: number[] = [];
    const place = (station: number, offset: number, ordinal: number): void => {
      const hash = mixHash(stream, ordinal);
      const rank = hashToUnit(hash);
      if (rank < minRank || rank >= maxRank) return;
      const stray = (axis: number): number => hashToUnit(mixHash(hash, axis)) - 0.5;
      const { position, tangent, width } = spline.frameAt((station + node.jitter * stray(0)) * step);
      const right = levelRight(tangent);
      const aside = offset + node.spread * width * stray(1);
      const [x, z] = [position.x + right.x * aside, position.z + right.z * aside];
      if (!isInArea(x, z, area)) return;
      const cell = { x: Math.floor(x / SAMPLER_CELL) + 0, z: Math.floor(z / SAMPLER_CELL) + 0 };
      writer.add(x, z, cell, ordinal, rank);
      yaws.push(angleOf(tangent.x, tangent.z));
    };

    // No part of a run lies further from its middle than half its length, so most runs are dropped whole.
    const runs = [[0, count]];
    for (let run = runs.pop(); run; run = runs.pop()) {
      const [first, end] = run;
      const middle = (first + end) >> 1;
      const { x, z } = spline.pointAt(middle * step);
      if (distanceToArea(x, z, area) > reach + ((end - first) * step) / 2) continue;
      if (end - first > LEAST_RUN) {
        runs.push([middle, end], [first, middle]);
        continue;
      }
      for (let station = first; station < end; station++)
        rows.forEach((offset, row) => place(station, offset, station * MAX_ROWS + row));
      yield;
    }
    return writer.finish().with({ yaw: Float64Array.from(yaws) });
  };
}
