/** The entry that a stream downloads. `structureMesh` imports the same code directly, and bundlers warn of a module that is imported in both ways. */
export { lookOf } from "./looks.js";
