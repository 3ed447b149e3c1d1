/** Roads that several tests share, and measures of the ground along them. */

export const place = (x, z, rest) => ({ x, z, ...rest });

export const square = (x, z, reach) => [
  place(x - reach, z - reach),
  place(x + reach, z - reach),
  place(x + reach, z + reach),
  place(x - reach, z + reach),
];

export const PAVED = [{ name: "grass" }, { name: "road" }, { name: "sand" }];

/** The point of a frame's surface that lies `offset` to the right of its middle. */
export function beside({ position, right }, offset) {
  const { x, y, z } = position;
  return { x: x + offset * right.x, y: y + offset * right.y, z: z + offset * right.z };
}

/** The floor that a wheel there would stand on, in a tunnel too. */
export const floorAt = (world, { x, y, z }) => world.heightAt(x, z, y + 1.5);

/** The steepest that the ground is under a spline, over a metre. */
export function steepestAlong(world, spline) {
  const points = spline.sample(1).map(({ position }) => ({ ...position, y: floorAt(world, position) }));
  return points.slice(1).reduce((most, { x, y, z }, at) => {
    const before = points[at];
    return Math.max(most, Math.abs(y - before.y) / Math.hypot(x - before.x, z - before.z));
  }, 0);
}

/** The furthest that the ground lies from a spline's surface, in its middle and at both edges. */
export function misfitAlong(world, spline) {
  const points = spline
    .sample(1)
    .flatMap((frame) => [-0.5, 0, 0.5].map((side) => beside(frame, side * frame.width)));
  return points.reduce((most, point) => Math.max(most, Math.abs(floorAt(world, point) - point.y)), 0);
}
