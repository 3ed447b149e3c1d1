import { extname } from "node:path";
import { AREA_FLAG, areaFor } from "../area.js";
import { soleOperand, type Command } from "../command.js";
import { heightsTask, masksTask, splatTask, texturesTask } from "../exports/image-tasks.js";
import { meshTask, sceneTask, tilesTask } from "../exports/mesh-tasks.js";
import { checkOutputs, FORCE_FLAG, writeOutputs } from "../files.js";
import { UsageError, type Flags } from "../flags.js";
import { createWorld, planWorld, WORLD_FLAGS, WORLD_NOTES } from "../world-input.js";

/** The outputs that have a flag of their own. */
const TASKS = {
  splat: splatTask,
  scene: sceneTask,
  tiles: tilesTask,
  textures: texturesTask,
  masks: masksTask,
};
const FORMATS = new Map<string, "png" | "r16" | "r32" | "exr" | "glb" | "obj">([
  [".png", "png"],
  [".r16", "r16"],
  [".raw", "r16"],
  [".r32", "r32"],
  [".f32", "r32"],
  [".exr", "exr"],
  [".glb", "glb"],
  [".obj", "obj"],
]);
const GRIDS = ["png", "r16", "r32", "exr", "splat", "masks"];
const BAKED = ["scene", "tiles", "textures"];
/** Flags, the outputs that read them, and what is said where there is none of those. */
const USES: readonly (readonly [flags: string[], outputs: string[], why: string])[] = [
  [["height-range"], ["png", "r16"], "is for 16-bit heights"],
  [["big-endian"], ["r16", "r32"], "is for bare samples"],
  [["keep-x"], ["glb", "obj", "scene", "tiles"], "is for meshes"],
  [["spacing"], [...GRIDS, "glb", "obj", "scene", "tiles"], "is not for textures, which take --texture-size"],
  [["size"], GRIDS, "is not for meshes, or for textures"],
  [["south-first"], [...GRIDS, "textures"], "is not for meshes"],
  [["mesh-preset", "share", "uvs", "mask"], ["glb", "obj"], "is for a mesh from -o"],
  [["quads"], ["obj"], "is for an OBJ"],
  [["items", "plant-level", "no-water", "no-structures"], ["scene"], "is for --scene"],
  [
    ["shares", "screen-heights", "colliders", "collider-spacing", "collider-share"],
    ["tiles"],
    "is for --tiles",
  ],
  [["cuts"], ["tiles", "masks"], "is for --tiles and --masks"],
  [["texture-size"], [...BAKED, "impostor"], "is for baked textures"],
  [["far", "wetness", "snow-cover"], BAKED, "is for --scene, --tiles and --textures"],
  [["image-format"], [...BAKED, "masks"], "is for --scene, --tiles, --textures and --masks"],
  [["flat-normals"], ["textures"], "is for --textures"],
  [["red", "green", "blue", "alpha", "atlas"], ["masks"], "is for --masks"],
];

function targetsOf(flags: Flags) {
  const targets = flags.texts("output").map((path) => {
    const format = FORMATS.get(extname(path).toLowerCase());
    if (format) return { path, format };
    throw flags.refusal("output", `a name that ends in ${[...FORMATS.keys()].join(", ")}`, path);
  });
  const kinds = [
    ...targets.map(({ format }) => format),
    ...Object.keys(TASKS).filter((name) => flags.has(name)),
  ];
  if (kinds.length === 0)
    throw new UsageError(`Name an output, with -o, --${Object.keys(TASKS).join(", --")}.`);
  if (flags.has("spacing")) flags.forbid(["size"], "cannot go with --spacing");
  if (!flags.has("mask")) flags.forbid(["mask-threshold", "invert-mask"], "needs --mask");
  if (flags.text("mesh-preset") === "impostor") kinds.push("impostor");
  for (const [names, users, why] of USES)
    if (!users.some((kind) => kinds.includes(kind))) flags.forbid(names, why);
  return targets;
}

export const exportCommand: Command = {
  summary: "Write an area's heights, textures, masks, meshes or whole scene",
  usage: "<world> -o <file>... [flags]",
  notes: [
    "Heights are .png or .r16 (16 bits) or .r32 or .exr (floats), each with a JSON sidecar. A mesh is .glb or .obj.",
    `A MASK is a material's name, or JSON as in a material's "where".`,
    ...WORLD_NOTES,
  ],
  examples: [
    "valley.json --area 2016 --size 2017 -o heights.png --splat ground",
    "slot1.wsv --area -40,-40,40,40 -o mine.glb",
    "temperate --area 256 --scene valley.glb",
    "alpine --area 1024 --spacing 2 --tiles out/alps --colliders",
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
      scene: { value: "FILE.glb", help: "Write the ground with textures, water, plants and structures" },
      tiles: { value: "NAME", help: "Write tiles with levels of detail, and their manifest NAME.json" },
      textures: { value: "NAME", help: "Write NAME-albedo.png and NAME-normal.png" },
      masks: { value: "NAME", help: "Write up to four masks as NAME.png" },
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
    "A mesh from -o": {
      "mesh-preset": { value: "NAME", help: "collider, impostor or low-poly" },
      share: { value: "SHARE", help: "Simplify it to this share of its triangles" },
      uvs: { help: "Give it UVs that fit an image of the area" },
      quads: { help: "Write each plain cell of an OBJ as one face" },
      mask: { value: "MASK", help: "Keep only the cells where this reaches the threshold" },
      "mask-threshold": { value: "SHARE", help: "Default 0.2" },
      "invert-mask": { help: "Keep the other cells" },
    },
    "A scene": {
      items: { value: "KINDS", help: "Some of tree,prop,cover, or none. Default: tree,prop" },
      "plant-level": { value: "LEVEL", help: "The plants' level of detail. Default 0, the finest" },
      "no-water": { help: "Leave the water out" },
      "no-structures": { help: "Leave the structures out" },
    },
    Tiles: {
      cuts: { value: "COUNT", help: "Along each axis, from 0 to 5. Default 3, or 0 for --masks alone" },
      shares: { value: "A,B,...", help: "What each level keeps of the one before. Default 1,0.5,0.25,0.125" },
      "screen-heights": { value: "A,B,...", help: "The least of each level. Default 0.95,0.7,0.6,0.02" },
      colliders: { help: "Add a collider for each tile, as the next two also do" },
      "collider-spacing": { value: "METRES", help: "Default: that of the tiles" },
      "collider-share": { value: "SHARE", help: "Of its triangles. Default 1" },
    },
    "Baked textures": {
      "texture-size": {
        value: "PIXELS",
        help: "Along the longer side of the area, or of a tile. 0 gives vertex colours",
      },
      "image-format": {
        value: "FORMAT",
        help: "png or jpeg, or exr for --textures and --masks. Default png",
      },
      far: { help: "Bake the look from afar" },
      wetness: { value: "SHARE", help: "Default 0" },
      "snow-cover": { value: "SHARE", help: "Default 0" },
      "flat-normals": { help: "Put the ground's slopes into the normal map of --textures too" },
    },
    Masks: {
      red: { value: "MASK", help: "A channel without a mask is 0" },
      green: { value: "MASK", help: "The same for green" },
      blue: { value: "MASK", help: "The same for blue" },
      alpha: { value: "MASK", help: "The same for alpha" },
      atlas: { help: "Lay the tiles of --cuts side by side in one image" },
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
      ...Object.entries(TASKS).flatMap(([flag, taskOf]) =>
        flags.texts(flag).map((name) => taskOf(name, setting)),
      ),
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
