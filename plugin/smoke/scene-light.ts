/** Gives the smoke's shader the scene's lights, fog and image processing. Smoke has no surface, so a light's side hardly counts. */
import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.pure.js";
import type { Light } from "@babylonjs/core/Lights/light.js";
import type { SpotLight } from "@babylonjs/core/Lights/spotLight.pure.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { MAX_LAMPS } from "./smoke-shader.js";

/** Babylon's numbers for kinds of light and of fog. */
const [POINT, DIRECTIONAL, SPOT, HEMISPHERIC] = [0, 1, 2, 3];
const [FOG_EXP, FOG_EXP2, FOG_LINEAR] = [1, 2, 3];
/** And for tone mapping. The shader's own numbers are one more, and it has no curve for the third. */
const LAST_CURVE = 1;
/** Of what a white surface that faces a light gives back. */
const SUN_SHARE = 0.75 / Math.PI;
const LAMP_SHARE = 0.2 / Math.PI;

const matrix = /* @__PURE__ */ new Matrix();

function colorOf(light: Light, share: number): Color3 {
  return light.diffuse.scale(share * light.getScaledIntensity());
}

function directionOf(light: SpotLight): Vector3 {
  return (
    light.computeTransformedInformation() ? light.transformedDirection : light.direction
  ).normalizeToNew();
}

function bindSky(effect: Effect, scene: Scene, lights: readonly Light[]): void {
  const sky = new Color3();
  for (const light of lights as HemisphericLight[]) {
    const mean = Color3.Lerp(light.groundColor, light.diffuse, 0.75);
    sky.addInPlace(mean.scale(light.getScaledIntensity()));
  }
  const { environmentTexture: texture, environmentIntensity } = scene;
  const harmonics = texture?.sphericalPolynomial;
  if (harmonics) {
    const { x, y, z } = harmonics.xx.add(harmonics.yy).add(harmonics.zz);
    sky.addInPlace(new Color3(x, y, z).scale((texture.level * environmentIntensity) / 3));
  }
  effect.setColor4("smokeSky", sky, 0);
}

/** All count as the brightest does. */
function bindSuns(effect: Effect, lights: Light[]): void {
  const brightest = lights.sort((a, b) => b.intensity - a.intensity).at(0) as SpotLight | undefined;
  const { x, y, z } = brightest ? directionOf(brightest) : Vector3.Down();
  effect.setFloat4("smokeToSun", -x, -y, -z, 0);
  const color = lights.reduce((sum, light) => sum.addInPlace(colorOf(light, SUN_SHARE)), new Color3());
  effect.setColor4("smokeSun", color, 0);
}

/** Those that are the brightest at the eye. */
function bindLamps(effect: Effect, lights: readonly Light[], eye: Vector3): void {
  const lamps = (lights as SpotLight[]).map((light) => {
    light.computeTransformedInformation();
    const place = light.getAbsolutePosition().subtract(eye);
    return { light, place, strength: light.intensity / (place.lengthSquared() + 1) };
  });
  const [places, colors, axes]: number[][] = [[], [], []];
  for (const { light, place } of lamps.sort((a, b) => b.strength - a.strength).slice(0, MAX_LAMPS)) {
    const isSpot = light.getTypeID() === SPOT;
    const rim = isSpot ? Math.cos(light.angle / 2) : -2;
    places.push(...place.asArray(), isSpot ? 1 / Math.max(1 - rim, 1e-4) : 1);
    colors.push(...colorOf(light, LAMP_SHARE).asArray(), 0);
    axes.push(...(isSpot ? directionOf(light) : Vector3.Zero()).asArray(), rim);
  }
  const columns = { smokeLampPlaces: places, smokeLampColors: colors, smokeLampAxes: axes };
  for (const [name, values] of Object.entries(columns)) {
    while (values.length < 4 * MAX_LAMPS) values.push(0);
    effect.setMatrix(name, Matrix.FromArrayToRef(values, 0, matrix));
  }
}

function bindPicture(effect: Effect, scene: Scene): void {
  const { fogStart, fogEnd, fogDensity, imageProcessingConfiguration: film } = scene;
  const mode = scene.fogEnabled ? scene.fogMode : 0;
  effect.setFloat4(
    "smokeFog",
    fogStart,
    mode === FOG_LINEAR ? 1 / (fogEnd - fogStart) : 0,
    mode === FOG_EXP ? fogDensity : 0,
    mode === FOG_EXP2 ? fogDensity ** 2 : 0,
  );
  effect.setColor4("smokeFogColor", scene.fogColor.toLinearSpace(), 0);
  const curve = film.toneMappingEnabled && film.toneMappingType <= LAST_CURVE ? film.toneMappingType + 1 : 0;
  const settings = film.isEnabled ? [film.exposure, curve, film.contrast] : [1, 0, 1];
  effect.setFloat4("smokeFilm", settings[0], settings[1], settings[2], Number(!film.applyByPostProcess));
}

export function bindSceneLight(effect: Effect, scene: Scene, all: readonly Light[], eye: Vector3): void {
  const lightsOf = (...kinds: number[]): Light[] =>
    all.filter((light) => scene.lightsEnabled && kinds.includes(light.getTypeID()));
  bindSky(effect, scene, lightsOf(HEMISPHERIC));
  bindSuns(effect, lightsOf(DIRECTIONAL));
  bindLamps(effect, lightsOf(POINT, SPOT), eye);
  bindPicture(effect, scene);
}
