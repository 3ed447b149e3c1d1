/** The entry that a stream downloads. `Structure` imports the same code directly, and bundlers warn of a module that is imported in both ways. */
export { meshesOf } from "./section-meshes.js";
