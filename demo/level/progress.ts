/** How far the player has come. */
import type { Spawn } from "../landscapes.js";
import type { GateState } from "./gate.js";

export const TOOLS = ["pick", "drill", "cannon", "ramp", "torch"] as const;
export type Tool = (typeof TOOLS)[number];

/** JSON. Amounts are in cubic metres. */
export interface Progress {
  objective: number;
  seconds: number;
  tools: Tool[];
  stone: number;
  ore: number;
  hasTriedTheWall: boolean;
  /** Those that have left a crater. */
  meteors: number;
  isBeaconLit: boolean;
  /** How things stood when the end screen came. The player may play on. */
  ending?: Pick<Progress, "seconds" | "ore" | "meteors">;
  gate: GateState;
  place: Spawn;
}

export function startProgress(): Progress {
  const place = { x: 0, z: -4, yaw: 0.08 };
  return {
    objective: 0,
    seconds: 0,
    tools: ["pick"],
    stone: 0,
    ore: 0,
    hasTriedTheWall: false,
    meteors: 0,
    isBeaconLit: false,
    gate: { blows: 0 },
    place,
  };
}

/** For a game that has ended. */
export function tallyOf({ ending }: Progress): string {
  if (!ending) return "";
  const time = new Date(1000 * ending.seconds).toISOString().slice(11, 19).replace(/^00:/, "");
  return `You lit the beacon in ${time}. You mined ${Math.floor(ending.ore)}\u00a0m³ of ore, and outran ${ending.meteors} meteors.`;
}
