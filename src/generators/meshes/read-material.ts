import { checkInteger, checkNumber, checkObject, invalidArgument } from "../../base/arguments.js";
import type { MeshMaterial } from "../../base/mesh-geometry.js";

/** Checks a material that a user gives, and fills in its defaults. */
export function readMaterial(material: MeshMaterial, name = "material") {
  const {
    color = "#ffffff",
    size = 1,
    albedo,
    normal,
    roughness = 0.8,
    metallic = 0,
    occlusion,
  } = checkObject(name, material);
  if (!/^#[0-9a-f]{6}$/i.test(color))
    throw invalidArgument(`${name}.color`, 'a colour such as "#5a7d3a"', color);
  checkInteger(`${name}.size`, size, 1, 16_384);
  for (const [key, map] of Object.entries({ albedo, normal, roughness, metallic, occlusion })) {
    if (typeof map === "number" && (key === "roughness" || key === "metallic"))
      checkNumber(`${name}.${key}`, map, 0, 1);
    else if (map !== undefined && !(map instanceof Uint8Array && map.length === 4 * size * size))
      throw invalidArgument(`${name}.${key}`, `a Uint8Array of ${size} × ${size} × 4 bytes`, map);
  }
  const { isCutOut = false, isTwoSided = false } = material;
  return { color, size, albedo, normal, roughness, metallic, occlusion, isCutOut, isTwoSided };
}

/** Occlusion, roughness and metallic as red, green and blue, as glTF has them. One that is no map is 255. Undefined if none is. */
export function packSurface({ occlusion, roughness, metallic }: MeshMaterial): Uint8Array | undefined {
  let packed: Uint8Array | undefined;
  for (const [channel, map] of [occlusion, roughness, metallic].entries()) {
    if (typeof map !== "object") continue;
    packed ??= new Uint8Array(map.length).fill(255);
    for (let at = 0; at < map.length; at += 4) packed[at + channel] = map[at];
  }
  return packed;
}
