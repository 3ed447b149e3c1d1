/** Weighs a list of masks on the workspace's grid. */
import type { Blend, Plane, Ramp } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { compileCurve } from "../../base/compile-curve.js";
import { clamp, distanceToArea } from "../../base/geometry.js";
import { boundsOf, distanceToPolygon } from "../../base/polygon.js";
import type { WorksMeasure } from "../roads/earthworks.js";
import { biomeNamesOf, climatePlanes } from "../../terrain/climate.js";
import { requireHook } from "../../terrain/feature.js";
import { Fractal } from "../../terrain/fractal.js";
import type { ResolvedMask } from "../../terrain/mask-schema.js";
import { earthworksOf, type Sources } from "../../terrain/sources.js";
import { waterPlanes } from "../../terrain/water/planes.js";
import { writeMeasure, type Measure } from "../../terrain/measure.js";

/** Steep enough to be a step, and still finite in float32 after any height is multiplied by it. */
const HARD_EDGE = 1e9;

/** Beyond these measures a mask is level, whatever its jitter adds. The slack covers rounding to float32. */
function edgeOf({ from, to, jitter }: ResolvedMask): { low: number; high: number } {
  const reach = jitter ? Math.abs(jitter.amplitude) * (2 - 2 / (1 << jitter.octaves)) : 0;
  const margin = reach + 1e-5 * (1 + reach + Math.abs(from) + Math.abs(to));
  return { low: Math.min(from, to) - margin, high: Math.max(from, to) + margin };
}

function leastGap(places: Float64Array, count: number, to: number): number {
  let least = Infinity;
  for (let at = 0; at < count; at++) least = Math.min(least, Math.abs(places[at] - to));
  return least;
}

/** On a grid that lies wholly where the mask is level, one distance will do. */
function measureDistance(mask: ResolvedMask & { by: "distance" }) {
  const { high } = edgeOf(mask);
  return (workspace: Workspace): Plane => {
    const { xs, zs, stride, rows, isScattered, maskInput } = workspace;
    const dx = leastGap(xs, stride, mask.x);
    const dz = leastGap(zs, isScattered ? stride : rows, mask.z);
    const nearest = Math.sqrt(dx * dx + dz * dz);
    if (nearest > high) workspace.fill(maskInput, nearest);
    else workspace.kernels.measureDistances(workspace, maskInput, mask.x, mask.z);
    return maskInput;
  };
}

/** How far inside the polygon a sample lies. Far outside, where the mask is level, the distance to its bounds will do. */
function measurePolygon({ points, from, to, jitter }: ResolvedMask & { by: "polygon" }) {
  const bounds = boundsOf(points);
  const reach = Math.max(-from, -to, 0) + 2 * Math.abs(jitter?.amplitude ?? 0);
  const depthAt = (x: number, z: number): number => {
    const outside = distanceToArea(x, z, bounds);
    return outside > reach ? -outside : -distanceToPolygon(x, z, points);
  };
  return (workspace: Workspace): Plane => writeMeasure(workspace, depthAt);
}

/** Beyond `range` the mask is level. */
function measureWorks(measure: WorksMeasure, range: number, sources: Sources) {
  const earthworks = earthworksOf(sources);
  return (workspace: Workspace): Plane => {
    workspace.fill(workspace.maskInput, range);
    earthworks?.measure(workspace, measure, range, workspace.maskInput);
    return workspace.maskInput;
  };
}

/** The angle between the way that the ground faces and a direction. Level ground faces away from all. */
function measureAspect({ aspect, maskInput, count }: Workspace, direction: number): Plane {
  for (let at = 0; at < count; at++) {
    const turn = aspect[at] - direction;
    maskInput[at] = Number.isNaN(turn)
      ? Math.PI
      : Math.abs(turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI)));
  }
  return maskInput;
}

/** The kernels cannot reach those planes, so their sum is copied. */
function measureSum(planesOf: () => readonly Float32Array[]) {
  return ({ maskInput, count }: Workspace): Plane => {
    const [first, ...others] = planesOf();
    maskInput.set(first.subarray(0, count));
    for (const plane of others) for (let at = 0; at < count; at++) maskInput[at] += plane[at];
    return maskInput;
  };
}

