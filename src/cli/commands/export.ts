import { extname } from "node:path";
import type { Area } from "../../base/geometry.js";
import { MATERIALS_PER_TEXEL } from "../../terrain/materials.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { exportHeights, type HeightExportOptions } from "../../io/exports/heights.js";
import { planGrid, type GridExportOptions, type GridSidecar } from "../../io/exports/job.js";
import { exportMesh } from "../../io/exports/mesh.js";
import { planMesh } from "../../io/exports/triangles.js";
import { exportSplatMaps } from "../../io/exports/splat.js";
import type { World } from "../../world/world.js";
import { AREA_FLAG, areaFor, formatArea } from "../area.js";
import { soleOperand, type Command } from "../command.js";
import { checkOutputs, FORCE_FLAG, writeOutputs, type Output } from "../files.js";
import { UsageError, type Flags } from "../flags.js";
import { formatNumber, progressBar } from "../terminal.js";
import { createWorld, planWorld, WORLD_FLAGS, WORLD_NOTES } from "../world-input.js";

const FORMATS = new Map<string, "png" | "r16" | "r32" | "glb" | "obj">([
  [".png", "png"],
  [".r16", "r16"],
  [".raw", "r16"],
  [".r32", "r32"],
  [".f32", "r32"],
  [".glb", "glb"],
  [".obj", "obj"],
]);
/** Along the longer side, where neither an area nor a spacing is asked for. */
const [USUAL_IMAGE_CELLS, USUAL_MESH_CELLS] = [2048, 512];

/** One export, whose limits are checked and whose files are known before the world is made. */
interface Task {
  readonly paths: readonly string[];
  run(world: World): Promise<{ outputs: Output[]; facts: object }>;
}

interface Setting {
  readonly definition: ResolvedDefinition;
  readonly area: Area;
  readonly flags: Flags;
}

/** A whole world is rarely wanted at full resolution, and seldom fits. */
function spacingFor({ definition, area, flags }: Setting, usualCells: number): number | undefined {
  if (["area", "spacing", "size"].some((name) => flags.has(name))) return flags.positive("spacing");
  let spacing = definition.cellSize;
  while (Math.max(area.maxX - area.minX, area.maxZ - area.minZ) > usualCells * spacing) spacing *= 2;
  return spacing;
}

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

function sidecarOutput(path: string, sidecar: GridSidecar): Output {
  const bytes = new TextEncoder().encode(`${JSON.stringify(sidecar, null, 2)}\n`);
  return { path, bytes, remark: `the sidecar, ${formatArea(sidecar.area)}` };
}

function formatGrid({ width, height, spacing }: GridSidecar): string {
  return `${width} × ${height} at ${formatNumber(spacing.x)} m`;
}

function heightsTask(path: string, format: HeightExportOptions["format"], setting: Setting): Task {
  const { flags } = setting;
  const options: HeightExportOptions = {
    ...gridFor(setting, path),
    format,
    heightRange: format === "r32" ? undefined : flags.range("height-range"),
    byteOrder: flags.has("big-endian") ? "big" : undefined,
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

function splatTask(name: string, setting: Setting): Task {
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

function meshTask(path: string, format: "glb" | "obj", setting: Setting): Task {
  const { area, flags } = setting;
  const rightHanded = flags.has("keep-x") || flags.has("right-handed");
  const options = { area, format, rightHanded, spacing: spacingFor(setting, USUAL_MESH_CELLS) };
  const { spacing } = planMesh(options, setting.definition.cellSize);
  return {
    paths: [path],
    async run(world) {
      const { bytes, ...mesh } = await exportMesh(world, { ...options, onProgress: progressBar(path) });
      const remark = `${mesh.triangles} triangles at ${formatNumber(spacing)} m, ${formatArea(mesh.area)}`;
      return { outputs: [{ path, bytes, remark }], facts: { kind: "mesh", path, spacing, ...mesh } };
    },
  };
}

function targetsOf(flags: Flags) {
  const targets = flags.texts("output").map((path) => {
    const format = FORMATS.get(extname(path).toLowerCase());
    if (format) return { path, format };
    throw flags.refusal("output", `a name that ends in ${[...FORMATS.keys()].join(", ")}`, path);
  });
  if (targets.length === 0 && !flags.has("splat"))
    throw new UsageError("Name an output, with -o or --splat.");
  const hasAny = (...formats: string[]): boolean => targets.some(({ format }) => formats.includes(format));
  if (flags.has("spacing")) flags.forbid(["size"], "cannot go with --spacing");
  if (!hasAny("png", "r16")) flags.forbid(["height-range"], "is for 16-bit heights");
  if (!hasAny("r16", "r32")) flags.forbid(["big-endian"], "is for bare samples");
  if (!hasAny("glb", "obj")) flags.forbid(["keep-x"], "is for meshes");
  if (!hasAny("png", "r16", "r32") && !flags.has("splat"))
    flags.forbid(["size", "south-first"], "is not for meshes");
  return targets;
}

export const exportCommand: Command = {
  summary: "Write an area's heights, splat maps or mesh",
  usage: "<world> -o <file>... [flags]",
  notes: [
    "Heights are .png or .r16 (16 bits) or .r32 (floats), each with a JSON sidecar. A mesh is .glb or .obj.",
    ...WORLD_NOTES,
  ],
  examples: [
    "valley.json --area 2016 --size 2017 -o heights.png --splat ground",
    "slot1.wsv --area -40,-40,40,40 -o mine.glb",
  ],
  flags: {
    Output: {
      output: {
        short: "o",
        value: "FILE",
        repeats: true,
        help: "Heights or a mesh, by its extension. May be repeated",
      },
      splat: { value: "NAME", help: "Write NAME-0.png and on, four materials each" },
      ...AREA_FLAG,
      spacing: {
        value: "METRES",
        help: "Between samples. Default: the cell size, or without --area a coarser one",
      },
      size: { value: "SAMPLES", help: "Along an image's longer side, in place of a spacing" },
      "height-range": { value: "LOW,HIGH", help: "The metres of 0 and 65535. Default: the area's own" },
      "south-first": { help: "Start with the southern row" },
      "big-endian": { help: "For .r16 and .r32" },
      "keep-x": { help: "Write a mesh for a right-handed scene, as --right-handed also does" },
      ...FORCE_FLAG,
    },
    ...WORLD_FLAGS,
  },

  async run(flags) {
    const [operand, targets] = [soleOperand(flags, "one world"), targetsOf(flags)];
    const plan = await planWorld(operand, flags);
    const setting = { definition: plan.definition, area: areaFor(plan.definition, flags), flags };
    const tasks = [
      ...targets.map(({ path, format }) =>
        format === "glb" || format === "obj"
          ? meshTask(path, format, setting)
          : heightsTask(path, format, setting),
      ),
      ...flags.texts("splat").map((name) => splatTask(name, setting)),
    ];
    checkOutputs(
      tasks.flatMap(({ paths }) => paths),
      flags,
    );

    const world = await createWorld(plan);
    const results = [];
    for (const task of tasks) results.push(await task.run(world));
    const { files, lines } = await writeOutputs(
      results.flatMap(({ outputs }) => outputs),
      flags,
    );
    return { facts: { files, exports: results.map(({ facts }) => facts) }, lines };
  },
};
