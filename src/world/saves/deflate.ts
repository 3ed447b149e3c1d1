/** The build bundles this by itself. Saving is in every game's first download, and the rest of fflate need not come with it. */
export { Deflate } from "fflate";
