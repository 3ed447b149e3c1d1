/** Endless camps joined by roads. Their chests stay open when you leave, reload the page or retune the world. */
import "@babylonjs/core/Culling/ray.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Autosave, browserStore, drawMap, presets, World, WorldStream } from "babylon-worldstream";
import type { Place, ScatterItem, WorldDefinition } from "babylon-worldstream";
import { camera, play, say, scene } from "../scene.js";

const land = presets.temperate({ seed: 7 });
const define = (spread: number): WorldDefinition => ({
  ...land,
  places: [{ name: "camp", spacing: 500, radius: 16, material: "soil", roads: true }],
  assets: [...(land.assets ?? []), { name: "chest", kind: "prop", height: 0.8 }],
  scatter: [
    ...(land.scatter ?? []),
    {
      name: "chest",
      nodes: [
        { op: "place", rule: "camp" },
        { op: "cluster", count: [12, 14], radius: spread },
        { op: "filter", where: [{ by: "road", from: 1, to: 1 }] },
      ],
    },
  ],
});
const around = ({ x, z }: { x: number; z: number }, reach: number) => ({
  minX: x - reach,
  minZ: z - reach,
  maxX: x + reach,
  maxZ: z + reach,
});

const slider = document.querySelector("input") as HTMLInputElement;
const world = await World.create(define(12));
// Opening a chest is an edit, so the save has it. The slider is our own data.
const autosave = await Autosave.open(world, browserStore("camps"), { data: () => slider.valueAsNumber });
slider.valueAsNumber = Number(autosave.data ?? 12);
const retune = () => world.redefine(define(slider.valueAsNumber));
slider.addEventListener("change", () => void retune());
await retune();
const stream = new WorldStream(scene, world, { viewDistance: 1500 });

const wood = new StandardMaterial("wood", scene);
wood.diffuseColor = new Color3(0.2, 0.1, 0.04);
wood.specularColor = Color3.Black();
const chests = new Map<string, { box: Mesh; lid: Mesh }>();

function count(): void {
  const items = stream.scatterInRange().filter(({ layer }) => layer === "chest");
  say(`${items.filter(({ state }) => state === "open").length} of ${items.length} chests open`);
}

function update({ id, position, state }: ScatterItem): void {
  const chest = chests.get(id);
  if (!chest) return;
  chest.box.position.set(position.x, position.y + 0.3, position.z);
  chest.lid.rotation.x = state === "open" ? 1.9 : 0;
  count();
}

stream.onScatterEnterObservable.add((item) => {
  const box = CreateBox(item.id, { width: 1.2, height: 0.6, depth: 0.8 });
  const lid = CreateBox(item.id, { width: 1.3, height: 0.2, depth: 0.9 });
  lid.position.y = 0.4;
  lid.setPivotPoint(lid.position.clone().set(0, -0.1, 0.4));
  lid.parent = box;
  lid.material = box.material = wood;
  chests.set(item.id, { box, lid });
  update(item);
});
stream.onScatterChangeObservable.add(update);
stream.onScatterLeaveObservable.add(({ id }) => {
  chests.get(id)?.box.dispose();
  chests.delete(id);
  count();
});
scene.onPointerPick = (_, { pickedMesh }) => {
  const id = pickedMesh?.name ?? "";
  if (chests.has(id)) world.edit({ op: "setScatterState", id, state: "open" });
};

const map = document.querySelector<HTMLCanvasElement>("#map")?.getContext("2d");
const MAP_REACH = 640;

async function showMap(here: Place): Promise<void> {
  const area = around(here.position, MAP_REACH);
  const { pixels, width } = await drawMap(world, { area, size: 160, exaggeration: 2 });
  if (!map || here !== camp) return;
  const scale = width / (2 * MAP_REACH);
  map.putImageData(new ImageData(pixels, width), 0, 0);
  // From here on, we draw in the world's metres. North is up.
  map.setTransform(scale, 0, 0, -scale, -scale * area.minX, scale * area.maxZ);
  map.fillStyle = "#eadfc4";
  for (const { spline } of world.roadsIn(area))
    for (const { position } of spline.sample(6)) map.fillRect(position.x - 6, position.z - 6, 12, 12);
  for (const { id, position } of world.placesIn(area)) {
    map.fillStyle = id === here.id ? "#e8452c" : "white";
    map.fillRect(position.x - 24, position.z - 24, 48, 48);
  }
}

function visit(place: Place): Place {
  camera.target.copyFromFloats(place.position.x, place.position.y, place.position.z);
  void showMap(place);
  return place;
}

camera.radius = 30;
camera.beta = 0.5;
let camp = visit(world.placesIn(around({ x: 0, z: 0 }, 800)).find(({ links }) => links.length > 1) as Place);
let last = "";
document.querySelector("button")?.addEventListener("click", () => {
  const next = camp.links[(camp.links.indexOf(last) + 1) % camp.links.length];
  last = camp.id;
  camp = visit(world.placesIn(around(camp.position, 1300)).find(({ id }) => id === next) as Place);
});
await play(stream);
