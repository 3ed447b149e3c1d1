import { basename } from "node:path";
import { exportHeights, type HeightExportOptions } from "../../io/exports/heights.js";
import { planGrid, type GridExportOptions, type GridSidecar } from "../../io/exports/job.js";
import { exportMasks, MASK_CHANNELS, planMasks, type MaskExportOptions } from "../../io/exports/masks.js";
import { exportSplatMaps } from "../../io/exports/splat.js";
import { exportTextures, planTextures, type TextureExportOptions } from "../../io/exports/textures.js";
import { USUAL_CUTS } from "../../io/exports/tiles.js";
import { MATERIALS_PER_TEXEL } from "../../terrain/materials.js";
import { formatArea } from "../area.js";
import type { Output } from "../files.js";
import { UsageError, type Flags } from "../flags.js";
import { formatNumber, progressBar } from "../terminal.js";
import { lookOf, maskOf, spacingFor, USUAL_IMAGE_CELLS, type Setting, type Task } from "./task.js";

function gridFor(setting: Setting, path: string): GridExportOptions {
  const { definition, area, flags } = setting;
  const options: GridExportOptions = {
    area,
    spacing: spacingFor(setting, USUAL_IMAGE_CELLS),
    size: flags.integers("size", 1, 2, 8193)?.[0],
    rowDirection: flags.has("south-first") ? "south-to-north" : "north-to-south",
    onProgress: progressBar(path),
  };
  planGrid(options, definition.cellSize);
  return options;
}

function sidecarOutput(path: string, sidecar: Pick<GridSidecar, "area">): Output {
  const bytes = new TextEncoder().encode(`${JSON.stringify(sidecar, null, 2)}\n`);
  return { path, bytes, remark: `the sidecar, ${formatArea(sidecar.area)}` };
}

function formatGrid({ width, height, spacing }: GridSidecar): string {
  return `${width} × ${height} at ${formatNumber(spacing.x)} m`;
}

export function heightsTask(path: string, format: HeightExportOptions["format"], setting: Setting): Task {
  const { flags } = setting;
  const options: HeightExportOptions = {
    ...gridFor(setting, path),
    format,
    heightRange: format === "r32" || format === "exr" ? undefined : flags.range("height-range"),
    byteOrder: flags.has("big-endian") && format !== "exr" ? "big" : undefined,
  };
  return {
    paths: [path, `${path}.json`],
    async run(world) {
      const { bytes, sidecar } = await exportHeights(world, options);
      const range = sidecar.heightRange
        ? `, from ${sidecar.heightRange.map(formatNumber).join(" to ")} m`
        : "";
      const image = { path, bytes, remark: `heights, ${formatGrid(sidecar)}${range}` };
      return {
        outputs: [image, sidecarOutput(`${path}.json`, sidecar)],
        facts: { kind: "heights", path, ...sidecar },
      };
    },
  };
}

export function splatTask(name: string, setting: Setting): Task {
  const stem = name.replace(/\.png$/i, "");
  const options = gridFor(setting, name);
  const count = Math.ceil(setting.definition.materials.length / MATERIALS_PER_TEXEL);
  const files = Array.from({ length: count }, (_, index) => `${stem}-${index}.png`);
  const path = `${stem}-channels.json`;
  return {
    paths: [...files, path],
    async run(world) {
      const { images, sidecar } = await exportSplatMaps(world, options);
      const outputs = images.map((bytes, index) => ({
        path: files[index],
        bytes,
        remark: `${Object.values(sidecar.channels[index]).join(", ")}, ${formatGrid(sidecar)}`,
      }));
      return {
        outputs: [...outputs, sidecarOutput(path, sidecar)],
        facts: { kind: "splat", path, ...sidecar },
      };
    },
  };
}

/** A name may end in an image's extension, which then says the format. */
function imageNameOf(name: string, flags: Flags) {
  const [, stem, ending] = /^(.*?)(?:\.(png|jpe?g|exr))?$/is.exec(name) as (string | undefined)[];
  const given = flags.choice("image-format", ["png", "jpeg", "exr"]);
  const format = (ending?.toLowerCase().replace("jpg", "jpeg") as typeof given) ?? given ?? "png";
  return { stem, format, extension: ending ?? format.replace("jpeg", "jpg") };
}

export function texturesTask(name: string, { definition, area, flags }: Setting): Task {
  const { stem, format, extension } = imageNameOf(name, flags);
  const options: TextureExportOptions = {
    ...{ area, format, ...lookOf(flags), onProgress: progressBar(name) },
    size: flags.integers("texture-size", 1, 2, 8193)?.[0],
    rowDirection: flags.has("south-first") ? "south-to-north" : "north-to-south",
    normalsFor: flags.has("flat-normals") ? "flat" : "mesh",
  };
  planTextures(options, definition.cellSize);
  const paths = [`${stem}-albedo.${extension}`, `${stem}-normal.${extension}`, `${stem}-textures.json`];
  return {
    paths,
    async run(world) {
      const { albedo, normal, sidecar } = await exportTextures(world, options);
      const outputs = [
        { path: paths[0], bytes: albedo, remark: `albedo, ${formatGrid(sidecar)}` },
        { path: paths[1], bytes: normal, remark: `packed normals, ${formatGrid(sidecar)}` },
        sidecarOutput(paths[2], sidecar),
      ];
      return { outputs, facts: { kind: "textures", path: paths[2], ...sidecar } };
    },
  };
}

export function masksTask(name: string, setting: Setting): Task {
  const { definition, area, flags } = setting;
  const { stem, format, extension } = imageNameOf(name, flags);
  const [red, green, blue, alpha] = MASK_CHANNELS.map((channel) => maskOf(flags, channel));
  if (!(red ?? green ?? blue ?? alpha))
    throw new UsageError("--masks needs --red, --green, --blue or --alpha.");
  const cuts = flags.integers("cuts", 1, 0, 5)?.[0] ?? (flags.has("tiles") ? USUAL_CUTS : 0);
  const [side, atlas] = [cuts + 1, flags.has("atlas")];
  const options: MaskExportOptions = {
    ...gridFor(setting, name),
    format,
    cuts,
    atlas,
    red,
    green,
    blue,
    alpha,
  };
  planMasks(options, definition.cellSize);
  const files =
    atlas || cuts === 0
      ? [`${stem}.${extension}`]
      : Array.from(
          { length: side * side },
          (_, at) => `${stem}-${at % side}-${Math.floor(at / side)}.${extension}`,
        );
  const path = `${stem}-masks.json`;
  return {
    paths: [...files, path],
    async run(world) {
      const { images, tiles } = await exportMasks(world, options);
      const outputs = images.map((bytes, at) => ({
        path: files[at],
        bytes,
        remark: `masks, ${formatGrid(tiles[at])}`,
      }));
      const channels = { red, green, blue, alpha };
      const sidecar = { area, channels, images: files.map((file) => basename(file)), tiles };
      return {
        outputs: [...outputs, sidecarOutput(path, sidecar)],
        facts: { kind: "masks", path, ...sidecar },
      };
    },
  };
}
