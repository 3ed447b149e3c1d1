import { DigSession, type WorldStream } from "babylon-worldstream";
import { Bucket } from "./bucket.js";
import { Cannon } from "../cannon.js";
import { Dust } from "../dust.js";
import { element } from "../page.js";
import type { Stage } from "../stage.js";
import { raiseDust } from "./rubble-dust.js";

/** In the order of the number keys. */
export const TOOLS = [
  "dig",
  "fill",
  "paint",
  "raise",
  "lower",
  "flatten",
  "smooth",
  "cannon",
  "water",
] as const;
export type ToolName = (typeof TOOLS)[number];

export const RADIUS_RANGE = { min: 0.5, max: 12 };
const REACH = 120;
/** How far one bite wears into soil, as a share of the radius, when hardness counts. */
const WORK_SHARE = 1.5;
const ROUGHNESS = 0.6;
/** A fill of soil, sand or anything as soft is poured as a heap. Rock keeps its shape, so that it can bridge a gap. */
const REPOSE = 0.6;
const MAX_POURED_HARDNESS = 1;

/** What the player holds, and the bar that shows it. */
export class Tools {
  readonly settings = { tool: "dig" as ToolName, radius: 1.5, material: "soil", feelsHardness: false };
  readonly cannon: Cannon;
  readonly #bucket: Bucket;
  readonly #dust: Dust;
  #session: DigSession | undefined;
  #materials: WorldStream["world"]["definition"]["materials"] = [];
  readonly #buttons: HTMLButtonElement[];
  readonly #haul = new Map<string, number>();
  readonly #mayEdit: () => boolean;

  constructor(stage: Stage, mayEdit: () => boolean) {
    this.#mayEdit = mayEdit;
    this.#dust = new Dust(stage.scene);
    this.cannon = new Cannon(stage, this.#dust);
    this.#bucket = new Bucket(stage, REACH);
    this.#buttons = TOOLS.map((tool, index) => {
      const button = Object.assign(document.createElement("button"), {
        type: "button",
        textContent: `${index + 1} ${tool}`,
      });
      button.addEventListener("click", () => {
        this.choose(tool);
        // Space is for jumping.
        button.blur();
      });
      return button;
    });
    element("tools", HTMLElement).replaceChildren(...this.#buttons);
  }

  /** The sessions end with their stream. */
  attach(stream: WorldStream): void {
    const session = (this.#session = new DigSession(stream, {
      aim: "crosshair",
      button: null,
      reach: REACH,
      rate: 5,
      roughness: ROUGHNESS,
    }));
    session.onEditObservable.add(({ removed }) => this.#collect(removed));
    this.cannon.attach(stream);
    this.#bucket.world = stream.world;
    raiseDust(stream, this.#dust);
    this.#materials = stream.world.definition.materials;
    const names = this.#materials.map(({ name }) => name);
    if (!names.includes(this.settings.material)) this.settings.material = names[0];
    this.#haul.clear();
    this.#collect({});
    this.apply();
  }

  choose(tool: ToolName): void {
    this.release();
    this.settings.tool = tool;
    this.apply();
  }

  /** Call after changing `settings`. */
  apply(): void {
    const { tool, radius, material, feelsHardness } = this.settings;
    this.#buttons.forEach((button, index) => (button.ariaPressed = String(TOOLS[index] === tool)));
    if (!this.#session) return;
    const isBrush = tool !== "cannon" && tool !== "water";
    this.#session.isEnabled = isBrush;
    if (isBrush) this.#session.tool = tool;
    const { hardness = 1 } = this.#materials.find(({ name }) => name === material) ?? {};
    Object.assign(this.#session, {
      radius,
      material,
      amount: radius / 2,
      repose: hardness <= MAX_POURED_HARDNESS ? REPOSE : undefined,
      work: feelsHardness ? WORK_SHARE * radius : undefined,
    });
  }

  resize(factor: number): void {
    this.settings.radius = Math.min(
      Math.max(this.settings.radius * factor, RADIUS_RANGE.min),
      RADIUS_RANGE.max,
    );
    this.apply();
  }

  press(): void {
    if (!this.#mayEdit()) return;
    if (this.settings.tool === "cannon") this.cannon.fire();
    else if (this.settings.tool === "water") this.#bucket.pour(this.settings.radius);
    else this.#session?.press();
  }

  release(): void {
    this.#session?.release();
  }

  cancel(): void {
    this.#session?.cancel();
  }

  /** False if the world has no step to take back. */
  undo(): boolean {
    return this.#session?.undo() ?? false;
  }

  redo(): void {
    if (this.#mayEdit()) this.#session?.redo();
  }

  #collect(removed: Readonly<Record<string, number>>): void {
    for (const [name, amount] of Object.entries(removed))
      this.#haul.set(name, (this.#haul.get(name) ?? 0) + amount);
    const haul = element("haul", HTMLElement);
    haul.hidden = this.#haul.size === 0;
    haul.textContent = `Dug: ${[...this.#haul].map(([name, amount]) => `${amount.toFixed(1)} m³ ${name}`).join(" · ")}`;
  }
}
