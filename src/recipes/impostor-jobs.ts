export const IMPOSTOR_JOBS = {};
