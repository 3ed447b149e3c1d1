/**
 * The picture of ground that is tens of kilometres away. Exact heights there would need every lake, stamp and region under
 * thousands of square kilometres, so a distant chunk leaves out the features that its cells could not show.
 */

/** The least `Workspace.coarseness` of a distant picture, in metres. Its chunks are at least 16 km wide. */
export const DISTANT = 128;

/** Whether a feature of this width is left out at a coarseness. It is then narrower than two of the chunk's cells. */
export function isLeftOut(width: number, coarseness: number): boolean {
  return coarseness >= DISTANT && width < 4 * coarseness;
}
