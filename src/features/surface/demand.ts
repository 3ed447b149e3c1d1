/** What the sources ask of one square of the quadtree. */
import { clamp, distanceToArea, distanceToSpan, type Vec3 } from "../../base/geometry.js";
import { SPLAT_SIDE } from "./chunk-layout.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { QuadNode } from "./quadtree.js";

/** A point is inside where `normal · point + d` is 0 or more. Babylon's Plane fits. */
export interface FrustumPlane {
  /** It points inward. */
  readonly normal: Vec3;
  /** The plane's offset along that. */
  readonly d: number;
}

/** How a source looks at the world. */
export interface SourceView {
  /** The pixels that one metre covers at a distance of one metre: `height / (2 tan(fov / 2))`. */
  readonly focalLengthPx: number;
  /** Orders the work. It never removes ground. */
  readonly frustum: readonly FrustumPlane[];
  /** For an orthographic view: the pixels that one metre covers, anywhere in the frustum. */
  readonly pixelsPerMetre?: number;
}

/** A source as it stood at one moment. */
export interface Anchor extends Vec3, SourceView {
  /** Where it is expected shortly. */
  readonly aheadX: number;
  readonly aheadZ: number;
  readonly viewRadius: number;
  /** Somebody awaits the ground here. */
  readonly isAwaited: boolean;
}

/** Full resolution is promised within 16 m. The margin covers a source's drift between two plans. */
const FULL_DETAIL_RADIUS = 16 + 6;
/** What it takes to undo a split lies this far beyond what it took to make it, so that nothing thrashes. */
const FULL_DETAIL_SLACK = 8;
const MERGE_URGE = 0.75;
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
const READY_URGE = 2;

/** Clean-up lies further out than generation. */
export function keepRadius(viewRadius: number): number {
  return viewRadius * 1.1 + 16;
}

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
  /** The screen-space error over the allowed one, for the source that sees the most. */
  urge = 0;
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
    return this.isInRange && (this.isOversize || this.isNear || this.urge > 1);
  }

  get staysSplit(): boolean {
    return (
      this.#isKeptOversize ||
      this.#nearest <= FULL_DETAIL_RADIUS + FULL_DETAIL_SLACK ||
      this.urge > MERGE_URGE
    );
  }

  /** Too coarse for `whenReady`. */
  get isTooCoarse(): boolean {
    return this.isInRange && (this.isNear || this.urge > READY_URGE);
  }

  assess(node: QuadNode, anchors: readonly Anchor[]): this {
    this.isInRange = this.isKept = this.isOversize = this.#isKeptOversize = false;
    this.urge = 0;
    this.#nearest = Infinity;
    for (const anchor of anchors) {
      const distance = distanceToArea(anchor.x, anchor.z, node);
      if (distance > keepRadius(anchor.viewRadius)) continue;
      this.isKept = true;
      this.isInRange ||= distance <= anchor.viewRadius;
      if (node.level === 0) continue;

      const isOversize = node.size > anchor.viewRadius * LARGEST_SHARE;
      this.#isKeptOversize ||= isOversize;
      this.isOversize ||= isOversize && distance <= anchor.viewRadius;
      const nearest = Math.min(distance, distanceToArea(anchor.aheadX, anchor.aheadZ, node));
      this.#nearest = Math.min(this.#nearest, nearest);
      this.urge = Math.max(this.urge, this.#urgeOf(node, anchor, nearest));
    }
    return this;
  }

  /** How soon to show or split the node that was just assessed. Within a tier, the larger error goes first. */
  priority(node: QuadNode, anchors: readonly Anchor[]): number {
    let best = 0;
    for (const anchor of anchors) {
      const ahead = distanceToArea(anchor.aheadX, anchor.aheadZ, node);
      const urge = this.#urgeOf(node, anchor, ahead);
      const isInView = isInFrustum(node, anchor.frustum);
      let tier: number = isInView ? PRIORITY.inView : PRIORITY.rest;
      if (!node.isShown) tier = isInView ? PRIORITY.missingInView : PRIORITY.missing;
      else if (this.isNear || (anchor.isAwaited && urge > READY_URGE)) tier = PRIORITY.near;
      best = Math.max(best, tier + urge / (urge + 1));
    }
    return best;
  }

  #urgeOf(node: QuadNode, anchor: Anchor, horizontal: number): number {
    const vertical = distanceToSpan(anchor.y, node.minY, node.maxY);
    let distance = Math.max(Math.sqrt(horizontal * horizontal + vertical * vertical), 1);
    if (anchor.pixelsPerMetre && isInFrustum(node, anchor.frustum, FRUSTUM_MARGIN))
      distance = clamp(anchor.focalLengthPx / anchor.pixelsPerMetre, distance / MAX_NEARING, distance);
    const error = Math.max(node.error ?? 0, node.size / TEXELS_PER_SIDE);
    return (
      Math.min((error * anchor.focalLengthPx) / this.#maxScreenError, FURTHEST_SPLIT * node.size) / distance
    );
  }
}
