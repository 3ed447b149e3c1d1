/** Shows a report: its plot, its table and its files. */
import { make, swatch } from "../dom.js";
import { element } from "../page.js";
import { COLORS, plot } from "./plot.js";
import { MEASURES, toCsv, toJson, type Measure, type Report } from "./report.js";

const TITLES: Record<Measure, string> = {
  frameMs: "Frame",
  cpuMs: "Main thread",
  gpuMs: "GPU",
  editMs: "Edits",
  streamMs: "Streaming",
};
const SHOWN_RANKS = ["p50", "p95", "p99"] as const;

function rowsOf({ phases }: Report): HTMLElement[] {
  const measures = MEASURES.filter((measure) => phases.some((phase) => phase[measure]));
  const heading = (measure: Measure): HTMLElement => {
    const color = COLORS[measure];
    return make("th", { colSpan: SHOWN_RANKS.length }, color && swatch(color), `${TITLES[measure]}, ms`);
  };
  const row = (name: string, frames: string, tag: "th" | "td", texts: string[]): HTMLElement =>
    make("tr", {}, make("th", {}, name), ...[frames, ...texts].map((text) => make(tag, {}, text)));
  const ranks = measures.flatMap(() => SHOWN_RANKS.map((rank) => rank.toUpperCase()));
  return [
    make("tr", {}, make("td", { colSpan: 2 }), ...measures.map(heading)),
    row("Phase", "Frames", "th", ranks),
    ...phases.map((phase) => {
      const times = measures.flatMap((measure) => SHOWN_RANKS.map((rank) => phase[measure]?.[rank]));
      const texts = times.map((ms) => ms?.toFixed(ms < 100 ? 1 : 0) ?? "–");
      return row(phase.name, String(phase.frames), "td", texts);
    }),
  ];
}

function offer(id: string, type: string, text: string | undefined): void {
  const link = element(id, HTMLAnchorElement);
  URL.revokeObjectURL(link.href);
  link.hidden = text === undefined;
  if (text !== undefined) link.href = URL.createObjectURL(new Blob([text], { type }));
}

/** With no argument, takes the last one away. */
export function showReport(report?: Report): void {
  element("results", HTMLElement).hidden = !report;
  element("introduction", HTMLElement).hidden = Boolean(report);
  offer("json", "application/json", report && toJson(report));
  offer("csv", "text/csv", report && toCsv(report));
  window.onresize = report ? () => plot(element("plot", HTMLCanvasElement), report) : null;
  if (!report) return;

  const { gpu, api, size, cores, workers } = report.setup;
  element("setup", HTMLElement).textContent =
    `${gpu} · ${api} · ${size} · cores: ${cores}, workers: ${workers}`;
  element("cautions", HTMLElement).replaceChildren(...report.cautions.map((text) => make("li", {}, text)));
  element("percentiles", HTMLElement).replaceChildren(...rowsOf(report));
  plot(element("plot", HTMLCanvasElement), report);
}
