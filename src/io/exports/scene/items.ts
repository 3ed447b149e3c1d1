/** Plants and other items: a node for each, and one set of vertices for each model. */
import { clamp } from "../../../base/geometry.js";
import { groupsOf, type MeshGeometry } from "../../../base/mesh-geometry.js";
import type { Json } from "../../../base/plain-json.js";
import type { Progress } from "../../../base/steps.js";
import type { ScatterAsset } from "../../../features/scatter/assets.js";
import type { ScatterItem } from "../../../features/scatter/items.js";
import { growCustomPlant } from "../../../features/trees/grow-custom-plant.js";
import { readMesh } from "../../../generators/meshes/read-mesh.js";
import { paintAtlas } from "../../../generators/plants/atlas.js";
import { growPlant } from "../../../generators/plants/grow.js";
import type { PlantShape } from "../../../generators/plants/shape.js";
import type { FileMaterial, FileMesh } from "../../formats/mesh.js";
import type { GlbWriter } from "../../formats/write-glb.js";
import { standingAt } from "../job.js";
import { GreyTexture, withBacks } from "./colors.js";

/** glTF has no colour for a node, so each tint is a material. Their square roots are rounded to this many steps. */
const TINT_STEPS = 12;

export interface ItemModels {
  readonly assets: readonly ScatterAsset[];
  /** By the name of an asset. */
  readonly own: ReadonlyMap<string, MeshGeometry>;
  /** Which of a plant's levels of detail. */
  readonly level: number;
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

function tintOf({ tint: { r, g, b } }: ScatterItem): number[] {
  return [r, g, b].map((part) => {
    const root = Math.round(Math.sqrt(clamp(part, 0, 16)) * TINT_STEPS) / TINT_STEPS;
    return root * root;
  });
}

function addItem(glb: GlbWriter, item: ScatterItem, mesh: number | undefined): number {
  const { id, layer, asset, position, rotation: turn, scale, attributes, state, place, parent } = item;
  const metadata = {
    id,
    layer,
    ...(Object.keys(attributes).length > 0 && { attributes }),
    state,
    place,
    parent,
  } as Json;
  const rotation = [turn.x, turn.y, turn.z, turn.w].map((part) => clamp(Math.round(part * 1e7) / 1e7, -1, 1));
  return glb.addNode({ name: asset, mesh, position, rotation, scale: [scale.x, scale.y, scale.z], metadata });
}

class ItemWriter {
  readonly #glb: GlbWriter;
  readonly #models: ItemModels;
  /** By the material that they tint, and the tint. */
  readonly #tinted = new Map<FileMaterial | undefined, Map<string, FileMaterial>>();
  #atlas: GreyTexture | undefined;

  constructor(glb: GlbWriter, models: ItemModels) {
    this.#glb = glb;
    this.#models = models;
  }

  /** All have one asset and variant. Returns their nodes. */
  *add(name: string, items: readonly ScatterItem[]): Generator<unknown, number[]> {
    const [{ asset, variant }] = items;
    const own = this.#models.own.get(asset);
    const shape = this.#models.assets.find((one) => one.name === asset)?.shapes[variant];
    const byTint = [...groupBy(items, (item) => tintOf(item).join()).values()];
    // A material cannot brighten, so a plant's vertices carry the brightest tint.
    const gain = [0, 1, 2].map((part) =>
      own ? 1 : Math.max(1, ...byTint.map(([item]) => tintOf(item)[part])),
    );
    const mesh = own ?? (shape && (yield* this.#grow(shape, gain)));
    const nodes: number[] = [];
    for (const alike of byTint) {
      const tint = tintOf(alike[0]).map((part, channel) => part / gain[channel]);
      const number = mesh && (yield* this.#glb.addMesh(name, mesh, this.#tint(mesh, tint)));
      for (const item of alike) if (nodes.push(addItem(this.#glb, item, number)) % 1024 === 0) yield;
    }
    return nodes;
  }

  *#grow(shape: PlantShape, gain: readonly number[]): Generator<unknown, FileMesh> {
    const { lods } = yield* shape.custom ? growCustomPlant(shape) : growPlant(shape);
    const { positions, normals, uvs, colors, indices } = lods[Math.min(this.#models.level, lods.length - 1)];
    if (!this.#atlas) {
      const { side, texels } = yield* paintAtlas();
      this.#atlas = new GreyTexture("plants", {
        size: side,
        albedo: texels,
        roughness: 0.95,
        isCutOut: true,
      });
    }
    const mesh = readMesh({ positions, normals, uvs, colors, indices });
    return this.#atlas.apply(shape.recipe === "rock" ? mesh : withBacks(mesh), gain);
  }

  #tint(mesh: FileMesh, tint: readonly number[]): Record<string, FileMaterial> {
    const byName = new Map(Object.entries(mesh.materials ?? {}));
    const entries = groupsOf(mesh).map(({ name }): [string, FileMaterial] => {
      const plain = byName.get(name);
      const known = this.#tinted.get(plain) ?? new Map<string, FileMaterial>();
      const material = known.get(tint.join()) ?? { ...plain, tint };
      this.#tinted.set(plain, known.set(tint.join(), material));
      return [name, material];
    });
    return Object.fromEntries(entries);
  }
}

/** Returns a node for each model, whose children are its items. An item without a model is an empty node. */
export function* addItems(
  glb: GlbWriter,
  items: readonly ScatterItem[],
  models: ItemModels,
): Progress<number[]> {
  const writer = new ItemWriter(glb, models);
  const byModel = groupBy(items, ({ asset, variant }) => `${asset} ${models.own.has(asset) ? 0 : variant}`);
  const nodes: number[] = [];
  for (const [name, alike] of byModel) {
    const children = yield* standingAt(nodes.length / byModel.size, writer.add(name, alike));
    nodes.push(glb.addNode({ name, children }));
  }
  return nodes;
}
