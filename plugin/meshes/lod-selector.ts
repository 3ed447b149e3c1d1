/** Decides which level of detail each camera sees, and how far a fade has gone. */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { LodFade } from "../../src/generators/simplifying/lod-chain.js";

/** A level past the last stands for drawing nothing. */
export interface Choice {
  level: number;
  /** The level that fades with it. */
  other: number;
  /** The share of the pixels that `level` draws. */
  share: number;
}

interface Seen extends Choice {
  frame: number;
}

/** The share of the camera's height that a diameter fills at the mesh's centre, with the mesh's scale. */
export function screenHeightOf(diameter: number, mesh: AbstractMesh, camera: Camera): number {
  const { m } = mesh.getWorldMatrix();
  let squared = 0;
  for (let at = 0; at < 12; at += 4)
    squared = Math.max(squared, m[at] ** 2 + m[at + 1] ** 2 + m[at + 2] ** 2);
  const isFlat = camera.mode === Camera.ORTHOGRAPHIC_CAMERA;
  const distance = isFlat
    ? 1
    : Vector3.Distance(mesh.getBoundingInfo().boundingSphere.centerWorld, camera.globalPosition);
  return (diameter * Math.sqrt(squared) * Math.abs(camera.getProjectionMatrix().m[5])) / (2 * distance);
}

export class LodSelector {
  readonly #heights: readonly number[];
  readonly #fading: Required<LodFade>;
  readonly #seen = new WeakMap<Camera, Seen>();

  constructor(heights: readonly number[], fading: Required<LodFade>) {
    this.#heights = heights;
    this.#fading = fading;
  }

  levelAt(height: number): number {
    let level = 0;
    while (height < this.#heights[level]) level++;
    return level;
  }

  /** The same for every call in one frame. */
  choose(camera: Camera, height: number): Choice {
    const scene = camera.getScene();
    const [frame, level] = [scene.getFrameId(), this.levelAt(height)];
    let seen = this.#seen.get(camera);
    if (!seen) this.#seen.set(camera, (seen = { frame: NaN, level, other: level, share: 1 }));
    if (seen.frame === frame) return seen;
    if (this.#fading.fade === "distance") this.#mixByDistance(seen, level, height);
    // A mesh that was out of use has nothing to fade from.
    else if (seen.frame !== frame - 1) Object.assign(seen, { level, share: 1 });
    else this.#mixInTime(seen, level, scene.getAnimationRatio() / 60);
    seen.frame = frame;
    return seen;
  }

  #mixByDistance(choice: Choice, level: number, height: number): void {
    // How far the mesh is from the borders before and after its level, as shares of their distances.
    const past = level > 0 ? this.#heights[level - 1] / height - 1 : Infinity;
    const short = level < this.#heights.length ? 1 - this.#heights[level] / height : Infinity;
    const isLeaving = short < past && this.#heights[level] > 0;
    choice.level = level;
    choice.other = isLeaving ? level + 1 : level - 1;
    choice.share = Math.min(0.5 + (isLeaving ? short : past) / this.#fading.fadeWidth, 1);
  }

  #mixInTime(choice: Choice, level: number, seconds: number): void {
    if (level !== choice.level) {
      const isTurningBack = choice.share < 1 && level === choice.other;
      choice.share = isTurningBack ? 1 - choice.share : 0;
      choice.other = choice.level;
      choice.level = level;
    }
    choice.share = Math.min(choice.share + seconds / this.#fading.fadeSeconds, 1);
  }
}
