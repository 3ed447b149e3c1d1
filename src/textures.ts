/** `babylon-worldstream/textures`: bakes materials, without Babylon. */
export { WorldError } from "./base/errors.js";
export type { MeshMaterial } from "./base/mesh-geometry.js";
export type { GenerateOptions } from "./jobs/generators/generator-thread.js";
export type { BakedMaterial } from "./generators/materials/maps.js";
export type { MaterialRecipe } from "./generators/materials/material.generator.js";
export { mapToPng, type MapPngOptions } from "./io/exports/map-png.js";
export { bakeMaterial } from "./jobs/generators/bake-material.js";
