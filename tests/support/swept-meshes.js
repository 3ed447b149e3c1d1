/** Measures of a mesh that do not go through the code that made it. */
export const triples = (list) =>
  Array.from({ length: list.length / 3 }, (_, n) => [...list.subarray(3 * n, 3 * n + 3)]);
export const placesOf = ({ positions, origin }) =>
  triples(positions).map(([x, y, z]) => ({ x: x + origin.x, y: y + origin.y, z: z + origin.z }));

/** By the divergence theorem. It is below 0 for a mesh that is inside out. */
export function volumeOf({ positions, indices }) {
  const points = triples(positions);
  return triples(indices).reduce((sum, corners) => {
    const [a, c, b] = corners.map((corner) => points[corner]);
    return (
      sum +
      (a[0] * (b[1] * c[2] - b[2] * c[1]) +
        a[1] * (b[2] * c[0] - b[0] * c[2]) +
        a[2] * (b[0] * c[1] - b[1] * c[0])) /
        6
    );
  }, 0);
}

/** The edges that no other triangle runs back along. */
export function openEdgesOf({ positions, indices }) {
  const names = triples(positions).map((point) =>
    point.map((value) => Math.round(value * 1e4 + 0.123)).join(),
  );
  const edges = triples(indices).flatMap((corners) =>
    corners.map((corner, n) => [names[corner], names[corners[(n + 1) % 3]]]),
  );
  const all = new Set(edges.map((edge) => edge.join(" ")));
  return edges.filter(([from, to]) => !all.has(`${to} ${from}`));
}
