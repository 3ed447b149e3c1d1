import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RawTexture2DArray } from "@babylonjs/core/Materials/Textures/rawTexture2DArray.js";
import type { WorldError } from "../../src/base/errors.js";
import { loadModule } from "../../src/base/load-module.js";
import { recipeOf } from "../../src/features/surface/recipes.js";
import type { GroundLayer } from "../../src/generators/textures/layer.js";
import { LAYER_SIDE, MOTTLE_SIDE, type GroundTexture } from "../../src/generators/textures/names.js";
import type { LookParts } from "../look.js";
import { packPalette, type LayerUse } from "./looks.js";
import type { OwnLayerMaker } from "./own-layer.js";
import { OWN_SIDE, TEXTURE_KEYS, type OwnMaterial, type OwnMaterials } from "./own-materials.js";

/** Ground is mostly seen at a low angle. */
const ANISOTROPY = 8;
const BYTES_PER_STEP = 1 << 18;
const MAX_CACHED_PALETTES = 256;

function tiled<Texture extends BaseTexture>(texture: Texture, name: string): Texture {
  texture.name = `terrain ${name}`;
  texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
  texture.anisotropicFilteringLevel = ANISOTROPY;
  return texture;
}

type Layer = GroundLayer & Pick<LayerUse, "mean" | "hasOwnRoughness">;

function keyOfOwn(name: string): string {
  return `own ${name}`;
}

/**
 * The texture arrays that all ground shares: one layer for each recipe in use, and one for each material with the game's own
 * textures. Until they are in, the ground is drawn in plain colours by the same shader.
 */
export class GroundTextures {
  mottle: BaseTexture | undefined;
  albedos: BaseTexture | undefined;
  surfaces: BaseTexture | undefined;
  hasLayers = false;
  /** The rock recipe's layer. */
  cragLayer = 0;
  readonly #parts: LookParts;
  readonly #own: ReadonlyMap<string, OwnMaterial>;
  readonly #side: number;
  /** By a recipe's name, or by `keyOfOwn`. Each is undefined until it has come. */
  readonly #layers = new Map<string, Layer | undefined>();
  /** The keys of the layers that the arrays hold, in their order. */
  #uploaded: readonly string[] = [];
  readonly #cancels: (() => void)[] = [];
  readonly #slots = new Map<string, Float32Array>();
  #slotsByIdentity = new WeakMap<readonly number[], Float32Array>();
  /** Its code is downloaded only for a game with textures of its own. */
  #maker: OwnLayerMaker | undefined;
  #loadingMaker: Promise<void> | undefined;
  #mottleTexels: Uint8Array | undefined;
  #awaited = 0;
  #upload: Generator<void> | undefined;

