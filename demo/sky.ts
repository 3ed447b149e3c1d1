/** A dome of vertex colours, a disc for the sun and a sheet of painted clouds. It needs no file and no shader. */
import {
  Color3,
  CreateSphere,
  Mesh,
  PBRMaterial,
  RawTexture,
  Texture,
  Vector3,
  VertexBuffer,
  type Scene,
} from "@babylonjs/core";

/** The horizon's colour, which the fog shares. */
export const HAZE = new Color3(0.68, 0.79, 0.92);
const ZENITH = new Color3(0.25, 0.46, 0.78);
const GLOW = new Color3(1.08, 1.04, 0.96);
const CLOUD_SIDE = 512;

const clamp = (value: number) => Math.min(Math.max(value, 0), 1);
const ease = (share: number) => share * share * (3 - 2 * share);

function colorToward(direction: Vector3, toSun: Vector3): Color3 {
  const altitude = Math.max(direction.y - 0.03, 0);
  const blue = Color3.Lerp(HAZE, ZENITH, 1 - Math.exp(-2.8 * altitude));
  const offSun = direction.dot(toSun) - 1;
  const glow = (0.4 * Math.exp(6 * offSun) + 0.45 * Math.exp(90 * offSun)) * clamp(altitude * 5);
  return Color3.Lerp(blue, GLOW, glow).toLinearSpace();
}

/** Seamless fractal noise, made by doubling a small grid over and over and roughening it each time. */
function createBillows(): (x: number, y: number) => number {
  let state = 11;
  let sample: (x: number, y: number) => number = () => 0;
  for (let side = 8; side <= CLOUD_SIDE; side *= 2) {
    const coarse = sample;
    const roughness = (8 / side) ** 0.85;
    const grid = new Float32Array(side * side).map((_, index) => {
      const [column, row] = [index % side, Math.floor(index / side)];
      const [x, y, nearX, nearY] = [column >> 1, row >> 1, column % 2 ? 1 : -1, row % 2 ? 1 : -1];
      const smooth = 9 * coarse(x, y) + 3 * (coarse(x + nearX, y) + coarse(x, y + nearY));
      state = (state * 48271) % 2147483647;
      return (smooth + coarse(x + nearX, y + nearY)) / 16 + roughness * (state / 2 ** 30 - 1);
    });
    sample = (x, y) => grid[(y & (side - 1)) * side + (x & (side - 1))];
  }
  return sample;
}

/** A cloud is white where it thins toward the sun, and blue-grey where it is thick. */
function paintClouds(scene: Scene, toSun: Vector3): Texture {
  const billows = createBillows();
  const [sunX, sunY] = [Math.round(5 * toSun.x), Math.round(5 * toSun.z)];
  const texels = new Uint8Array(4 * CLOUD_SIDE ** 2);
  for (let y = 0, index = 0; y < CLOUD_SIDE; y++) {
    for (let x = 0; x < CLOUD_SIDE; x++, index += 4) {
      const depth = billows(x, y) - 0.12;
      const shade = clamp(1.05 * billows(x + sunX, y + sunY) - 0.45 * depth - 0.18);
      texels[index] = 255 - 115 * shade;
      texels[index + 1] = 253 - 98 * shade;
      texels[index + 2] = 250 - 66 * shade;
      texels[index + 3] = 255 * ease(clamp(2.4 * depth));
    }
  }
  const texture = RawTexture.CreateRGBATexture(texels, CLOUD_SIDE, CLOUD_SIDE, scene);
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  texture.hasAlpha = true;
  return texture;
}

/** Unlit PBR goes through the same image processing as the fogged ground, so the two meet without a line. */
function createGlowing(scene: Scene, brightness: number): PBRMaterial {
  const material = new PBRMaterial("sky", scene);
  material.unlit = true;
  material.fogEnabled = false;
  material.albedoColor = Color3.White().scale(brightness);
  return material;
}

function setByDirection(dome: Mesh, kind: string, valuesOf: (direction: Vector3) => number[]): void {
  const directions = dome.getVerticesData(VertexBuffer.PositionKind) ?? [];
  const values: number[] = [];
  for (let index = 0; index < directions.length; index += 3) {
    values.push(...valuesOf(Vector3.FromArray(directions, index)));
  }
  dome.setVerticesData(kind, values);
}

function createClouds(scene: Scene, toSun: Vector3): Mesh {
  const shape = { diameter: 2, segments: 24, slice: 0.5, sideOrientation: Mesh.BACKSIDE };
  const clouds = CreateSphere("clouds", shape, scene);
  // The picture lies on a nearly level sheet overhead, so clouds crowd together and fade toward the horizon.
  setByDirection(clouds, VertexBuffer.UVKind, ({ x, y, z }) =>
    [x, z].map((part) => (0.38 * part) / (y + 0.22)),
  );
  setByDirection(clouds, VertexBuffer.ColorKind, ({ y }) => [1, 1, 1, ease(clamp(5 * y - 0.1))]);
  clouds.hasVertexAlpha = true;
  const material = createGlowing(scene, 1);
  material.albedoTexture = paintClouds(scene, toSun);
  material.useAlphaFromAlbedoTexture = true;
  material.transparencyMode = PBRMaterial.PBRMATERIAL_ALPHABLEND;
  clouds.material = material;
  clouds.scaling.setAll(0.9);
  // Behind whatever else is transparent.
  clouds.alphaIndex = 0;
  return clouds;
}

export function tintSky(dome: Mesh, tint: Color3): void {
  for (const { material, name } of [dome, ...dome.getChildMeshes()])
    if (name !== "sun") (material as PBRMaterial).albedoColor = tint.toLinearSpace();
}

/** Of radius 1, around the camera. */
export function createSky(scene: Scene, toSun: Vector3): Mesh {
  const dome = CreateSphere("sky", { diameter: 2, segments: 48, sideOrientation: Mesh.BACKSIDE }, scene);
  setByDirection(dome, VertexBuffer.ColorKind, (direction) => [
    ...colorToward(direction, toSun).asArray(),
    1,
  ]);
  dome.material = createGlowing(scene, 1);
  dome.infiniteDistance = true;

  const sun = CreateSphere("sun", { diameter: 0.025, segments: 8 }, scene);
  sun.material = createGlowing(scene, 8);
  sun.position = toSun.scale(0.95);
  const clouds = createClouds(scene, toSun);
  sun.parent = clouds.parent = dome;
  dome.isPickable = sun.isPickable = clouds.isPickable = false;
  return dome;
}
