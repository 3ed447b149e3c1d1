/** The members of `presets`. As a module's exports, those that a game does not name are dropped by its bundler. */
import { alpine as alpineLand } from "./alpine.js";
import { arctic as arcticLand } from "./arctic.js";
import { crimson as crimsonLand } from "./crimson.js";
import { desert as desertLand } from "./desert.js";
import { plains as plainsLand } from "./plains.js";
import { alpinePlants, temperatePlants } from "./plants.js";
import { preset } from "./preset.js";
import { scorchedMoor as scorchedMoorLand } from "./scorched-moor.js";
import { temperate as temperateLand } from "./temperate.js";
import { tundra as tundraLand } from "./tundra.js";

/** Wooded hills, meadows and lakes. */
export const temperate = preset(() => ({ ...temperateLand(), ...temperatePlants() }));

/** Eroded peaks, scree and a tree line, around green valleys with tarns. */
export const alpine = preset(() => ({ ...alpineLand(), ...alpinePlants() }));

/** Long gentle rises, dunes, and sparse clusters of mesas. */
export const desert = preset(desertLand);

/** Broad, low-sloped ice with few outcrops. */
export const arctic = preset(arcticLand);

/** Quiet grassland with clustered knolls. */
export const plains = preset(plainsLand);

/** Open to broken moor. */
export const tundra = preset(tundraLand);

/** Dark uplifts with broken edges. */
export const scorchedMoor = preset(scorchedMoorLand);

/** Alien red uplands and islands. */
export const crimson = preset(crimsonLand);
