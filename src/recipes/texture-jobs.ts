export const TEXTURE_JOBS = {};
