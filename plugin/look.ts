/** What the ground's material and the foliage are given by their stream. */
import type { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { WorldError } from "../src/base/errors.js";
import type { Vec2 } from "../src/base/polygon.js";
import type { InputOf, JobKind } from "../src/jobs/work.js";
import type { JobRequest } from "../src/streaming/job-queue.js";
import type { ResolvedDefinition } from "../src/world/definition.js";
import type { Viewpoint } from "./viewpoints.js";

/** Checked by the stream, and read at every draw. No change to them compiles a shader. */
export interface LookSettings {
  /** 0 to 1. */
  wetness: number;
  /** 0 to 1. */
  snowCover: number;
  /** The ground's textures have faded to the cheap far path at this many metres. */
  detailDistance: number;
  /** Metres a second. */
  wind: Vec2;
}

export interface LookJob<Kind extends JobKind> extends Pick<JobRequest<Kind>, "kind" | "subject" | "onDone"> {
  readonly input: InputOf<Kind>;
}

export interface LookParts {
  readonly scene: Scene;
  /** `world.redefine` replaces it, for the ground and the water. */
  readonly definition: ResolvedDefinition;
  readonly settings: Readonly<LookSettings>;
  /** Runs a job in a worker. Returns the function that calls it off. */
  runJob<Kind extends JobKind>(request: LookJob<Kind>): () => void;
  viewpointOf(camera: Camera): Viewpoint;
  report(error: WorldError): void;
  warn(message: string): void;
}
