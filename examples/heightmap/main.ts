/** An elevation file as ground, with a road found across it. Any format that `readHeightmap` knows will do. */
import {
  definitionFor,
  findRoute,
  loadHeightmap,
  readHeightmap,
  Structure,
  toVector3,
  World,
  WorldError,
  WorldStream,
  type HeightmapDefinitionOptions,
  type Heightmap,
} from "babylon-worldstream";
import { camera, play, say, scene } from "../scene.js";
import hillsUrl from "./hills.png?url";

let stream: WorldStream | undefined;

async function show(map: Heightmap, options: HeightmapDefinitionOptions = {}): Promise<void> {
  say("Finding a route…");
  const definition = definitionFor(map, {
    rivers: false,
    rightHanded: scene.useRightHandedSystem,
    ...options,
  });
  const heightmaps = { map };
  const bare = await World.create(definition, { heightmaps });
  const points = await findRoute(bare, { x: -100, z: -600 }, { x: 100, z: 600 }, { maxGrade: 0.1 });
  const roads = [{ points, maxGrade: 0.1, bridgeAbove: 8, tunnelBelow: 16 }];
  const world = await World.create({ ...definition, roads }, { heightmaps });

  stream?.dispose();
  stream = new WorldStream(scene, world);
  const [{ spline, bridges }] = world.roads;
  for (const path of bridges) new Structure(stream, { type: "bridge", path });
  toVector3(spline.frameAt(spline.length / 3).position, camera.target);
  Object.assign(camera, { radius: 420, beta: 1.15 });
  await play(stream);
  say(`${map.width} × ${map.height} samples, and ${Math.round(spline.length)} m of road.`);
}

// A PNG knows neither its size nor its heights in metres. A GeoTIFF or an SRTM tile knows both.
await show(await loadHeightmap(hillsUrl), { spacing: 16, heightRange: [0, 260] });

const picker = document.querySelector("input") as HTMLInputElement;
async function showPicked(): Promise<void> {
  const files = [...(picker.files ?? [])];
  // The others are its companions, such as a .hdr or a .prj.
  const name = (files.find(({ name }) => !/\.(hdr|prj|xml|msk|wld|tfw|pgw|jgw)$/i.test(name)) ?? files[0])
    ?.name;
  if (!name) return;
  picker.disabled = true;
  try {
    const companions: Record<string, Uint8Array> = {};
    for (const file of files) companions[file.name] = new Uint8Array(await file.arrayBuffer());
    await show(await readHeightmap(companions[name], { name, companions }));
  } catch (error) {
    if (!(error instanceof WorldError)) throw error;
    say(error.message);
  } finally {
    picker.disabled = false;
  }
}
picker.addEventListener("change", () => void showPicked());
