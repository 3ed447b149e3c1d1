/** Shows one mesh under a sun and a sky. It draws only when something has changed. */
import {
  ArcRotateCamera,
  Color3,
  Color4,
  DirectionalLight,
  Engine,
  HemisphericLight,
  RawCubeTexture,
  Scene,
  ShadowGenerator,
  Vector3,
  type Mesh,
} from "@babylonjs/core";
import { toMesh, type MeshGeometry } from "babylon-worldstream";

const SKY_SIDE = 16;
const SUNLIGHT = new Vector3(0.55, -0.7, 0.35).normalize();
/** A camera glides on for about this many frames after it is let go. */
const FRAMES_AFTER_INPUT = 60;

/** Bright above and dark below, so that metal has something to mirror. */
function createSurroundings(scene: Scene): RawCubeTexture {
  const faces = Array.from({ length: 6 }, (_, face) =>
    Uint8Array.from({ length: 4 * SKY_SIDE ** 2 }, (_, at) => {
      const height = face === 2 ? 1 : face === 3 ? 0 : 1 - at / (4 * SKY_SIDE ** 2);
      return at % 4 === 3 ? 255 : 70 + 150 * height;
    }),
  );
  return new RawCubeTexture(scene, faces, SKY_SIDE, undefined, undefined, true);
}

export class Preview {
  readonly scene: Scene;
  mesh: Mesh | undefined;
  readonly #camera: ArcRotateCamera;
  readonly #shadows: ShadowGenerator;
  #framesLeft = 0;

  constructor(canvas: HTMLCanvasElement) {
    const engine = new Engine(canvas, true, {}, true);
    const scene = (this.scene = new Scene(engine));
    scene.clearColor = new Color4(0.42, 0.48, 0.55, 1);
    scene.environmentTexture = createSurroundings(scene);
    const camera = (this.#camera = new ArcRotateCamera("eyes", -2.1, 1.15, 1, Vector3.Zero(), scene));
    camera.wheelDeltaPercentage = 0.02;
    camera.attachControl();
    const sky = new HemisphericLight("sky", Vector3.Up(), scene);
    sky.intensity = 0.25;
    sky.specular = Color3.Black();
    const sun = new DirectionalLight("sun", SUNLIGHT, scene);
    sun.intensity = 2.4;
    sun.autoCalcShadowZBounds = true;
    this.#shadows = new ShadowGenerator(2048, sun);
    this.#shadows.usePercentageCloserFiltering = true;
    this.#shadows.bias = 0.004;

    scene.onPointerObservable.add(() => (this.#framesLeft = FRAMES_AFTER_INPUT));
    scene.onKeyboardObservable.add(() => (this.#framesLeft = FRAMES_AFTER_INPUT));
    new ResizeObserver(() => {
      engine.resize();
      this.#framesLeft ||= 1;
    }).observe(canvas);
    engine.runRenderLoop(() => {
      if (this.#framesLeft === 0) return;
      this.#framesLeft--;
      scene.render();
    });
  }

  /** The camera keeps its direction, and frames the mesh. */
  async show(geometry: MeshGeometry): Promise<void> {
    const mesh = toMesh(geometry, this.scene);
    this.mesh?.dispose();
    this.mesh = mesh;
    mesh.receiveShadows = true;
    this.#shadows.addShadowCaster(mesh);
    mesh.computeWorldMatrix(true);
    const {
      boundingSphere: { centerWorld, radiusWorld },
      boundingBox,
    } = mesh.getBoundingInfo();
    const isFloor = boundingBox.extendSize.y === 0;
    const radius = (isFloor ? 1.15 : 2.1) * radiusWorld || 1;
    this.#camera.setTarget(centerWorld.clone(), false, false, true);
    Object.assign(this.#camera, {
      radius,
      beta: isFloor ? Math.min(this.#camera.beta, 0.7) : this.#camera.beta,
      minZ: radius / 200,
      maxZ: 20 * radius,
      lowerRadiusLimit: radius / 20,
      upperRadiusLimit: 5 * radius,
      panningSensibility: 4000 / radius,
    });
    this.#shadows.normalBias = radius / 800;
    await this.scene.whenReadyAsync();
    this.#framesLeft ||= 1;
  }
}
