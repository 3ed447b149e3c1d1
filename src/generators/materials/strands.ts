/** Strands that wind around a core, unrolled: u goes once around it, and v along it. */
import * as v from "valibot";
import { integerIn, numberIn } from "../../base/schema.js";
import type { Surface } from "./surface.js";
import { saturate, type Texel } from "./texel.js";

export interface Winding {
  readonly strands: number;
  readonly twist: number;
  readonly threads: number;
  readonly gap: number;
}

/** Where a texel lies. `thread` changes by a whole number from one edge of the texture to the other. */
export interface Lie {
  /** It counts the wires or yarns that each strand is twisted from. */
  thread: number;
  /** Each is 0 in a groove, and 1 on a crest. */
  strandRise: number;
  threadRise: number;
}

export function windingKeys(strands: number, twist: number, threads: number) {
  return {
    /** Strands around it. */
    strands: v.optional(integerIn(2, 16), strands),
    /** Turns of a strand along v, to the nearest that tiles. Below 0, it winds the other way. */
    twist: v.optional(numberIn(-3, 3), twist),
    /** The wires or yarns that show across a strand. */
    threads: v.optional(integerIn(2, 16), threads),
  };
}

/** The shader gets the heights already set. Returns a strand's width. */
export function paintStrands(
  surface: Surface,
  { strands, twist, gap, threads }: Winding,
  shader: (texel: Texel, lie: Lie) => void,
): number {
  const passes = Math.round(twist * strands);
  const width = 1 / Math.sqrt(strands * strands + passes * passes);
  // Threads wind against their strand, and so run nearly along the core.
  const against = Math.round(0.6 * threads) * Math.sign(passes || 1);
  const threadsAround = strands * threads + Math.round(0.3 * against * passes);
  const threadsAlong = against * strands - passes * threads + Math.round(0.1 * passes * threads);
  const threadWidth = 1 / Math.sqrt(threadsAround * threadsAround + threadsAlong * threadsAlong);
  const sharpness = saturate(threadWidth * surface.size * 0.5 - 0.75);
  const lie: Lie = { thread: 0.5, strandRise: 0.5, threadRise: 0.5 };
  const fullness = 1 / (1 - 0.45 * gap);
  surface.paint((texel) => {
    const strand = strands * texel.u - passes * texel.v;
    const across = 2 * (strand - Math.floor(strand) - 0.5) * fullness;
    lie.strandRise = Math.sqrt(Math.max(0, 1 - across * across));
    // The curve of the strand bends each thread into an S.
    lie.thread = threadsAround * texel.u + threadsAlong * texel.v + 0.14 * threads * across * across * across;
    const within = 2 * (lie.thread - Math.floor(lie.thread) - 0.5);
    lie.threadRise = 0.67 + (0.33 - within * within) * sharpness;
    texel.height = lie.strandRise * (0.3 * width + 0.25 * threadWidth * lie.threadRise);
    shader(texel, lie);
  });
  return width;
}
