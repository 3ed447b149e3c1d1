/** Makes the model, the texture and the heightmap that the examples load. Run it after `npm run build`. */
import { writeFileSync } from "node:fs";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { exportHeights, presets, World } from "babylon-worldstream/core";
import { PNG } from "pngjs";
import { writeGlb } from "../dist/modules/src/io/formats/write-glb.js";

const SIDES = 7;
/** Cones, from the trunk up: the height of the base and of the tip, the radius, and a linear colour. */
const PINE = [
  [-0.5, 7, 0.4, [0.12, 0.06, 0.03]],
  [1.8, 5.6, 2.6, [0.02, 0.1, 0.03]],
  [3.8, 7.4, 2, [0.03, 0.13, 0.04]],
  [5.8, 9, 1.3, [0.05, 0.17, 0.05]],
];

function drawPine() {
  const [positions, colors, normals] = [[], [], []];
  for (const [base, tip, radius, color] of PINE) {
    const rim = (side) => {
      const angle = (2 * Math.PI * side) / SIDES + base;
      return [radius * Math.cos(angle), base, radius * Math.sin(angle)];
    };
    for (let side = 0; side < SIDES; side++) {
      positions.push(...rim(side), 0, tip, 0, ...rim(side + 1), ...rim(side + 1), 0, base, 0, ...rim(side));
      for (let corner = 0; corner < 6; corner++) colors.push(...color, 1);
    }
  }
  const indices = Uint32Array.from({ length: positions.length / 3 }, (_, index) => index);
  VertexData.ComputeNormals(positions, indices, normals, { useRightHandedSystem: true });
  return writeGlb(
    {
      origin: [0, 0, 0],
      positions: Float32Array.from(positions),
      normals: Float32Array.from(normals),
      colors: Uint16Array.from(colors, (share) => share * 65535),
      indices,
    },
    {},
  );
}

/** Short strokes in a few greens, which wrap round the edges. */
function drawMeadow(size = 256) {
  const png = new PNG({ width: size, height: size });
  const greens = [[111, 154, 69], [95, 140, 60], [128, 168, 78], [84, 126, 56], [140, 174, 92]]; // prettier-ignore
  const dot = (x, y, color) =>
    png.data.set([...color, 255], 4 * ((y & (size - 1)) * size + (x & (size - 1))));
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (let at = 0; at < size * size; at++) dot(at, Math.floor(at / size), greens[0]);
  for (let stroke = 0; stroke < 2500; stroke++) {
    const [x, y, angle] = [random() * size, random() * size, random() * Math.PI];
    for (let step = 0; step < 7; step++)
      dot(x + step * Math.cos(angle), y + step * Math.sin(angle), greens[stroke % greens.length]);
  }
  return PNG.sync.write(png, { colorType: 2, filterType: 0 });
}

const world = await World.create(presets.temperate({ seed: 7 }));
const area = { minX: -2048, minZ: -2048, maxX: 2048, maxZ: 2048 };
const hills = await exportHeights(world, { area, spacing: 16, format: "png" });

writeFileSync("examples/own-game/pine.glb", drawPine());
writeFileSync("examples/own-game/meadow.png", drawMeadow());
writeFileSync("examples/heightmap/hills.png", hills.bytes);
