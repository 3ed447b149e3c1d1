import { checkNumber, checkOptions, checkVector } from "../base/arguments.js";
import { messageOf, WorldError } from "../base/errors.js";
import { areaAround, distanceBetween, type Area, type Vec3 } from "../base/geometry.js";

export const MAX_VIEW_DISTANCE = 100_000;
const DEFAULT_COLLIDER_RADIUS = 32;
const MAX_COLLIDER_RADIUS_TILES = 64;

/** A source that is not a camera is given the detail of a 1080p view, and no direction. */
const DEFAULT_VIEW: SourceView = { focalLengthPx: 1280, frustum: [] };

/** A source's motion in one frame, times this, is where it is heading. */
const LEAD_FRAMES = 20;
const MAX_LEAD = 32;
/** A source races if it crosses its collider radius in fewer frames than this. */
const RACING_FRAMES = 45;
const SPEED_SMOOTHING = 0.1;
/** A new plan is made when a source has drifted this far. */
const DRIFT = 4;
/** And when an orthographic view has zoomed by this share, or turned by this angle. */
const ZOOM_DRIFT = 0.05;
const TURN_DRIFT = 0.05;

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
export interface SourceState extends Vec3, SourceView {
  /** Where it is expected shortly. */
  readonly aheadX: number;
  readonly aheadZ: number;
  readonly viewRadius: number;
  /** Somebody awaits the ground here. */
  readonly isAwaited: boolean;
}

/** Clean-up lies further out than generation. */
export function keepRadius(viewRadius: number): number {
  return viewRadius * 1.1 + 16;
}

/** A place where the world is needed. */
export interface WorldSource {
  /** How far ground is drawn for this source. Default: the view distance; 0 asks for colliders only. */
  viewRadius: number;
  /** How far ground is solid for this source. Default 32. */
  colliderRadius: number;
  /** As the stream's, for this source alone. */
  whenReady(): Promise<void>;
  /** Lets go of its ground. Safe to repeat. */
  dispose(): void;
}

/** The options of `addSource`. */
export interface SourceOptions {
  /** How far ground is drawn for this source. Default: the view distance; 0 asks for colliders only. */
  viewRadius?: number;
  /** How far ground is solid for this source. Default 32. */
  colliderRadius?: number;
}

/** Where a source is now. */
export interface SourceReading {
  /** In the world. */
  readonly position: Vec3;
  /** Without one, it gets the detail of a 1080p view. */
  readonly view?: SourceView;
}

/** Called once a frame. It returns nothing while the source is nowhere; the result is not kept past the frame. */
export type SourceReader = () => SourceReading | undefined;

/** What a source needs from its streamer. */
export interface SourceOwner {
  viewDistance(): number;
  colliderTileSize(): number;
  whenReady(source: Source): Promise<void>;
  remove(source: Source): void;
  report(error: WorldError): void;
}

export class Source implements WorldSource {
  /** The source as the plans see it. Undefined while it is nowhere. */
  state: SourceState | undefined;
  /** Whether its last reading was its first, or came after a teleport. */
  hasJumped = false;
  readonly #read: SourceReader;
  readonly #owner: SourceOwner;
  #viewRadius: number | undefined;
  #colliderRadius = DEFAULT_COLLIDER_RADIUS;
  #x = NaN;
  #z = NaN;
  /** Metres a frame. It is smoothed, since a game may move a source in some frames only. */
  #speed = 0;
  #isLost = false;

  constructor(read: SourceReader, options: SourceOptions, owner: SourceOwner) {
    this.#read = read;
    this.#owner = owner;
    const { viewRadius, colliderRadius } = checkOptions(options, { viewRadius: true, colliderRadius: true });
    if (viewRadius !== undefined) this.viewRadius = viewRadius;
    if (colliderRadius !== undefined) this.colliderRadius = colliderRadius;
  }

  get viewRadius(): number {
    return this.#viewRadius ?? this.#owner.viewDistance();
  }

  set viewRadius(radius: number) {
    this.#viewRadius = checkNumber("viewRadius", radius, 0, MAX_VIEW_DISTANCE);
  }

  get colliderRadius(): number {
    return this.#colliderRadius;
  }

