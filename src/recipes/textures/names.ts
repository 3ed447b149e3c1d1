/** The ground's texture recipes by name, apart from their code, which only workers need. */

export const GROUND_TEXTURES = ["grass", "soil", "rock", "sand", "snow", "gravel", "litter"] as const;
export type GroundTexture = (typeof GROUND_TEXTURES)[number];
