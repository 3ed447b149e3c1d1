/** Frame times against the clock, with the phases side by side. */
import type { Measure, Report } from "./report.js";

export const COLORS: Partial<Record<Measure, string>> = {
  frameMs: "#f2c14e",
  cpuMs: "#9cc25b",
  gpuMs: "#6db3f2",
};
const MARGIN_PX = { left: 58, top: 24, bottom: 8 };

/** The least of 1, 2, 5, 10, 20… that cuts a range into five steps or fewer. */
function stepFor(range: number): number {
  const power = 10 ** Math.floor(Math.log10(range / 5));
  return power * ([1, 2, 5].find((factor) => 5 * factor * power >= range) ?? 10);
}

/** The axis reaches a little past the highest P99, so that one hitch does not flatten the rest. Frames past it are marked. */
export function plot(canvas: HTMLCanvasElement, { phases, frames }: Report): void {
  const paint = canvas.getContext("2d");
  if (!paint) return;
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  paint.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(paint, { font: "12px system-ui, sans-serif", textBaseline: "middle", lineJoin: "round" });

  const neededMs = 1.15 * Math.max(...phases.map(({ frameMs }) => frameMs?.p99 ?? 0), 1);
  const stepMs = stepFor(neededMs);
  const topMs = Math.ceil(neededMs / stepMs) * stepMs;
  const plotHeight = height - MARGIN_PX.top - MARGIN_PX.bottom;
  const yOf = (ms: number): number => MARGIN_PX.top + plotHeight * (1 - Math.min(ms / topMs, 1));
  paint.textAlign = "right";
  for (let line = 0; line <= Math.round(topMs / stepMs); line++) {
    const y = Math.round(yOf(line * stepMs));
    paint.fillStyle = "#93a2b1";
    paint.fillText(
      stepMs < 1000 ? `${line * stepMs} ms` : `${(line * stepMs) / 1000} s`,
      MARGIN_PX.left - 6,
      y,
    );
    paint.fillStyle = "#ffffff1c";
    paint.fillRect(MARGIN_PX.left, y, width, 1);
  }

  const phaseWidth = (width - MARGIN_PX.left) / phases.length;
  paint.textAlign = "center";
  phases.forEach(({ name, seconds }, index) => {
    const left = MARGIN_PX.left + index * phaseWidth;
    paint.fillStyle = index % 2 ? "#ffffff0d" : "#0000";
    paint.fillRect(left, MARGIN_PX.top, phaseWidth, plotHeight);
    paint.fillStyle = "#e6ebf0";
    paint.fillText(name, left + phaseWidth / 2, 8);

    for (const [measure, color] of Object.entries(COLORS).reverse()) {
      paint.strokeStyle = color;
      paint.fillStyle = "#ff8f7d";
      paint.beginPath();
      let x = left;
      for (const frame of frames[name]) {
        const [ms, next] = [frame[measure as Measure], x + (phaseWidth * frame.frameMs) / (1000 * seconds)];
        if (ms !== undefined) for (const end of [x, next]) paint.lineTo(end, yOf(ms));
        if (frame.frameMs > topMs) paint.fillRect(x, MARGIN_PX.top - 5, Math.max(next - x, 2), 4);
        x = next;
      }
      paint.stroke();
    }
  });
}
