/** Shows the painted maps: one large, the rest as its tabs, with a legend and what lies under the pointer. */
import type { Vec2 } from "babylon-worldstream/core";
import { element } from "../page.js";
import { listFigures, make, swatch } from "../dom.js";
import { formatArea, formatLength, formatNumber, formatShare } from "./format.js";
import { MAP_NAMES, type Legend, type MapName } from "./maps.js";
import type { Atlas } from "./survey-worker.js";
import { positionOf, SIDE, slopeDegreesAt, type Survey } from "./survey.js";

const THUMBNAIL_PX = 96;

function describeSample(survey: Survey, column: number, row: number): [string, string][] {
  const at = row * SIDE + column;
  const { x, z } = positionOf(survey.extent, column, row);
  const depth = survey.waterLevels[at] - survey.heights[at];
  const blend = survey.materials
    .map(({ name }, index, all) => ({ name, share: survey.weights[at * all.length + index] / 255 }))
    .filter(({ share }) => share > 0)
    .sort((one, other) => other.share - one.share);
  return [
    ["x, z", `${Math.round(x)}, ${Math.round(z)}`],
    ["Height", `${formatNumber(survey.heights[at], 1)} m`],
    ["Slope", `${formatNumber(slopeDegreesAt(survey, at))}°`],
    ["Water", Number.isNaN(depth) ? "none" : `${formatNumber(depth, 1)} m deep`],
    ["Biome", survey.biomeNames[survey.biomes[at]]],
    ["Flow", formatArea(survey.flow[at])],
    ["Splat", blend.map(({ name, share }) => `${name} ${formatShare(share)}`).join(", ")],
  ];
}

function createLegend({ scale, swatches }: Legend): HTMLElement[] {
  const keys = make("ul", {}, ...swatches.map(([label, color]) => make("li", {}, swatch(color), label)));
  if (!scale) return [keys];
  const bar = make("div", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${scale.stops.join(", ")})`;
  return [
    bar,
    make("div", { className: "ticks" }, ...scale.labels.map((label) => make("span", {}, label))),
    keys,
  ];
}

export class MapView {
  readonly #canvas = element("map", HTMLCanvasElement);
  readonly #marker = element("marker", HTMLElement);
  readonly #tabs = new Map<MapName, { button: HTMLElement; thumbnail: HTMLCanvasElement }>();
  #name: MapName = "height";
  #atlas: Atlas | undefined;
  #pose = { x: 0, z: 0, yaw: 0 };

  constructor(listener: { onPick(place: Vec2): void; onCentre(place: Vec2): void }) {
    this.#canvas.width = this.#canvas.height = SIDE;
    for (const name of MAP_NAMES) {
      const thumbnail = make("canvas", { width: THUMBNAIL_PX, height: THUMBNAIL_PX });
      const button = make("button", { onclick: () => this.#choose(name) }, thumbnail, name);
      this.#tabs.set(name, { button, thumbnail });
      element("map-tabs", HTMLElement).append(button);
    }
    const atSample = (act: (survey: Survey, column: number, row: number) => void) => (event: MouseEvent) => {
      const { left, top, width, height } = this.#canvas.getBoundingClientRect();
      const [column, row] = [(event.clientX - left) / width, (event.clientY - top) / height].map((share) =>
        Math.min(Math.max(Math.floor(share * SIDE), 0), SIDE - 1),
      );
      if (this.#atlas) act(this.#atlas.survey, column, row);
    };
    this.#canvas.onpointermove = atSample((...sample) => this.#readOut(...sample));
    this.#canvas.onclick = atSample(({ extent }, column, row) =>
      listener.onPick(positionOf(extent, column, row)),
    );
    this.#canvas.ondblclick = atSample(({ extent }, column, row) =>
      listener.onCentre(positionOf(extent, column, row)),
    );
    this.#choose(this.#name);
  }

  show(atlas: Atlas): void {
    this.#atlas = atlas;
    for (const [name, { thumbnail }] of this.#tabs) {
      this.#draw(name);
      const paint = thumbnail.getContext("2d");
      if (paint) paint.imageSmoothingQuality = "high";
      paint?.drawImage(this.#canvas, 0, 0, THUMBNAIL_PX, THUMBNAIL_PX);
    }
    this.#choose(this.#name);
    this.#readOut(atlas.survey, (SIDE - 1) / 2, (SIDE - 1) / 2);
    this.mark(this.#pose);
    element("scale-bar", HTMLElement).textContent = formatLength(atlas.survey.extent.size / 4);
  }

  /** Where the 3D view looks, and which way. */
  mark(pose: Vec2 & { yaw: number }): void {
    this.#pose = pose;
    if (!this.#atlas) return;
    const { x, z, size } = this.#atlas.survey.extent;
    this.#marker.style.left = `${50 + (100 * (pose.x - x)) / size}%`;
    this.#marker.style.top = `${50 - (100 * (pose.z - z)) / size}%`;
    this.#marker.style.rotate = `${pose.yaw}rad`;
  }

  #readOut(survey: Survey, column: number, row: number): void {
    listFigures(element("read-out", HTMLElement), describeSample(survey, column, row));
  }

  #draw(name: MapName): void {
    const map = this.#atlas?.maps.get(name);
    if (map) this.#canvas.getContext("2d")?.putImageData(new ImageData(map.pixels, SIDE), 0, 0);
  }

  #choose(name: MapName): void {
    this.#name = name;
    for (const [other, { button }] of this.#tabs) button.ariaPressed = String(other === name);
    this.#draw(name);
    const legend = this.#atlas?.maps.get(name)?.legend;
    if (legend) element("legend", HTMLElement).replaceChildren(...createLegend(legend));
  }
}