  set colliderRadius(radius: number) {
    const limit = MAX_COLLIDER_RADIUS_TILES * this.#owner.colliderTileSize();
    this.#colliderRadius = checkNumber("colliderRadius", radius, 0, limit);
  }

  /** Where it wants colliders, if anywhere. */
  get solidArea(): Area | undefined {
    const radius = this.#colliderRadius;
    if (!this.state || radius === 0) return undefined;
    return areaAround(this.#x, this.#z, radius);
  }

  /** Whether it would leave its colliders behind almost as soon as they were built. */
  get isRacing(): boolean {
    return this.#speed * RACING_FRAMES > this.#colliderRadius;
  }

  whenReady(): Promise<void> {
    return this.#owner.whenReady(this);
  }

  dispose(): void {
    this.#owner.remove(this);
  }

  /** Reads the source. Returns whether it has moved or changed enough for a new plan. */
  refresh(): boolean {
    const before = this.state;
    let reading: SourceReading | undefined;
    try {
      reading = this.#read();
      if (reading) checkVector("position", reading.position);
    } catch (cause) {
      this.#reportLost(cause);
      return false;
    }
    this.#isLost = false;
    if (!reading) {
      this.state = undefined;
      return before !== undefined;
    }

    const { x, y, z } = reading.position;
    const view = reading.view ?? DEFAULT_VIEW;
    const { focalLengthPx, frustum, pixelsPerMetre } = view;
    const { viewRadius } = this;
    const lead = leadFor(x - this.#x, z - this.#z);
    const aheadX = lead > 0 ? x + (x - this.#x) * lead : x;
    const aheadZ = lead > 0 ? z + (z - this.#z) * lead : z;
    const moved = Math.hypot(x - this.#x, z - this.#z);
    this.hasJumped = !(moved < MAX_LEAD);
    this.#speed = this.hasJumped ? 0 : this.#speed + (moved - this.#speed) * SPEED_SMOOTHING;
    this.#x = x;
    this.#z = z;

    const isSame =
      before?.viewRadius === viewRadius &&
      before.focalLengthPx === focalLengthPx &&
      framesAlike(before, view) &&
      Math.max(Math.abs(before.x - x), Math.abs(before.y - y), Math.abs(before.z - z)) < DRIFT &&
      Math.max(Math.abs(before.aheadX - aheadX), Math.abs(before.aheadZ - aheadZ)) < DRIFT;
    if (isSame) {
      // Turning a perspective view changes only the order of work, and any work under way leads to a new plan anyway.
      if (before.frustum !== frustum && !pixelsPerMetre) this.state = { ...before, frustum };
      return false;
    }
    this.state = {
      x,
      y,
      z,
      aheadX,
      aheadZ,
      viewRadius,
      focalLengthPx,
      frustum,
      pixelsPerMetre,
      isAwaited: false,
    };
    return true;
  }

  /** A source that throws, or is flung to NaN, keeps its ground where it was and is reported once. */
  #reportLost(cause: unknown): void {
    if (this.#isLost) return;
    this.#isLost = true;
    const message = `A source could not be read, so it stays where it last was: ${messageOf(cause)}`;
    this.#owner.report(new WorldError("invalid-argument", message, { cause }));
  }
}

/** Whether two views are both perspective, or are orthographic with about the same scale and direction. */
function framesAlike(before: SourceView, now: SourceView): boolean {
  if (!before.pixelsPerMetre || !now.pixelsPerMetre) return before.pixelsPerMetre === now.pixelsPerMetre;
  return (
    Math.abs(before.pixelsPerMetre / now.pixelsPerMetre - 1) < ZOOM_DRIFT &&
    before.frustum.length === now.frustum.length &&
    before.frustum.every(
      ({ normal }, index) => distanceBetween(normal, now.frustum[index].normal) < TURN_DRIFT,
    )
  );
}

/** By how many frames' motion to look ahead. A first reading or a teleport has no heading. */
function leadFor(dx: number, dz: number): number {
  const moved = Math.sqrt(dx * dx + dz * dz);
  return moved > 0 && moved < MAX_LEAD ? Math.min(LEAD_FRAMES, MAX_LEAD / moved) : 0;
}
