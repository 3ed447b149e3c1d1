/** The ground's texture recipes by name, apart from their code, which only workers need. */

export const GROUND_TEXTURES = ["grass", "soil", "rock", "sand", "snow", "gravel", "litter"] as const;
/** The name of a ground texture that the package can make. */
export type GroundTexture = (typeof GROUND_TEXTURES)[number];

/** Texels along the side of a recipe's layer, and of the noise that the shader reads. */
export const LAYER_SIDE = 512;
export const MOTTLE_SIDE = 256;
