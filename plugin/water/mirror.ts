/**
 * The land as the main water in view mirrors it. A second camera looks up from under that water's level. Its near plane is the surface,
 * as in Lengyel, "Oblique View Frustum Depth Projection and Clipping" (2005), so it uses the same shaders as the first.
 */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.pure.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.pure.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.pure.js";
import { Quaternion, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import { isInWorld } from "../../src/base/geometry.js";
import { frustumOf } from "../cameras.js";
import type { View, ViewParts } from "../views.js";

/** Of the picture's width and height, and the most pixels along either. Ripples hide the rest. */
const [SHARE, MAX_SIZE] = [0.4, 768];
/** Where it looks for water, one place in each frame: in metres, and in radians to the side. */
const PROBES = [1, 5, 12, 25, 50, 90, 150].flatMap((away) => [0, -0.45, 0.45].map((turn) => [away, turn]));
/** It fades in and out over so many frames. */
const FADE_FRAMES = 15;
/** How steeply depth grows with the height above the surface. At a half, the far plane would cut off the top of the sky. */
const DEPTH_SLOPE = 0.3;

class Mirror implements View {
  readonly hasStep = false;
  readonly #parts: ViewParts;
  readonly #camera: TargetCamera;
  /** Takes back the turn that a camera without a rotation has, which depends on the handedness. */
  readonly #unturn: Quaternion;
  readonly #texture: RenderTargetTexture;
  readonly #observers: IObserver[];
  readonly #levels: (number | null)[] = [];
  #probe = 0;
  #level = 0;
  #fade = 0;

  constructor(parts: ViewParts) {
    const { scene, sink, foliage, fixtures } = (this.#parts = parts);
    const { activeCamera } = scene;
    const camera = (this.#camera = new TargetCamera("water's mirror", Vector3.Zero(), scene, false));
    scene.removeCamera(camera);
    scene.activeCamera = activeCamera;
    camera.updateUpVectorFromRotation = true;
    camera.rotationQuaternion = Quaternion.Identity();
    this.#unturn = camera.absoluteRotation.conjugate();
    const texture = (this.#texture = new RenderTargetTexture("water's mirror", 1, scene));
    Object.assign(texture, {
      activeCamera: camera,
      clearColor: new Color4(0, 0, 0, 0),
      renderParticles: false,
    });
    // A scene's prepass would draw this one too, and then offer its buffers in place of the camera's.
    Object.defineProperty(texture, "noPrePassRenderer", { value: true });
    texture.wrapU = texture.wrapV = Constants.TEXTURE_CLAMP_ADDRESSMODE;
    texture.getCustomRenderList = () => {
      const planes = frustumOf(camera);
      return [...sink.meshes, ...foliage.casters, ...fixtures.meshes].filter(
        (mesh) => mesh.alwaysSelectAsActiveMesh || mesh.isInFrustum(planes),
      );
    };
    this.#observers = [
      scene.onBeforeCameraRenderObservable.add((main) => this.#aim(main)),
      scene.onAfterCameraRenderObservable.add(({ customRenderTargets: targets }) => {
        if (targets.includes(texture)) targets.splice(targets.indexOf(texture), 1);
      }),
    ];
  }

  step(): void {
    // It is drawn with the scene.
  }

  onFrame(isCatchingUp?: boolean): void {
    const { scene, world, pool } = this.#parts;
    const camera = scene.activeCamera;
    const isOn = camera && pool.water.wantsMirror && isInWorld(camera.globalPosition);
    if (!isOn) this.#levels.length = 0;
    for (let left = isCatchingUp ? PROBES.length : 1; isOn && left > 0; left--) {
      const [away, turn] = PROBES[(this.#probe = (this.#probe + 1) % PROBES.length)];
      const ahead = camera.getDirection(Vector3.Forward(scene.useRightHandedSystem));
      const heading = Math.atan2(ahead.x, ahead.z) + turn;
      const { x, y, z } = camera.globalPosition;
      const level = world.waterLevelAt(x + away * Math.sin(heading), z + away * Math.cos(heading), y);
      this.#levels[this.#probe] = level !== null && level < y && y - level < 150 ? level : null;
    }
    // The water that most of the probes have met.
    const found = this.#levels.filter((one) => one !== null);
    const votesFor = (one: number): number => found.filter((other) => Math.abs(other - one) < 0.5).length;
    const level = [...found].sort((a, b) => votesFor(b) - votesFor(a)).at(0);
    // It fades out before it moves to another water.
    if (level !== undefined && (this.#fade === 0 || isCatchingUp || Math.abs(level - this.#level) < 1))
      this.#level += (level - this.#level) * (this.#fade === 0 || isCatchingUp ? 1 : 0.1);
    const isFound = level !== undefined && Math.abs(level - this.#level) < 1;
    const change = (isFound ? 1 : -1) * (isCatchingUp ? FADE_FRAMES : 1);
    this.#fade = Math.min(Math.max(this.#fade + change, 0), FADE_FRAMES);
  }

  dispose(): void {
    for (const observer of this.#observers.splice(0)) observer.remove(true);
    this.#parts.pool.water.mirror = undefined;
    this.#texture.dispose();
    this.#camera.dispose();
  }

  #aim(main: Camera): void {
    const { scene, pool } = this.#parts;
    const engine = scene.getEngine();
    const [camera, texture, level] = [this.#camera, this.#texture, this.#level];
    const eye = main.globalPosition;
    const isAlone =
      (scene.activeCameras?.length ?? 0) < 2 && !main.isRigCamera && main.rigCameras.length === 0;
    const isOn = this.#fade > 0 && isAlone && main.mode === Camera.PERSPECTIVE_CAMERA && eye.y > level;
    pool.water.mirror = isOn
      ? {
          texture,
          pass: (main.outputRenderTarget ?? main).renderPassId,
          level,
          strength: this.#fade / FADE_FRAMES,
        }
      : undefined;
    if (!isOn) return;
    const [width, height] = [engine.getRenderWidth(true), engine.getRenderHeight(true)].map((side) =>
      Math.min(Math.ceil(SHARE * side), MAX_SIZE),
    );
    if (texture.getRenderWidth() !== width || texture.getRenderHeight() !== height)
      texture.resize({ width, height });

    // Mirrored, and then upside down, so that triangles keep their winding.
    const { x, y, z, w } = main.absoluteRotation;
    camera.position.set(eye.x, 2 * level - eye.y, eye.z);
    camera.rotationQuaternion = new Quaternion(-x, y, -z, w).multiplyInPlace(this.#unturn);
    camera.layerMask = main.layerMask;
    const view = camera.getViewMatrix(true).m;
    // In the camera's space, this gives a point's height above the surface.
    const above = new Vector4(view[4], view[5], view[6], level - eye.y).scaleInPlace(DEPTH_SLOPE);
    const projection = main.getProjectionMatrix().clone();
    const { m } = projection;
    const [sign, share] = engine.useReverseDepthBuffer ? [-1, 1] : [1, engine.isNDCHalfZRange ? 0 : -1];
    above
      .asArray()
      .forEach((part, row) =>
        projection.addAtIndex(4 * row + 2, sign * part + share * m[4 * row + 3] - m[4 * row + 2]),
      );
    camera.freezeProjectionMatrix(projection);
    main.customRenderTargets.push(texture);
  }
}

export function createView(parts: ViewParts): View {
  return new Mirror(parts);
}
