/** What people have put on the ground: a bridge, fences, a wall, the beacon, and tools to find. */
import { PhysicsAggregate, PhysicsShapeType, type Mesh, type ParticleSystem } from "@babylonjs/core";
import { Anchor, Structure, toVector3, type Spline, type Vec3, type WorldStream } from "babylon-worldstream";
import { createFlames } from "../dust.js";
import type { Stage } from "../stage.js";
import { GATE_SIZE } from "./gate.js";
import { GORGE, PLACES } from "./ground.js";
import { createModel } from "./models.js";
import type { Progress } from "./progress.js";

const FOUND_TOOLS = ["drill", "cannon"] as const;

/** A line beside a road, between two distances along it. A negative `offset` is to the left. */
function beside(road: Spline, from: number, to: number, offset: number) {
  const steps = Math.ceil((to - from) / 10);
  const points = Array.from({ length: steps + 1 }, (_, step) => {
    const { position, right } = road.frameAt(from + (step / steps) * (to - from));
    return { x: position.x + offset * right.x, z: position.z + offset * right.z };
  });
  return { points };
}

function buildStructures(stream: WorldStream): void {
  const [{ spline: road, bridges }] = stream.world.roads;
  for (const path of bridges) new Structure(stream, { type: "bridge", path });
  new Structure(stream, { type: "fence", path: beside(road, 5, 120, 4) });
  new Structure(stream, { type: "hedge", path: beside(road, 45, 100, -5) });
  new Structure(stream, {
    type: "wall",
    path: beside(road, road.length - 110, road.length - 10, -4),
    height: 0.9,
  });

  for (const side of [-1, 1]) {
    const row = (z: number, ...xs: number[]) => ({ points: xs.map((x) => ({ x: side * x, z })) });
    const path = row(PLACES.gate.z, GATE_SIZE.width / 2, 23);
    new Structure(stream, { type: "wall", path, height: GATE_SIZE.height + 0.8, width: 1.4 });
    new Structure(stream, { type: "fence", path: row(GORGE.south - 2.5, 4, 17) });
  }
}

export class Scenery {
  readonly #stage: Stage;
  readonly #finds: Mesh[];
  readonly #flames: ParticleSystem;

  constructor(stage: Stage, stream: WorldStream) {
    this.#stage = stage;
    buildStructures(stream);
    this.#place("lintel", { ...PLACES.rockfall, y: PLACES.yard.y, z: 1013.5 });
    new PhysicsAggregate(this.#place("beacon", PLACES.summit), PhysicsShapeType.CYLINDER, { mass: 0 });
    this.#flames = createFlames(stage.scene, { ...PLACES.summit, y: PLACES.summit.y + 3 });

    this.#finds = FOUND_TOOLS.map((tool) => {
      const crate = this.#place("crate", { ...PLACES[tool], y: PLACES[tool].y + 1 });
      new Anchor(stream, crate, { maxDrop: 100 });
      const find = this.#place(tool, { x: 0, y: 1.15, z: 0 });
      find.parent = crate;
      find.scaling.setAll(2);
      return find;
    });
  }

  show({ tools, seconds, isBeaconLit }: Progress): void {
    this.#finds.forEach((find, index) => {
      find.setEnabled(!tools.includes(FOUND_TOOLS[index]));
      find.rotation.y = 1.5 * seconds;
    });
    this.#flames.emitRate = isBeaconLit ? 90 : 0;
  }

  #place(name: Parameters<typeof createModel>[1], place: Vec3): Mesh {
    const model = createModel(this.#stage.scene, name);
    toVector3(place, model.position);
    this.#stage.shadows.addShadowCaster(model);
    return model;
  }
}
