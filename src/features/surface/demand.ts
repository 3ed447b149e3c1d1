/** What the sources ask of one square of the quadtree. */
import { clamp, distanceToArea, distanceToSpan } from "../../base/geometry.js";
import { SPLAT_SIDE } from "./chunk-layout.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import { keepRadius, type FrustumPlane, type SourceState } from "../../streaming/source.js";
import type { QuadNode } from "./quadtree.js";

/** Full resolution is promised within 16 m. The margin covers a source's drift between two plans. */
const FULL_DETAIL_RADIUS = 16 + 6;
/** What it takes to undo a split lies this far beyond what it took to make it, so that nothing thrashes. */
const FULL_DETAIL_SLACK = 8;
const MERGE_RATIO = 0.75;
/** No chunk's side is more than this share of the view radius, so that the ground ends about where it should. */
const LARGEST_SHARE = 0.6;
/** Flat ground has no error, but its splat map still blurs. So a texel's size counts as an error too. */
const TEXELS_PER_SIDE = SPLAT_SIDE - 1;
/** No error splits a chunk that is further away than this many of its sides. It bounds memory under a zoomed camera. */
const FURTHEST_SPLIT = 5;
/** Ground in an orthographic frustum counts as at most this many times nearer than it is. It bounds memory under a level view. */
const MAX_NEARING = 8;
/** Covers the drift of such a frustum between two plans. */
const FRUSTUM_MARGIN = 8;
/** `whenReady` lets ground be this many times coarser than it will end up. */
const READY_RATIO = 2;

function isInFrustum(node: QuadNode, frustum: readonly FrustumPlane[], margin = 0): boolean {
  for (const { normal, d } of frustum) {
    const x = normal.x > 0 ? node.maxX : node.minX;
    const y = normal.y > 0 ? node.maxY : node.minY;
    const z = normal.z > 0 ? node.maxZ : node.minZ;
    if (normal.x * x + normal.y * y + normal.z * z + d < -margin) return false;
  }
  return true;
}

/** Reused from node to node: each `assess` overwrites the last. */
export class Demand {
  /** Some source wants ground here. */
  isInRange = false;
  /** Some source is near enough that ground here should stay. */
  isKept = false;
  /** Too large to be shown for some source, whatever its error. */
  isOversize = false;
  /** Somebody waits for full detail in it, so a chunk of this size would only delay that. */
  isAwaitedFiner = false;
  /** The screen-space error over the allowed one, for the source that sees the most. */
  errorRatio = 0;
  #nearest = Infinity;
  #isKeptOversize = false;
  readonly #maxScreenError: number;

  constructor(maxScreenError: number) {
    this.#maxScreenError = maxScreenError;
  }

  get isNear(): boolean {
    return this.#nearest <= FULL_DETAIL_RADIUS;
  }

  get wantsSplit(): boolean {
    return this.isInRange && (this.isOversize || this.isNear || this.errorRatio > 1);
  }

  get staysSplit(): boolean {
    return (
      this.#isKeptOversize ||
      this.#nearest <= FULL_DETAIL_RADIUS + FULL_DETAIL_SLACK ||
      this.errorRatio > MERGE_RATIO
    );
  }

  /** Too coarse for `whenReady`. */
  get isTooCoarse(): boolean {
    return this.isInRange && (this.isNear || this.errorRatio > READY_RATIO);
  }

  assess(node: QuadNode, sources: readonly SourceState[]): this {
    this.isInRange = this.isKept = this.isOversize = this.isAwaitedFiner = this.#isKeptOversize = false;
    this.errorRatio = 0;
    this.#nearest = Infinity;
    for (const source of sources) {
      const distance = distanceToArea(source.x, source.z, node);
      if (distance > keepRadius(source.viewRadius)) continue;
      this.isKept = true;
      this.isInRange ||= distance <= source.viewRadius;
      if (node.level === 0) continue;

      const isOversize = node.size > source.viewRadius * LARGEST_SHARE;
      this.#isKeptOversize ||= isOversize;
      this.isOversize ||= isOversize && distance <= source.viewRadius;
      this.isAwaitedFiner ||= source.isAwaited && distance <= Math.min(FULL_DETAIL_RADIUS, source.viewRadius);
      const nearest = Math.min(distance, distanceToArea(source.aheadX, source.aheadZ, node));
      this.#nearest = Math.min(this.#nearest, nearest);
      this.errorRatio = Math.max(this.errorRatio, this.#errorRatioOf(node, source, nearest));
    }
    return this;
  }

  /** How soon to show or split the node that was just assessed. Within a tier, the larger error goes first. */
  priority(node: QuadNode, sources: readonly SourceState[]): number {
    let best = 0;
    for (const source of sources) {
      const ahead = distanceToArea(source.aheadX, source.aheadZ, node);
      const errorRatio = this.#errorRatioOf(node, source, ahead);
      const isInView = isInFrustum(node, source.frustum);
      let tier: number = isInView ? PRIORITY.inView : PRIORITY.rest;
      if (!node.isShown) tier = isInView ? PRIORITY.missingInView : PRIORITY.missing;
      else if (this.isNear || (source.isAwaited && errorRatio > READY_RATIO)) tier = PRIORITY.near;
      best = Math.max(best, tier + errorRatio / (errorRatio + 1));
    }
    return best;
  }

  #errorRatioOf(node: QuadNode, source: SourceState, horizontal: number): number {
    const vertical = distanceToSpan(source.y, node.minY, node.maxY);
    let distance = Math.max(Math.sqrt(horizontal * horizontal + vertical * vertical), 1);
    if (source.pixelsPerMetre && isInFrustum(node, source.frustum, FRUSTUM_MARGIN))
      distance = clamp(source.focalLengthPx / source.pixelsPerMetre, distance / MAX_NEARING, distance);
    const error = Math.max(node.error ?? 0, node.size / TEXELS_PER_SIDE);
    return (
      Math.min((error * source.focalLengthPx) / this.#maxScreenError, FURTHEST_SPLIT * node.size) / distance
    );
  }
}