function compileMeasure(mask: ResolvedMask, sources: Sources, stream: string): Measure {
  switch (mask.by) {
    case "height":
      return (_workspace, heights) => heights;
    case "slope":
      return (workspace) => workspace.slope;
    case "curvature":
      return (workspace) => workspace.curvature;
    case "aspect":
      return (workspace) => measureAspect(workspace, mask.direction);
    case "water":
      return measureSum(() => [waterPlanes().shore]);
    case "road":
    case "site":
    case "place":
      return measureWorks(mask, Math.max(edgeOf(mask).high, 0) + 1, sources);
    case "temperature":
    case "moisture":
      return measureSum(() => [climatePlanes()[mask.by]]);
    case "biome": {
      const names = biomeNamesOf(sources);
      return measureSum(() =>
        climatePlanes().biomes.filter((_, index) => mask.biomes.includes(names[index])),
      );
    }
    case "distance":
      return measureDistance(mask);
    case "polygon":
      return measurePolygon(mask);
    case "noise": {
      const pattern = mask.name === undefined ? stream : `mask/${mask.name}`;
      const noise = new Fractal({ ...mask, amplitude: 1 }, sources.seed, `${pattern}/${mask.wavelength}`);
      return (workspace, _heights, selection) => {
        noise.writeTo(workspace, workspace.maskInput, null, selection);
        return workspace.maskInput;
      };
    }
    default: {
      const compile = requireHook(sources.features, mask.by, ({ masks }) => masks?.[mask.by]);
      return (compile as typeof compileMeasure)(mask, sources, stream);
    }
  }
}

/** To `workspace.layer`. A measure such as a region's share is level over long runs, which share one result. */
function writeCurve(
  { layer, count }: Workspace,
  values: Plane,
  { from, perUnit }: Ramp,
  shape: (input: number) => number,
): void {
  for (let at = 0, last = NaN, weight = 0; at < count; at++) {
    if (values[at] !== last) {
      last = values[at];
      weight = clamp(shape((last - from) * perUnit), 0, 1);
    }
    layer[at] = weight;
  }
}

/** Returns the function that blends a mask, given its measure, into `workspace.mask`. */
function compileStep({ from, to, curve }: ResolvedMask, blend: Blend) {
  const ramp: Ramp = { from, perUnit: Math.abs(to - from) < 1 / HARD_EDGE ? HARD_EDGE : 1 / (to - from) };
  const shape = curve && compileCurve(curve);
  return (workspace: Workspace, values: Plane): void => {
    const { kernels, mask, layer: own } = workspace;
    if (!shape && blend === "multiply") return kernels.multiplyByRamp(workspace, mask, values, ramp);
    if (shape) {
      writeCurve(workspace, values, ramp, shape);
    } else {
      workspace.fill(own, 1);
      kernels.multiplyByRamp(workspace, own, values, ramp);
    }
    kernels.blendWeights(workspace, mask, own, blend);
  };
}

/** Writes the masks' blend to `workspace.mask`. It overwrites `workspace.layer` and `workspace.selection`. */
export type MaskWriter = (workspace: Workspace, heights: Plane) => void;

export function compileMasks(masks: readonly ResolvedMask[], sources: Sources, owner: string): MaskWriter {
  const steps = masks.map((mask, index) => {
    const stream = `${owner}/mask/${mask.by}`;
    const blend = (index > 0 && mask.blend) || "multiply";
    return {
      multiplies: blend === "multiply",
      edge: edgeOf(mask),
      measure: compileMeasure(mask, sources, stream),
      jitter: mask.jitter && new Fractal(mask.jitter, sources.seed, `${stream}/jitter`),
      apply: compileStep(mask, blend),
    };
  });

  return (workspace, heights) => {
    const { mask, maskInput, selection } = workspace;
    workspace.fill(mask, 1);
    for (const step of steps) {
      const { multiplies, edge, measure, jitter, apply } = step;
      // No factor changes a 0.
      const isPartial = multiplies && step !== steps[0];
      if (isPartial && !workspace.select(mask)) continue;
      let values = measure(workspace, heights, isPartial ? selection : undefined);
      if (jitter && (!multiplies || workspace.select(mask, values, edge.low, edge.high))) {
        if (values !== maskInput) maskInput.set(values.subarray(0, workspace.count));
        values = maskInput;
        jitter.addTo(workspace, values, null, multiplies ? selection : undefined);
      }
      apply(workspace, values);
    }
  };
}
