/** Seats plants in Babylon's shader of shadow maps. The code for all other passes shares its patterns, and is downloaded on demand. */
import type { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { VIEW_VECTORS } from "./foliage-view.js";
import { SEAT_CODE, SEAT_UNIFORMS } from "./seat-code.js";
import { translate } from "./translate.js";

/** `plantMaskTest` is the cut-off, and whether the mask's mips gain alpha. */
export const FRAGMENT_VECTORS = ["plantMaskChannel", "plantMaskTest", "plantAtlas"];
export const PASS_UNIFORMS = [
  ...VIEW_VECTORS,
  ...FRAGMENT_VECTORS,
  ...SEAT_UNIFORMS,
  "plantEyes",
  "plantFrames",
  "plantMaskMatrix",
];

export const MAIN = /(?:@\w+\s+fn|void) main\([^{]*\{/;
/** The statement in which Babylon first places the vertex. */
export const PLACING = /^.*(?:worldPos[^=\n]*=[^;\n]*|\bposition=[^;\n]*|gl_Position=[^;\n]*)finalWorld ?\*/m;

const SEAT_SHADOW = `
var plantSeat: vec2f = plantSeatOf(vertexInputs.world3.xyz);
if (vertexInputs.world0.w > 0.0) { plantSeat.x = 0.0; }
positionUpdated *= plantSeat.y;
finalWorld[3] += vec4f(0.0, plantSeat.x, 0.0, 0.0);`;

/** A mesh's shadow neither fades nor sways. It only follows the ground. */
export function addShadowCode(stage: string, code: string, language: ShaderLanguage): string {
  if (stage !== "vertex") return code;
  return code
    .replace(
      PLACING,
      (statement) => `#ifdef INSTANCES${translate(SEAT_SHADOW, language)}\n#endif\n${statement}`,
    )
    .replace(MAIN, (main) => `${translate(SEAT_CODE, language)}\n${main}`);
}
