/**
 * The fog around a camera that is under water. It is a stack of faint sheets in front of the camera, each cut off at the surface. So it
 * hides the game's own meshes too, leaves the scene's fog alone, and makes no shader compile again.
 */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { clamp, isInWorld } from "../../src/base/geometry.js";
import { camerasOf } from "../cameras.js";
import { prepareStreamedMaterial, prepareStreamedMesh } from "../streamed-mesh.js";
import type { View, ViewParts } from "../views.js";

const SHEETS = 32;
/** One sees this many times as far under water as the `clarity` says, which is for light that goes down and up again. */
const SIGHT = 3;
/** A sheet reaches this many times its distance to each side. */
const WIDTH = 4;

/** About how brightly the scene lights a level surface. */
function daylightIn({ lights, environmentTexture, environmentIntensity }: Scene): Color3 {
  const sum = Color3.White().scale(environmentTexture ? 0.5 * environmentIntensity : 0);
  for (const light of lights) {
    const share = { HemisphericLight: 1, DirectionalLight: 0.25 }[light.getClassName()] ?? 0;
    if (light.isEnabled()) light.diffuse.scaleAndAddToRef(share * light.intensity, sum);
  }
  return sum;
}

class DiveFog implements View {
  readonly hasStep = false;
  readonly #parts: ViewParts;
  readonly #mesh: Mesh;
  readonly #material: PBRMaterial;
  readonly #positions = new Float32Array(12 * SHEETS);
  readonly #observer: IObserver;

  constructor(parts: ViewParts) {
    const { scene } = (this.#parts = parts);
    const material = (this.#material = new PBRMaterial("dive fog", scene));
    Object.assign(material, { unlit: true, fogEnabled: false, backFaceCulling: false });
    prepareStreamedMaterial(material);
    const mesh = (this.#mesh = new Mesh("dive fog", scene));
    prepareStreamedMesh(mesh, { isPickable: false });
    // After the surface, and before the game's own transparent things.
    Object.assign(mesh, { material, hasVertexAlpha: true, alphaIndex: 2, alwaysSelectAsActiveMesh: true });
    mesh.setVerticesData("position", this.#positions, true);
    // Babylon warns of a PBR mesh without.
    mesh.setVerticesData(
      "normal",
      this.#positions.map((_, at) => Number(at % 3 === 1)),
    );
    // From far to near. Each sheet hides as much of the picture as the next, so the farthest is opaque.
    const alphaOf = (at: number): number => 1 / (1 + (at >> 4));
    mesh.setVerticesData(
      "color",
      new Float32Array(16 * SHEETS).map((_, at) => (at % 4 === 3 ? alphaOf(at) : 1)),
    );
    mesh.setIndices(
      Array.from({ length: 6 * SHEETS }, (_, at) => 4 * Math.floor(at / 6) + [0, 1, 2, 1, 3, 2][at % 6]),
    );
    mesh.setEnabled(false);
    this.#observer = scene.onBeforeCameraRenderObservable.add(
      (camera) => this.#place(camera),
      undefined,
      true,
    );
  }

  step(): void {
    // It follows each camera as that is drawn.
  }

  /** A frame graph does not announce its cameras. */
  onFrame(): void {
    const { scene } = this.#parts;
    const camera = scene.frameGraph && camerasOf(scene).at(0);
    if (camera) this.#place(camera);
  }

  dispose(): void {
    this.#observer.remove(true);
    this.#mesh.dispose();
    this.#material.dispose();
  }

  #place(camera: Camera): void {
    const { scene, world } = this.#parts;
    const toWorld = camera.getWorldMatrix();
    const eye = camera.globalPosition;
    const depth = camera.mode === Camera.PERSPECTIVE_CAMERA && isInWorld(eye) ? world.waterDepthAt(eye) : 0;
    if (this.#mesh.isDisposed()) return;
    this.#mesh.setEnabled(depth > 0);
    if (depth <= 0) return;

    const { color, shallowColor, clarity } = world.definition.water;
    const [deep, shallow] = [color, shallowColor].map((hex) => Color3.FromHexString(hex).toLinearSpace());
    const daylight = daylightIn(scene).scale(Math.max((1 - world.shelterAt(eye)) ** 2, 0.05));
    this.#material.albedoColor = Color3.Lerp(
      deep,
      shallow,
      0.7 * Math.exp(-depth / (SIGHT * clarity)),
    ).multiply(daylight);

    // Without the camera's roll, the top edge of each sheet is level.
    const ahead = Vector3.TransformNormal(Vector3.Forward(scene.useRightHandedSystem), toWorld).normalize();
    const side = new Vector3(ahead.z, 0, 1e-6 - ahead.x).normalize();
    const up = ahead.cross(side);
    for (let sheet = 0; sheet < SHEETS; sheet++) {
      const away = clamp(
        -SIGHT * clarity * Math.log((sheet + 0.5) / SHEETS),
        1.01 * camera.minZ,
        0.99 * (camera.maxZ || Infinity),
      );
      const reach = WIDTH * away;
      const top = clamp((depth - away * ahead.y) / Math.max(up.y, 1e-6), -reach, reach);
      for (let corner = 0; corner < 4; corner++) {
        const point = ahead.scale(away);
        side.scaleAndAddToRef(corner & 1 ? reach : -reach, point);
        up.scaleAndAddToRef(corner & 2 ? top : -reach, point).toArray(
          this.#positions,
          12 * sheet + 3 * corner,
        );
      }
    }
    this.#mesh.updateVerticesData("position", this.#positions);
    this.#mesh.position.copyFrom(eye);
    this.#mesh.computeWorldMatrix(true);
  }
}

export function createView(parts: ViewParts): View {
  return new DiveFog(parts);
}
