import { angleOf } from "../base/portable.js";

/** The way that ground faces, downhill: 0 toward +z and π/2 toward +x. NaN where it is level. */
export function aspectOf(riseX: number, riseZ: number): number {
  return riseX === 0 && riseZ === 0 ? NaN : angleOf(-riseX, -riseZ);
}
