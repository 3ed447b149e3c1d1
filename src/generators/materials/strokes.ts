import type { Point } from "./layouts/piece.js";
import type { Surface } from "./surface.js";
import type { Shader } from "./texel.js";

/** Visits the texels on a line, across the edges too. The texel's `edge` is less than a texel where the line covers only part of it. */
export function trace(
  surface: Surface,
  from: Point,
  to: Point,
  width: number,
  visit: (at: number) => void,
): void {
  const { size, pixel, texel } = surface;
  const [x0, y0] = [from[0] * size - 0.5, from[1] * size - 0.5];
  const [dx, dy] = [(to[0] - from[0]) * size, (to[1] - from[1]) * size];
  const reach = (width * size) / 2 + 0.5;
  const perLength = 1 / (dx * dx + dy * dy + 1e-12);
  for (let row = Math.ceil(y0 + Math.min(0, dy) - reach); row <= y0 + Math.max(0, dy) + reach; row++) {
    const y = row - y0;
    const first = dy === 0 ? 0 : dx * Math.min(1, Math.max(0, (y - reach) / dy));
    const last = dy === 0 ? dx : dx * Math.min(1, Math.max(0, (y + reach) / dy));
    const end = x0 + Math.max(first, last) + reach;
    for (let column = Math.ceil(x0 + Math.min(first, last) - reach); column <= end; column++) {
      const x = column - x0;
      const t = Math.min(1, Math.max(0, (x * dx + y * dy) * perLength));
      const distance = Math.sqrt((x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy));
      if (distance >= reach) continue;
      texel.edge = Math.min(reach - distance, width * size) * pixel;
      visit(surface.wrap(column, row));
    }
  }
}

export function stroke(surface: Surface, from: Point, to: Point, width: number, shader: Shader): void {
  trace(surface, from, to, width, (at) => surface.draw(at, shader));
}
