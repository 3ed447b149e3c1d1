/** A dome of vertex colours with a disc for the sun. It needs no texture and no shader of its own. */
import { Color3, CreateSphere, Mesh, PBRMaterial, Vector3, VertexBuffer, type Scene } from "@babylonjs/core";

/** The horizon's colour, which the fog shares. */
export const HAZE = new Color3(0.7, 0.8, 0.92);
const ZENITH = new Color3(0.24, 0.47, 0.84);
const GLOW = new Color3(1, 0.96, 0.86);

function colorToward(direction: Vector3, toSun: Vector3): Color3 {
  const altitude = Math.max(direction.y - 0.03, 0);
  const blue = Color3.Lerp(HAZE, ZENITH, 1 - Math.exp(-3.2 * altitude));
  const glow = Math.exp(14 * (direction.dot(toSun) - 1)) * Math.min(altitude * 5, 0.85);
  return Color3.Lerp(blue, GLOW, glow).toLinearSpace();
}

/** Unlit PBR goes through the same image processing as the fogged ground, so the two meet without a line. */
function createGlowing(scene: Scene, brightness: number): PBRMaterial {
  const material = new PBRMaterial("sky", scene);
  material.unlit = true;
  material.fogEnabled = false;
  material.albedoColor = Color3.White().scale(brightness);
  return material;
}

/** Of radius 1, around the camera. */
export function createSky(scene: Scene, toSun: Vector3): Mesh {
  const dome = CreateSphere("sky", { diameter: 2, segments: 48, sideOrientation: Mesh.BACKSIDE }, scene);
  const positions = dome.getVerticesData(VertexBuffer.PositionKind) ?? [];
  const colors: number[] = [];
  for (let index = 0; index < positions.length; index += 3) {
    colors.push(...colorToward(Vector3.FromArray(positions, index), toSun).asArray(), 1);
  }
  dome.setVerticesData(VertexBuffer.ColorKind, colors);
  dome.material = createGlowing(scene, 1);
  dome.infiniteDistance = true;

  const sun = CreateSphere("sun", { diameter: 0.025, segments: 8 }, scene);
  sun.material = createGlowing(scene, 8);
  sun.position = toSun.scale(0.95);
  sun.parent = dome;
  dome.isPickable = sun.isPickable = false;
  return dome;
}
