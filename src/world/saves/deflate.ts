/** The build bundles this by itself. Every game that edits downloads it, and the rest of fflate need not come with it. */
export { Deflate } from "fflate";
