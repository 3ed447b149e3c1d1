/** The baked pictures of a stream's trees, on the GPU. */
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { Uniforms } from "./foliage-view.js";

/** The pictures are clear until they have been baked. */
export interface Impostors {
  colors: BaseTexture;
  normals: BaseTexture;
  tileSide: number;
  /** For each of the stream's models: its frame's radius, middle and half height, and its place in the atlas. */
  readonly frames: Float32Array;
}

/** All but the normals, which shadows do without. */
export function bindImpostors({ colors, tileSide, frames }: Impostors, uniforms: Uniforms): void {
  const { width, height } = colors.getSize();
  uniforms.updateFloat4("plantAtlas", width / tileSide, height / tileSide, tileSide, 0);
  uniforms.updateFloatArray("plantFrames", frames);
  uniforms.setTexture("plantColors", colors);
}
