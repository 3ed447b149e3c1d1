/** The directions from which an impostor is baked. Its shader picks among the same. */
export const AZIMUTHS = 8;
export const ELEVATIONS = 3;
export const ELEVATION_STEP = Math.PI / 6;
