/** What the level asks for, in order. In a hint, `{move}` and its like stand for the player's own controls. */
import type { Vec3 } from "babylon-worldstream";
import type { Spawn } from "../landscapes.js";
import { BLOWS_TO_BREACH } from "./gate.js";
import { FLOOR, GORGE, PLACES } from "./ground.js";
import type { Progress, Tool } from "./progress.js";

const ORE_WANTED = 6;

export interface Guidance {
  readonly hint: string;
  readonly marker: Vec3;
}

export interface Objective {
  readonly title: string;
  /** Where it starts, and where a player who is stuck is put. */
  readonly start: Spawn;
  readonly gives?: Tool;
  /** It lies at the place of its name. */
  readonly finds?: "drill" | "cannon";
  guide(progress: Progress, feet: Vec3): Guidance;
  isDone(progress: Progress, feet: Vec3): boolean;
}

export const isNear = (a: Vec3, b: Vec3, reach: number): boolean =>
  Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z) < reach;
const above = ({ x, y, z }: Vec3, height = 1.6): Vec3 => ({ x, y: y + height, z });
const startAt = ({ x, y, z }: Vec3, yaw = 0): Spawn => ({ x, z, yaw, belowY: y + 2 });

export const OBJECTIVES: readonly Objective[] = [
  {
    title: "Cross the old bridge",
    start: startAt(PLACES.camp),
    guide: () => ({ hint: "Follow the road through the forest. {move}", marker: above(PLACES.bridge) }),
    isDone: (_, feet) => feet.z > PLACES.bridge.z,
  },
  {
    title: "Find the mine",
    start: startAt({ ...PLACES.bridge, z: PLACES.bridge.z + 3 }, -0.2),
    guide: () => ({ hint: "The road climbs to the foot of the cliffs. {run}", marker: above(PLACES.yard) }),
    isDone: (_, feet) => isNear(feet, PLACES.yard, 14),
  },
  {
    title: "Dig through the rockfall",
    start: startAt(PLACES.yard),
    guide: () => ({ hint: "Walk up to the rubble, and {hold} to swing the pick.", marker: PLACES.rockfall }),
    isDone: (_, feet) => feet.z > PLACES.cave.z - 5 && isNear(feet, PLACES.cave, 60) && feet.y < FLOOR + 5,
  },
  {
    title: "Mine the ore",
    start: startAt(PLACES.cave),
    finds: "drill",
    guide({ tools, hasTriedTheWall, ore }) {
      if (tools.includes("drill"))
        return { hint: `Drill the yellow ore: ${Math.floor(ore)} of ${ORE_WANTED} m³.`, marker: PLACES.ore };
      return hasTriedTheWall
        ? { hint: "That wall needs a better tool. Take the miners' drill.", marker: above(PLACES.drill) }
        : { hint: "It gleams in the dark wall at the back of the cave.", marker: PLACES.ore };
    },
    isDone: ({ ore }) => ore >= ORE_WANTED,
  },
  {
    title: "Breach the gate",
    start: startAt({ ...PLACES.ore, z: 1058 }),
    finds: "cannon",
    guide({ tools, gate }, feet) {
      const hint = `Aim at the gate, and {press} to fire. It has taken ${gate.blows} of ${BLOWS_TO_BREACH} hits.`;
      if (tools.includes("cannon")) return { hint, marker: above(PLACES.gate, 3) };
      const isInside = feet.z < PLACES.ore.z + 4;
      return {
        hint: isInside ? "Drill on through the wall to the other side." : "Take the cannon.",
        marker: above(PLACES.cannon),
      };
    },
    isDone: ({ gate }) => gate.blows >= BLOWS_TO_BREACH,
  },
  {
    title: "Build a ramp across the gorge",
    start: startAt(PLACES.brink),
    gives: "ramp",
    guide: () => ({
      hint: "At the edge, look at the marker and {press} to lay stone. Walk to its end, and lay more.",
      marker: above(PLACES.landing, 2.5),
    }),
    isDone: (_, feet) => feet.z > GORGE.north + 2 && feet.y > FLOOR,
  },
  {
    title: "Light the beacon",
    start: startAt(PLACES.landing, -0.4),
    gives: "torch",
    guide: (_, feet) => ({
      hint: isNear(feet, PLACES.summit, 12)
        ? "Step up to the beacon, and {press} with the torch."
        : "Meteors are falling! Follow the trail, which winds up to the summit.",
      marker: above(PLACES.summit, 4.5),
    }),
    isDone: ({ isBeaconLit }) => isBeaconLit,
  },
];
