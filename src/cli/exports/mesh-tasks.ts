import { basename, dirname, join } from "node:path";
import { ASSET_KINDS, type AssetKind } from "../../generators/plants/shape.js";
import { exportMesh, planMeshExport, type MeshExportOptions } from "../../io/exports/mesh.js";
import { exportScene, planScene, type SceneExportOptions } from "../../io/exports/scene/scene.js";
import { exportTiles, planTiles, type TileExportOptions } from "../../io/exports/tiles.js";
import { formatArea } from "../area.js";
import type { Flags } from "../flags.js";
import { formatNumber, progressBar } from "../terminal.js";
import { lookOf, maskOf, spacingFor, USUAL_MESH_CELLS, type Setting, type Task } from "./task.js";

function isRightHanded(flags: Flags): boolean {
  return flags.has("keep-x") || flags.has("right-handed");
}

function texturingOf(flags: Flags, mostPixels: number) {
  const textureSize = flags.integers("texture-size", 1, 0, mostPixels)?.[0];
  return { ...lookOf(flags), textureSize, textureFormat: flags.choice("image-format", ["png", "jpeg"]) };
}

export function meshTask(path: string, format: "glb" | "obj", setting: Setting): Task {
  const { area, flags } = setting;
  const named = flags.choice("mesh-preset", ["collider", "impostor", "low-poly"]);
  const preset = named === "low-poly" ? "lowPoly" : named;
  const options: MeshExportOptions = {
    ...{ area, format, preset, rightHanded: isRightHanded(flags), onProgress: progressBar(path) },
    spacing:
      preset && preset !== "collider" ? flags.positive("spacing") : spacingFor(setting, USUAL_MESH_CELLS),
    share: flags.share("share"),
    textureSize: preset === "impostor" ? flags.integers("texture-size", 1, 2, 4096)?.[0] : undefined,
    uvs: flags.has("uvs"),
    quads: format === "obj" && flags.has("quads"),
    mask: maskOf(flags, "mask"),
    maskThreshold: flags.share("mask-threshold"),
    invertMask: flags.has("invert-mask"),
  };
  const { spacing } = planMeshExport(options, setting.definition.cellSize);
  return {
    paths: [path],
    async run(world) {
      const { bytes, ...mesh } = await exportMesh(world, options);
      const remark = `${mesh.triangles} triangles at ${formatNumber(spacing)} m, ${formatArea(mesh.area)}`;
      return { outputs: [{ path, bytes, remark }], facts: { kind: "mesh", path, spacing, ...mesh } };
    },
  };
}

function kindsOf(flags: Flags): AssetKind[] | undefined {
  const kinds =
    flags.text("items") === "none" ? [] : (flags.text("items")?.split(",") as AssetKind[] | undefined);
  if (!kinds?.some((kind) => !ASSET_KINDS.includes(kind))) return kinds;
  throw flags.refusal("items", `none, or some of ${ASSET_KINDS.join(",")}`);
}

export function sceneTask(path: string, { definition, area, flags }: Setting): Task {
  if (!/\.glb$/i.test(path)) throw flags.refusal("scene", "a name that ends in .glb");
  const options: SceneExportOptions = {
    ...{
      area,
      ...texturingOf(flags, 8192),
      rightHanded: isRightHanded(flags),
      onProgress: progressBar(path),
    },
    spacing: flags.positive("spacing"),
    water: !flags.has("no-water"),
    structures: !flags.has("no-structures"),
    items: kindsOf(flags),
    plantLevel: flags.integers("plant-level", 1, 0, 8)?.[0],
  };
  const { spacing } = planScene(options, definition.cellSize);
  return {
    paths: [path],
    async run(world) {
      const { bytes, ...scene } = await exportScene(world, options);
      const remark = `a scene with ${scene.items} items and ${scene.structures} structures, ${formatArea(scene.area)}`;
      return { outputs: [{ path, bytes, remark }], facts: { kind: "scene", path, spacing, ...scene } };
    },
  };
}

export function tilesTask(given: string, setting: Setting): Task {
  const { definition, area, flags } = setting;
  const name = basename(given).replace(/\.json$/i, "");
  const collider = { spacing: flags.positive("collider-spacing"), share: flags.share("collider-share") };
  const listOf = (flag: string): number[] | undefined => flags.numbers(flag, 1, 2, 3, 4, 5, 6, 7, 8);
  const options: TileExportOptions = {
    ...{
      area,
      name,
      ...texturingOf(flags, 4096),
      rightHanded: isRightHanded(flags),
      onProgress: progressBar(given),
    },
    spacing: spacingFor(setting, USUAL_MESH_CELLS),
    cuts: flags.integers("cuts", 1, 0, 5)?.[0],
    shares: listOf("shares"),
    screenHeights: listOf("screen-heights"),
    collider: ["colliders", "collider-spacing", "collider-share"].some((flag) => flags.has(flag)) && collider,
  };
  const pathOf = (file: string): string => join(dirname(given), file);
  const { tiles } = planTiles(options, definition.cellSize);
  const names = tiles.flatMap(({ levels, textures, collider }) => [
    ...levels,
    ...textures,
    ...(collider ? [collider] : []),
  ]);
  const path = pathOf(`${name}.json`);
  return {
    paths: [...names.map(pathOf), path],
    async run(world) {
      const { files, manifest } = await exportTiles(world, options);
      const remarks = new Map(
        manifest.tiles
          .flatMap(({ levels, collider }) => [...levels, ...(collider ? [collider] : [])])
          .map(({ file, triangles }): [string, string] => [file, `${triangles} triangles`]),
      ).set(`${name}.json`, `the manifest of ${tiles.length} tiles, ${formatArea(manifest.area)}`);
      const outputs = files.map(({ name, bytes }) => ({
        path: pathOf(name),
        bytes,
        remark: remarks.get(name) ?? "a texture",
      }));
      return { outputs, facts: { kind: "tiles", path, ...manifest } };
    },
  };
}
