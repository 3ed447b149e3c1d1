import { bakeImpostors } from "./impostor.js";

export const IMPOSTOR_JOBS = { impostors: bakeImpostors };
