/** The tool in the player's hand, and what using it does. */
import { CreateSphere, HemisphericLight, TransformNode, Vector3, type Mesh } from "@babylonjs/core";
import { DigSession, type EditResult, type WorldStream } from "babylon-worldstream";
import type { Cannon } from "../cannon.js";
import type { Dust } from "../dust.js";
import { showNotice } from "../page.js";
import type { Player } from "../player.js";
import type { Stage } from "../stage.js";
import { PLACES } from "./ground.js";
import { createGlow, createModel } from "./models.js";
import { TOOLS, type Progress, type Tool } from "./progress.js";
import { Ramp } from "./ramp.js";

const HARD = ["rock", "granite", "ore"];
/** Seconds from one use to the next. */
const PACES: Record<Tool, number> = { pick: 0.45, drill: 0.3, cannon: 1, ramp: 0.5, torch: 0.5 };
/** Divided by a material's hardness, the metres that one bite takes. */
const WORK: Partial<Record<Tool, number>> = { pick: 0.4, drill: 2 };
const SLAB_COST = 8;
const TORCH_REACH = 5.5;
const HAND = new Vector3(0.52, -0.44, 0.98);

export interface GearParts {
  readonly stage: Stage;
  readonly stream: WorldStream;
  readonly player: Player;
  readonly cannon: Cannon;
  readonly dust: Dust;
  readonly progress: Progress;
}

export class Gear {
  tool: Tool = "pick";
  readonly hand: TransformNode;
  readonly #parts: GearParts;
  readonly #digging: DigSession;
  readonly #ramp: Ramp;
  readonly #models: Mesh[];
  #sinceUse = Infinity;

  constructor(parts: GearParts) {
    const { scene, camera } = parts.stage;
    this.#parts = parts;
    this.#digging = new DigSession(parts.stream, {
      aim: "crosshair",
      button: null,
      reach: 4.5,
      radius: 1.6,
    });
    this.#digging.onEditObservable.add((result) => this.#collect(result));
    this.#ramp = new Ramp(scene);
    this.#models = TOOLS.map((tool) => createModel(scene, tool));
    const flame = CreateSphere("flame", { diameter: 0.075, diameterY: 0.16, segments: 6 }, scene);
    Object.assign(flame, {
      parent: this.#models.at(-1),
      material: createGlow(scene, "#ffb838"),
      renderingGroupId: 1,
    });
    flame.position.y = 0.28;
    this.hand = Object.assign(new TransformNode("hand", scene), { parent: camera });
    // A later group is drawn over the ground, so a tool never sinks into a wall.
    for (const model of this.#models) Object.assign(model, { parent: this.hand, renderingGroupId: 1 });
    // The helmet lamp is too near to light them.
    scene.getLightByName("lamp")?.excludedMeshes.push(...this.#models);
    const glimmer = new HemisphericLight("glimmer", new Vector3(-0.4, 1, -0.4), scene);
    Object.assign(glimmer, { includedOnlyMeshes: [...this.#models], intensity: 0.5 });
    this.choose(parts.progress.tools.at(-1) ?? "pick");
  }

  choose(tool: Tool): void {
    const { progress, stream } = this.#parts;
    if (!progress.tools.includes(tool)) return;
    this.release();
    this.tool = tool;
    this.#models.forEach((model, index) => model.setEnabled(TOOLS[index] === tool));
    this.#ramp.ghost.setEnabled(tool === "ramp");
    const soft = stream.world.definition.materials
      .map(({ name }) => name)
      .filter((name) => !HARD.includes(name));
    this.#digging.isEnabled = tool === "pick" || tool === "drill";
    this.#digging.only = tool === "pick" ? soft : undefined;
    this.#digging.work = WORK[tool];
    this.#digging.rate = 1 / PACES[tool];
    this.step(0);
  }

  give(tool: Tool): void {
    const { tools } = this.#parts.progress;
    if (tools.includes(tool)) return;
    tools.push(tool);
    this.choose(tool);
  }

  press(): void {
    if (this.#digging.isEnabled) return this.#digging.press();
    if (this.#sinceUse < PACES[this.tool]) return;
    this.#sinceUse = 0;
    if (this.tool === "cannon") this.#parts.cannon.fire();
    else if (this.tool === "ramp") this.#build();
    else this.#light();
  }

  release(): void {
    this.#digging.release();
  }

  step(seconds: number): void {
    const { player, stage } = this.#parts;
    this.#ramp.aim(player.feet, stage.camera.rotation);
    this.#sinceUse += seconds;
    const kick = Math.max(1 - this.#sinceUse / PACES[this.tool], 0) ** 2;
    const isSwung = this.tool !== "drill" && this.tool !== "cannon";
    const model = this.#models[TOOLS.indexOf(this.tool)];
    const narrowing = Math.min(stage.scene.getEngine().getAspectRatio(stage.camera) / 1.5, 1);
    model.position.set(HAND.x * narrowing, HAND.y, HAND.z + (this.tool === "cannon" ? -0.2 : 0.12) * kick);
    model.rotation.set(isSwung ? 0.2 + 0.9 * kick : -0.05, isSwung ? -0.6 : -0.12, 0);
  }

  #collect({ removed }: EditResult): void {
    const { stream, progress, dust } = this.#parts;
    const { target } = this.#digging;
    this.#sinceUse = 0;
    for (const [material, amount] of Object.entries(removed))
      progress[material === "ore" ? "ore" : "stone"] += amount;
    if (!target) return;
    const isTooHard = this.tool === "pick" && HARD.includes(target.material) && !removed.rubble;
    dust.burst(stream.world, target.point, target.material, isTooHard ? 0.4 : 1);
    if (isTooHard) showNotice("Too hard for the pick");
    if (isTooHard && target.material !== "rock") progress.hasTriedTheWall = true;
  }

  #build(): void {
    const { stream, progress, dust } = this.#parts;
    if (progress.stone < SLAB_COST) return showNotice("Not enough stone: dig some more");
    const { added } = this.#ramp.lay(stream.world);
    progress.stone = Math.max(progress.stone - (added.rubble ?? 0), 0);
    dust.burst(stream.world, this.#ramp.ghost.position, "rubble", 1.5);
  }

  #light(): void {
    const { x, y, z } = PLACES.summit;
    const { player, progress } = this.#parts;
    if (player.feet.subtractFromFloats(x, y, z).length() < TORCH_REACH) progress.isBeaconLit = true;
    else showNotice("Get closer to the beacon");
  }
}
