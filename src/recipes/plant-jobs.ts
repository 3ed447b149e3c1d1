export const PLANT_JOBS = {};