  constructor(parts: LookParts, own: OwnMaterials) {
    const { scene } = parts;
    this.#parts = parts;
    this.#own = new Map(Object.entries(own));
    this.#side = Object.keys(own).some((name) => this.#hasTextures(name)) ? OWN_SIDE : LAYER_SIDE;
    // NullEngine says that it is WebGL 1. It draws nothing, so nothing is made for it.
    const engine = scene.getEngine();
    if (!engine.isWebGPU && engine.version < 2) return;

    const grey = new Uint8Array(4).fill(128);
    this.mottle = RawTexture.CreateRGBATexture(grey, 1, 1, scene);
    this.albedos = RawTexture2DArray.CreateRGBATexture(grey, 1, 1, 1, scene);
    this.surfaces = RawTexture2DArray.CreateRGBATexture(grey, 1, 1, 1, scene);
    this.refresh();
    const onDone = this.#expect((texels: Uint8Array) => (this.#mottleTexels = texels));
    this.#cancels.push(
      parts.runJob({ kind: "groundMottle", input: undefined, subject: "The ground's noise", onDone }),
    );
  }

  /** Whether nothing more is to come. */
  get isComplete(): boolean {
    return !this.#upload;
  }

  get hasStep(): boolean {
    return this.#upload !== undefined && this.#awaited === 0;
  }

  step(): void {
    if (this.#upload?.next().done) this.#upload = undefined;
  }

  /** Follows the definition's materials. The layers that it lacks are made, and meanwhile the arrays stay as they are. */
  refresh(): void {
    this.#forgetSlots();
    for (const material of this.mottle ? this.#parts.definition.materials : []) {
      const { name } = material;
      const recipe = recipeOf(material);
      if (recipe === "rock" || !this.#hasTextures(name)) this.#bake(recipe);
      if (this.#hasTextures(name) && !this.#layers.has(keyOfOwn(name))) void this.#make(name, recipe);
    }
  }

  /** The shader's table for a chunk's palette. */
  slotsFor(palette: readonly number[]): Float32Array {
    let slots = this.#slotsByIdentity.get(palette);
    if (slots) return slots;
    if (this.#slots.size >= MAX_CACHED_PALETTES) this.#slots.clear();
    const { materials } = this.#parts.definition;
    slots = this.#slots.get(palette.join()) ?? packPalette(materials, this.#uses(), palette);
    this.#slots.set(palette.join(), slots);
    this.#slotsByIdentity.set(palette, slots);
    return slots;
  }

  dispose(): void {
    for (const cancel of this.#cancels.splice(0)) cancel();
    this.#stopUpload();
    this.#maker?.dispose();
    this.#layers.clear();
    for (const texture of [this.mottle, this.albedos, this.surfaces]) texture?.dispose();
  }

  #hasTextures(name: string): boolean {
    return TEXTURE_KEYS.some((key) => this.#own.get(name)?.[key]);
  }

  #uses(): LayerUse[] {
    const { materials } = this.#parts.definition;
    const isIn = (key: string): boolean => this.#uploaded.includes(key);
    const owns = materials.map(({ name }) => keyOfOwn(name));
    const recipes = materials.map(recipeOf);
    const baked = recipes.filter((recipe, index) => recipe === "rock" || !isIn(owns[index]));
    const used = [...new Set([...baked, ...owns.filter(isIn)])];
    return materials.map(({ name }, index) => {
      const key = [owns[index], recipes[index]].find(isIn);
      if (!key) return { layer: 0, rank: 0, tileSize: undefined, antiTiling: true };
      const { tileSize, antiTiling = true } = this.#own.get(name) ?? {};
      const { mean, hasOwnRoughness } = this.#layers.get(key) as Layer;
      return {
        layer: this.#uploaded.indexOf(key),
        rank: used.indexOf(key),
        tileSize,
        antiTiling,
        mean,
        hasOwnRoughness,
      };
    });
  }

  #forgetSlots(): void {
    this.#slots.clear();
    this.#slotsByIdentity = new WeakMap();
  }

  #stopUpload(): void {
    this.#upload?.return(undefined);
    this.#upload = undefined;
  }

  /** The upload starts anew, once the function that this returns has been called. */
  #expect<Result>(keep: (result: Result) => unknown): (result: Result) => void {
    this.#stopUpload();
    this.#upload = this.#uploadAll();
    this.#awaited++;
    return (result) => {
      keep(result);
      this.#awaited--;
    };
  }

  #expectLayer(key: string): (layer: Layer | undefined) => void {
    this.#layers.set(key, undefined);
    return this.#expect((layer: Layer | undefined) => this.#layers.set(key, layer));
  }

  #bake(recipe: GroundTexture): void {
    if (this.#layers.has(recipe)) return;
    const onDone = this.#expectLayer(recipe);
    const [input, subject] = [{ recipe, side: this.#side }, `The ground's "${recipe}" texture`];
    this.#cancels.push(this.#parts.runJob({ kind: "groundLayer", input, subject, onDone }));
  }

  /** A material none of whose textures can be read gets its recipe after all. */
  async #make(name: string, recipe: GroundTexture): Promise<void> {
    const onDone = this.#expectLayer(keyOfOwn(name));
    await (this.#loadingMaker ??= this.#loadMaker());
    const layer = await this.#maker?.make(name, this.#own.get(name) as OwnMaterial);
    if (!layer && this.#upload) this.#bake(recipe);
    onDone(layer);
  }

  #loadMaker(): Promise<void> {
    return loadModule("the textures of the materials option", () => import("./own-layer.js")).then(
      ({ OwnLayerMaker }) => {
        if (this.#upload) this.#maker = new OwnLayerMaker(this.#parts);
      },
      (error: WorldError) => {
        if (this.#upload) this.#parts.report(error);
      },
    );
  }

  *#uploadAll(): Generator<void> {
    const { scene } = this.#parts;
    const keys = [...this.#layers.keys()].filter((key) => this.#layers.get(key));
    this.#maker?.dispose();
    this.#maker = this.#loadingMaker = undefined;
    if (this.#mottleTexels) {
      this.mottle?.dispose();
      const mottle = RawTexture.CreateRGBATexture(this.#mottleTexels, MOTTLE_SIDE, MOTTLE_SIDE, scene);
      [this.mottle, this.#mottleTexels] = [tiled(mottle, "mottle"), undefined];
    }
    yield;
    let albedos: BaseTexture | undefined = yield* this.#stack(keys, "albedo");
    try {
      yield;
      const surfaces = yield* this.#stack(keys, "surface");
      this.surfaces?.dispose();
      [this.albedos, albedos] = [tiled(albedos, "albedos"), this.albedos];
      this.surfaces = tiled(surfaces, "surfaces");
    } finally {
      // The old array, or else the new one of an upload that was given up.
      albedos?.dispose();
    }
    this.#uploaded = keys;
    this.cragLayer = Math.max(keys.indexOf("rock"), 0);
    this.hasLayers = true;
    this.#forgetSlots();
  }

  /** Babylon keeps the array that it is given, to restore the texture after a lost context. So the layers are kept as views of it. */
  *#stack(keys: readonly string[], part: "albedo" | "surface"): Generator<void, BaseTexture> {
    const side = this.#side;
    const bytes = 4 * side * side;
    const texels = new Uint8Array(bytes * keys.length);
    for (const [index, key] of keys.entries()) {
      const layer = this.#layers.get(key) as Layer;
      const view = texels.subarray(index * bytes, (index + 1) * bytes);
      for (let at = 0; at < bytes; at += BYTES_PER_STEP) {
        view.set(layer[part].subarray(at, at + BYTES_PER_STEP), at);
        yield;
      }
      this.#layers.set(key, { ...layer, [part]: view });
    }
    return RawTexture2DArray.CreateRGBATexture(texels, side, side, keys.length, this.#parts.scene);
  }
}
