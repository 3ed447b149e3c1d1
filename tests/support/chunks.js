/** Reads a chunk as a renderer would. */
export const vertexOf = ({ origin, positions }, index) => ({
  x: origin.x + positions[index * 3],
  y: origin.y + positions[index * 3 + 1],
  z: origin.z + positions[index * 3 + 2],
});

/** The top and the hem of a chunk's skirt over a point of its border. */
export function skirtAt(chunk, x, z) {
  const step = chunk.size / 64;
  const [column, row] = [(x - chunk.origin.x) / step, (z - chunk.origin.z) / step];
  const [low, high] = [Math.floor, Math.ceil].map(
    (round) => vertexOf(chunk, round(row) * 65 + round(column)).y,
  );
  const top = low + (high - low) * ((column % 1) + (row % 1));
  return { top, hem: top - (vertexOf(chunk, 0).y - vertexOf(chunk, 65 * 65).y) };
}
