/** A baked material as a floor to look at, and as pictures to save. */
import { MeshBuilder, type MeshGeometry, type MeshMaterial } from "babylon-worldstream/meshes";
import { mapToPng } from "babylon-worldstream/textures";
import { make, saveFile } from "../dom.js";

/** Twice each way, which shows that it tiles. */
const REPEATS = 2;

export function floorOf(material: MeshMaterial): MeshGeometry {
  const builder = new MeshBuilder().group("floor", material);
  const [a, b, c, d] = [
    [0, 0],
    [REPEATS, 0],
    [REPEATS, REPEATS],
    [0, REPEATS],
  ].map(([u, v]) => builder.vertex({ x: u, y: 0, z: v }, { x: 0, y: 1, z: 0 }, u, v));
  builder.quad(a, b, c, d);
  return builder.build();
}

/** A button for each map, which saves it as a PNG file. */
export function mapButtons(title: string, material: MeshMaterial): HTMLElement[] {
  const { size = 1 } = material;
  return Object.entries(material).flatMap(([role, texels]) => {
    if (!(texels instanceof Uint8Array)) return [];
    const canvas = make("canvas", { width: size, height: size });
    canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(texels), size), 0, 0);
    const onclick = async () =>
      saveFile(`${title}-${role}.png`, new Blob([await mapToPng(texels)], { type: "image/png" }));
    return [make("button", { onclick, title: "Save as PNG" }, canvas, `${role}.png`)];
  });
}
