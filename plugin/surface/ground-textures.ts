import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RawTexture2DArray } from "@babylonjs/core/Materials/Textures/rawTexture2DArray.js";
import type { WorldError } from "../../src/base/errors.js";
import { loadModule } from "../../src/base/load-module.js";
import type { GroundLayer } from "../../src/generators/textures/layer.js";
import { LAYER_SIDE, MOTTLE_SIDE, type GroundTexture } from "../../src/generators/textures/names.js";
import type { LookParts } from "../look.js";
import { packPalette, recipeOf, type LayerUse } from "./looks.js";
import type { OwnLayerMaker } from "./own-layer.js";
import { OWN_SIDE, TEXTURE_KEYS, type OwnMaterials } from "./own-materials.js";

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
  readonly #own: OwnMaterials;
  readonly #side: number;
  readonly #baked = new Map<GroundTexture, GroundLayer | undefined>();
  readonly #made = new Map<string, GroundLayer & Pick<LayerUse, "mean" | "hasOwnRoughness">>();
  readonly #cancels: (() => void)[] = [];
  readonly #slots = new Map<string, Float32Array>();
  #slotsByIdentity = new WeakMap<readonly number[], Float32Array>();
  /** Its code is downloaded only for a game with textures of its own. */
  #maker: OwnLayerMaker | undefined;
  #loadingMaker: Promise<void> | undefined;
  #uses: readonly LayerUse[];
  #mottleTexels: Uint8Array | undefined;
  #awaited = 0;
  #upload: Generator<void> | undefined;

  constructor(parts: LookParts, own: OwnMaterials) {
    const { scene, definition } = parts;
    const hasTextures = (name: string): boolean => TEXTURE_KEYS.some((key) => own[name][key]);
    this.#parts = parts;
    this.#own = own;
    this.#side = Object.keys(own).some(hasTextures) ? OWN_SIDE : LAYER_SIDE;
    this.#uses = definition.materials.map(() => ({ layer: 0, tileSize: undefined, antiTiling: true }));
    // NullEngine says that it is WebGL 1. It draws nothing, so nothing is made for it.
    const engine = scene.getEngine();
    if (!engine.isWebGPU && engine.version < 2) return;

    const grey = new Uint8Array(4).fill(128);
    this.mottle = RawTexture.CreateRGBATexture(grey, 1, 1, scene);
    this.albedos = RawTexture2DArray.CreateRGBATexture(grey, 1, 1, 1, scene);
    this.surfaces = RawTexture2DArray.CreateRGBATexture(grey, 1, 1, 1, scene);
    this.#upload = this.#uploadAll();
    for (const material of definition.materials) {
      const { name } = material;
      const recipe = recipeOf(material);
      if (recipe === "rock" || !hasTextures(name)) this.#bake(recipe);
      if (hasTextures(name)) void this.#make(name, recipe);
    }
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

  /** The shader's table for a chunk's palette. */
  slotsFor(palette: readonly number[]): Float32Array {
    let slots = this.#slotsByIdentity.get(palette);
    if (slots) return slots;
    if (this.#slots.size >= MAX_CACHED_PALETTES) this.#slots.clear();
    slots =
      this.#slots.get(palette.join()) ?? packPalette(this.#parts.definition.materials, this.#uses, palette);
    this.#slots.set(palette.join(), slots);
    this.#slotsByIdentity.set(palette, slots);
    return slots;
  }

  dispose(): void {
    for (const cancel of this.#cancels.splice(0)) cancel();
    this.#upload?.return(undefined);
    this.#upload = undefined;
    this.#maker?.dispose();
    for (const texture of [this.mottle, this.albedos, this.surfaces]) texture?.dispose();
  }

  /** The upload waits until the function that this returns has been called. */
  #expect<Result>(keep: (result: Result) => unknown): (result: Result) => void {
    this.#awaited++;
    return (result) => {
      keep(result);
      this.#awaited--;
    };
  }

  #bake(recipe: GroundTexture): void {
    if (this.#baked.has(recipe)) return;
    this.#baked.set(recipe, undefined);
    const onDone = this.#expect((layer: GroundLayer) => this.#baked.set(recipe, layer));
    const [input, subject] = [{ recipe, side: this.#side }, `The ground's "${recipe}" texture`];
    this.#cancels.push(this.#parts.runJob({ kind: "groundLayer", input, subject, onDone }));
  }

  /** A material none of whose textures can be read gets its recipe after all. */
  async #make(name: string, recipe: GroundTexture): Promise<void> {
    this.#awaited++;
    await (this.#loadingMaker ??= this.#loadMaker());
    const layer = await this.#maker?.make(name, this.#own[name]);
    if (layer) this.#made.set(name, layer);
    else if (this.#upload) this.#bake(recipe);
    this.#awaited--;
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
    const { scene, definition } = this.#parts;
    const layers = [...this.#baked.values(), ...this.#made.values()] as GroundLayer[];
    const recipes = [...this.#baked.keys()];
    this.#maker?.dispose();
    this.mottle?.dispose();
    this.mottle = tiled(
      RawTexture.CreateRGBATexture(this.#mottleTexels ?? null, MOTTLE_SIDE, MOTTLE_SIDE, scene),
      "mottle",
    );
    yield;
    // The shader reads neither array before `hasLayers` is set.
    const albedos = yield* this.#stack(layers.map(({ albedo }) => albedo));
    this.albedos?.dispose();
    this.albedos = tiled(albedos, "albedos");
    yield;
    const surfaces = yield* this.#stack(layers.map(({ surface }) => surface));
    this.surfaces?.dispose();
    this.surfaces = tiled(surfaces, "surfaces");

    this.#uses = definition.materials.map((material) => {
      const made = this.#made.get(material.name);
      const { tileSize, antiTiling = true } = this.#own[material.name];
      const layer = made ? layers.indexOf(made) : recipes.indexOf(recipeOf(material));
      return { layer, tileSize, antiTiling, mean: made?.mean, hasOwnRoughness: made?.hasOwnRoughness };
    });
    this.cragLayer = Math.max(recipes.indexOf("rock"), 0);
    this.hasLayers = true;
    this.#slotsByIdentity = new WeakMap();
    for (const held of [this.#slots, this.#baked, this.#made]) held.clear();
  }

  /** Babylon keeps the array that it is given, and restores the texture from it after a lost context. */
  *#stack(images: readonly Uint8Array[]): Generator<void, BaseTexture> {
    const side = this.#side;
    const texels = new Uint8Array(4 * side * side * images.length);
    for (let at = 0; at < texels.length; at += BYTES_PER_STEP) {
      const from = at % (4 * side * side);
      texels.set(images[Math.floor(at / (4 * side * side))].subarray(from, from + BYTES_PER_STEP), at);
      yield;
    }
    return RawTexture2DArray.CreateRGBATexture(texels, side, side, images.length, this.#parts.scene);
  }
}
