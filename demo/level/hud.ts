/** The objective, its marker, the bag and the tool bar. */
import { Vector3, type Camera } from "@babylonjs/core";
import { toVector3, type Vec3 } from "babylon-worldstream";
import { element } from "../page.js";
import { OBJECTIVES, type Guidance } from "./objectives.js";
import { TOOLS, type Progress, type Tool } from "./progress.js";
import { isTouch } from "./touch.js";

/** With a keyboard and a mouse, and by touch. */
const CONTROLS: Record<string, [string, string]> = {
  move: ["W, A, S and D walk, and the mouse looks.", "The stick walks, and a drag looks."],
  run: ["Hold Shift to run.", "Push the stick to its rim to run."],
  hold: ["hold the mouse button", "hold Use"],
  press: ["click", "tap Use"],
  stuck: ["Space jumps, and R takes you back.", "Jump, or pause to go back."],
};
/** The marker stays within this share of the view. */
const MARGIN = { x: 0.9, y: 0.62 };

function write(id: string, text: string): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

export class Hud {
  readonly #buttons: HTMLButtonElement[];

  constructor(choose: (tool: Tool) => void) {
    this.#buttons = TOOLS.map((tool, index) => {
      const button = Object.assign(document.createElement("button"), {
        type: "button",
        tabIndex: -1,
      });
      button.append(Object.assign(document.createElement("kbd"), { textContent: index + 1 }), ` ${tool}`);
      // A second finger makes no click.
      button.addEventListener("pointerdown", (event) => {
        event.preventDefault();
        choose(tool);
      });
      return button;
    });
    element("tools", HTMLElement).replaceChildren(...this.#buttons);
  }

  show(
    { objective, tools, stone, ore }: Progress,
    held: Tool,
    { hint, marker }: Guidance,
    camera: Camera,
  ): void {
    write("count", `${objective + 1} of ${OBJECTIVES.length}`);
    write("title", OBJECTIVES[objective].title);
    write(
      "hint",
      hint.replace(/\{(\w+)\}/g, (_, name: string) => CONTROLS[name][Number(isTouch())]),
    );
    write("haul", `Stone ${Math.floor(stone)} m³\nOre ${Math.floor(ore)} m³`);
    element("haul", HTMLElement).hidden = stone + ore === 0;
    this.#buttons.forEach((button, index) => {
      button.hidden = !tools.includes(TOOLS[index]);
      button.ariaPressed = String(TOOLS[index] === held);
    });
    this.#mark(marker, camera);
  }

  /** What is out of view is marked at the edge that it lies beyond. */
  #mark(place: Vec3, camera: Camera): void {
    const seen = Vector3.TransformCoordinates(toVector3(place), camera.getViewMatrix());
    const { m: lens } = camera.getProjectionMatrix();
    const [across, up] = [seen.x * lens[0], seen.y * lens[5]];
    const depth = Math.max(seen.z, Math.abs(across) / MARGIN.x, Math.abs(up) / MARGIN.y, 1e-6);
    const marker = element("marker", HTMLElement);
    marker.style.left = `${50 + (50 * across) / depth}%`;
    marker.style.top = `${50 - (50 * up) / depth}%`;
    marker.classList.toggle("beyond", depth > seen.z);
    marker.style.setProperty("--turn", `${Math.atan2(across, up)}rad`);
    write("range", `${Math.round(seen.length())} m`);
  }
}
