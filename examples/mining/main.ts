/** Digging fills an inventory, and building spends it. */
import { DigSession, World, WorldStream } from "babylon-worldstream";
import { camera, play, say, scene } from "../scene.js";

const RADIUS = 1.2;
const MOST_PER_BITE = (4 / 3) * Math.PI * RADIUS ** 3;

const world = await World.create({
  seed: 11,
  cellSize: 0.25,
  terrain: [{ op: "noise", wavelength: 200, amplitude: 14 }],
  materials: [
    { name: "grass", color: "#5b7437" },
    { name: "rock", color: "#86837c", hardness: 3 },
    { name: "soil", color: "#6b4f35" },
    { name: "gold", color: "#e0a928", texture: "rock", hardness: 4 },
  ],
  underground: [
    { material: "soil", depth: 0.2 },
    { material: "rock", depth: 1 },
    { material: "gold", depth: 1.2, veins: { wavelength: 4, thickness: 0.9 } },
  ],
});
camera.target.y = world.heightAt(0, 0);
camera.beta = 0.9;
const stream = new WorldStream(scene, world, { viewDistance: 1000 });

// With `work`, a bite goes three times as far into soil as into rock.
const tool = new DigSession(stream, { radius: RADIUS, work: 1, material: "rock" });
const build = document.querySelector("#build") as HTMLInputElement;
build.addEventListener("change", () => (tool.tool = build.checked ? "fill" : "dig"));

/** Cubic metres, by material. */
const inventory = new Map<string, number>();

function refresh(): void {
  build.disabled = (inventory.get("rock") ?? 0) < MOST_PER_BITE;
  if (build.disabled && build.checked) {
    tool.release();
    tool.tool = "dig";
    build.checked = false;
  }
  say(Array.from(inventory, ([material, amount]) => `${material}: ${amount.toFixed(1)} m³`).join("\n"));
}

function book(amounts: Readonly<Record<string, number>>, sign: number): void {
  for (const [material, amount] of Object.entries(amounts))
    inventory.set(material, (inventory.get(material) ?? 0) + sign * amount);
}

tool.onEditObservable.add(({ removed, added }) => {
  book(removed, 1);
  book(added, -1);
  refresh();
});
refresh();
await play(stream);
