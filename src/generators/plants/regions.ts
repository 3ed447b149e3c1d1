/** Where each picture lies in the atlas. A picture grows from its first row, and barks fill the atlas's height. */

export const ATLAS_SIDE = 1024;
/** Meshes stay this many texels inside a region, so that mipmaps do not show its neighbours. */
export const MARGIN = 6;

export interface Region {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export const REGIONS = {
  furrowedBark: { left: 0, top: 0, width: 128, height: 1024 },
  scalyBark: { left: 128, top: 0, width: 80, height: 1024 },
  ringedBark: { left: 208, top: 0, width: 48, height: 1024 },
  stone: { left: 256, top: 0, width: 384, height: 384 },
  leafSpray: { left: 640, top: 0, width: 384, height: 384 },
  leafClump: { left: 256, top: 384, width: 256, height: 256 },
  needleSpray: { left: 512, top: 384, width: 256, height: 256 },
  needleBough: { left: 768, top: 384, width: 256, height: 256 },
  palmFrond: { left: 256, top: 640, width: 128, height: 384 },
  fernFrond: { left: 384, top: 640, width: 128, height: 384 },
  grass: { left: 512, top: 640, width: 512, height: 256 },
  stalks: { left: 512, top: 896, width: 128, height: 128 },
  blooms: { left: 640, top: 896, width: 128, height: 128 },
} satisfies Record<string, Region>;

/** Every picture is painted to about this mean, in linear light. Vertex colours make up the rest. */
export const ATLAS_ALBEDO = 0.45;

/** How far along a kite-shaped picture it is widest. */
export const KITE_WAIST = 0.45;
