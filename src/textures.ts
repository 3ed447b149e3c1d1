/** `babylon-worldstream/textures`: bakes materials, without Babylon. */
export { WorldError } from "./base/errors.js";
export type { MeshMaterial } from "./base/mesh-geometry.js";
export type { GenerateOptions } from "./jobs/generators/generator-thread.js";
