/** Reads the colours, textures and cut-outs of a material, whichever of Babylon's kinds it is. */
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";

/** The names that Babylon's PBR, OpenPBR and standard materials have for these. */
export interface Paint {
  readonly albedoColor?: Color3;
  readonly baseColor?: Color3;
  readonly diffuseColor?: Color3;
  readonly albedoTexture?: BaseTexture | null;
  readonly baseTexture?: BaseTexture | null;
  readonly baseColorTexture?: BaseTexture | null;
  readonly diffuseTexture?: BaseTexture | null;
  readonly opacityTexture?: BaseTexture | null;
  readonly geometryOpacityTexture?: BaseTexture | null;
  readonly alphaCutOff?: number;
  readonly twoSidedLighting?: boolean;
  readonly doubleSided?: boolean;
}

/** The texture that cuts leaves out of their cards. */
export interface Mask {
  readonly texture: BaseTexture;
  /** From 0 for red to 3 for alpha. */
  readonly channel: number;
}

export const ALPHA = 3;

/** The shaders that have the hooks by which plants fade and sway. */
export const SHADINGS = { standard: 1, pbr: 2, openPbr: 3 } as const;

/** One of `SHADINGS`, or 0. */
export function shadingOf(material: Material): number {
  const name = material.getClassName();
  if (name === "StandardMaterial") return SHADINGS.standard;
  if (name === "OpenPBRMaterial") return SHADINGS.openPbr;
  return name.startsWith("PBR") ? SHADINGS.pbr : 0;
}

export function colorTextureOf(material: Material): BaseTexture | undefined {
  const paint = material as Paint;
  return (
    paint.albedoTexture ?? paint.baseTexture ?? paint.baseColorTexture ?? paint.diffuseTexture ?? undefined
  );
}

export function maskOf(material: Material): Mask | undefined {
  const { opacityTexture, geometryOpacityTexture } = material as Paint;
  const color = colorTextureOf(material);
  if (opacityTexture) return { texture: opacityTexture, channel: opacityTexture.getAlphaFromRGB ? 1 : ALPHA };
  if (geometryOpacityTexture && geometryOpacityTexture !== color)
    return { texture: geometryOpacityTexture, channel: 0 };
  return color?.hasAlpha ? { texture: color, channel: ALPHA } : undefined;
}

export function cutoffOf(material: Material): number {
  return (material as Paint).alphaCutOff ?? 0.4;
}
