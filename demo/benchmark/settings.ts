/** What a run depends on. All of it is in the address, so that a link repeats the run. */
import type { QualityLevel } from "babylon-worldstream";
import { make } from "../dom.js";
import { choiceIn, DEFINITIONS, type LandscapeName } from "../landscapes.js";

export interface Settings {
  readonly landscape: LandscapeName;
  readonly seed: number;
  readonly api: "webgl" | "webgpu";
  readonly quality: QualityLevel;
  readonly shadows: "on" | "off";
  readonly plants: "on" | "off";
  /** Of the canvas, such as `1920x1080`, whatever the window's. */
  readonly size: string;
  readonly viewDistance: number;
  readonly warmUpSeconds: number;
  readonly phaseSeconds: number;
}

const MAX_SIDE_PX = 8192;

/** A menu for each of these. The address may hold other sizes and numbers. */
const MENUS = {
  landscape: { label: "Landscape", values: Object.keys(DEFINITIONS) },
  api: { label: "API", values: ["webgl", "webgpu"] },
  quality: { label: "Quality", values: ["low", "medium", "high"] },
  shadows: { label: "Shadows", values: ["on", "off"] },
  plants: { label: "Plants", values: ["on", "off"] },
  size: { label: "Canvas", values: ["640x360", "1280x720", "1920x1080", "2560x1440", "3840x2160"] },
  viewDistance: { label: "View distance, m", values: ["1000", "3000", "8000"] },
  phaseSeconds: { label: "Each phase, s", values: ["5", "15", "60"] },
};

export function sidesOf(size: string): [widthPx: number, heightPx: number] {
  const [, width, height] = /^(\d+)x(\d+)$/.exec(size) ?? [];
  return [Number(width), Number(height)];
}

/** A setting that cannot be used is refused, since a run with another one would mislead. */
export function readSettings(query: URLSearchParams): Settings {
  const refusal = (key: string, expected: string): Error =>
    new Error(`${key} in the address must be ${expected}, got "${query.get(key)}".`);
  const choice = <Key extends keyof typeof MENUS>(key: Key, usual: Settings[Key]): Settings[Key] => {
    const value = query.get(key) ?? String(usual);
    if (MENUS[key].values.includes(value)) return value as Settings[Key];
    throw refusal(key, `one of ${MENUS[key].values.join(", ")}`);
  };
  const number = (key: string, usual: number, least: number, most: number): number => {
    const value = Number(query.get(key) || usual);
    if (value >= least && value <= most) return value;
    throw refusal(key, `a number from ${least} to ${most}`);
  };
  const size = query.get("size") ?? "1920x1080";
  if (!sidesOf(size).every((side) => side >= 1 && side <= MAX_SIDE_PX))
    throw refusal("size", `like 1920x1080, with sides of up to ${MAX_SIDE_PX}`);
  return {
    landscape: choice("landscape", "valley"),
    seed: choiceIn(query, "valley").seed,
    api: choice("api", "webgl"),
    quality: choice("quality", "medium"),
    shadows: choice("shadows", "on"),
    plants: choice("plants", "on"),
    size,
    viewDistance: number("viewDistance", 3000, 50, 100_000),
    warmUpSeconds: number("warmUpSeconds", 8, 0, 600),
    phaseSeconds: number("phaseSeconds", 15, 0.1, 600),
  };
}

/** A change loads the page again, so that no run inherits anything from one with other settings. */
export function fillMenus(form: HTMLFormElement, settings: Settings): void {
  for (const [key, { label, values }] of Object.entries(MENUS)) {
    const chosen = String(settings[key as keyof Settings]);
    const options = [...new Set([...values, chosen])].map((value) => new Option(value));
    const select = make("select", { name: key }, ...options);
    select.value = chosen;
    select.onchange = () => {
      const address = new URL(location.href);
      address.searchParams.set(key, select.value);
      location.replace(address);
    };
    form.append(make("label", {}, label, select));
  }
}
