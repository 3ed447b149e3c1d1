/** An area's ground as glTF or OBJ. */
import * as v from "valibot";
import { invalidArgument } from "../../base/arguments.js";
import { clamp, type Area } from "../../base/geometry.js";
import { flag, integerIn, numberIn, oneOf } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
import { dropUnusedVertices } from "../../generators/meshes/groups.js";
import type { Ground } from "../../ground/ground.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import type { World } from "../../world/world.js";
import type { FileMesh } from "../formats/mesh.js";
import { GroundBaker } from "./baking/ground-baker.js";
import { drawOverlay } from "./impostor.js";
import {
  bandsOf,
  checkExportOptions,
  longerSideOf,
  partOfRun,
  runExport,
  shareEntry,
  snapshotOf,
  spacingEntry,
} from "./job.js";
import type { GroundMesh } from "./joined-mesh.js";
import { facet } from "./low-poly.js";
import { maskEntry, readMask, type ExportMask, type MaskSampler } from "./mask-sampler.js";
import { toGeometry, trianglesWhere, withMaterial } from "./mesh-parts.js";
import { checkSimplifiable, simplify } from "./simplify.js";
import { joinChunks, planMesh, spacingFrom, type ExtractMeshOptions, type MeshPlan } from "./triangles.js";

/** `cells` is the most along the longer side. */
const PRESETS = {
  collider: { cells: Infinity, share: 1 },
  impostor: { cells: 128, share: 0.125 },
  lowPoly: { cells: 128, share: 0.125 },
};
const TEXTURE_SIZE = 1024;

/** The options of `exportMesh`. */
export interface MeshExportOptions extends ExtractMeshOptions {
  /** "glb", the default, is binary glTF 2.0. "obj" has an sRGB colour after each position. */
  format?: "glb" | "obj";
  /** Set it for a scene with `useRightHandedSystem`: the file's x is then the world's x. Default false. */
  rightHanded?: boolean;
  /**
   * "collider" has no colours. "impostor" is for a distant view: a glb with a baked texture, which has trees and water painted on. "lowPoly"
   * has flat faces, each in its mean colour. Those two default to a `spacing` that gives at most 128 cells along a side, and a `share` of 0.125.
   */
  preset?: "collider" | "impostor" | "lowPoly";
  /** Simplifies it to about this share of its triangles. Its outline stays. Default 1. */
  share?: number;
  /** Of an "impostor": the pixels along the area's longer side, up to 4096. Default 1024. */
  textureSize?: number;
  /** Gives it UVs from 0 to 1 over the area, which fit an image with north up. Default false. */
  uvs?: boolean;
  /** Writes each plain cell of an OBJ as one face. Default false. */
  quads?: boolean;
  /** Keeps only the cells in whose middle this reaches `maskThreshold`. */
  mask?: ExportMask;
  /** Default 0.2. */
  maskThreshold?: number;
  /** Keeps the other cells instead. Default false. */
  invertMask?: boolean;
}

/** What `exportMesh` gives. */
export interface MeshExport {
  /** The file. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** The area that was asked for, widened to whole cells. */
  readonly area: Area;
  /** How many it has. */
  readonly vertices: number;
  /** How many it has. */
  readonly triangles: number;
}

/** Checks the options, and fills in those of the preset. */
export function planMeshExport(options: MeshExportOptions, cellSize: number): MeshPlan & { share: number } {
  checkExportOptions(options, {
    format: v.optional(oneOf(["glb", "obj"])),
    spacing: spacingEntry(),
    rightHanded: v.optional(flag()),
    preset: v.optional(oneOf(["collider", "impostor", "lowPoly"])),
    share: v.optional(shareEntry()),
    textureSize: v.optional(integerIn(2, 4096)),
    uvs: v.optional(flag()),
    quads: v.optional(flag()),
    mask: maskEntry(),
    maskThreshold: v.optional(numberIn(0, 1)),
    invertMask: v.optional(flag()),
  });
  const { format = "glb", preset, area } = options;
  const forbid = (name: keyof MeshExportOptions, where: string): void => {
    if (options[name] !== undefined && options[name] !== false)
      throw invalidArgument(`options.${name}`, `left out ${where}`, options[name]);
  };
  if (format === "glb") forbid("quads", "for a glb, which has only triangles");
  if (preset !== "impostor") forbid("textureSize", 'without the preset "impostor"');
  if (preset === "impostor") forbid("uvs", "for an impostor, which has its own");
  if (preset === "impostor" && format === "obj") forbid("format", "for an impostor, which is a glb");
  if (options.mask === undefined)
    for (const name of ["maskThreshold", "invertMask"] as const) forbid(name, "without a mask");
  const usual = PRESETS[preset ?? "collider"];
  const { spacing = spacingFrom(longerSideOf(area) / usual.cells, cellSize), share = usual.share } = options;
  const plan = planMesh({ area, format, spacing }, cellSize);
  if (share < 1 || usual.share < 1) checkSimplifiable(plan);
  return { ...plan, share };
}

/** It leaves the vertices of the other cells in. */
function* joinCells(
  ground: Ground,
  plan: MeshPlan,
  options: MeshExportOptions,
  sample?: MaskSampler,
): Progress<GroundMesh> {
  if (!sample) return yield* joinChunks(ground, plan);
  const { area, columns, rows, spacing } = plan;
  const { maskThreshold = 0.2, invertMask = false } = options;
  const shares = new Float32Array(columns * rows);
  const middles = { x: area.minX + spacing / 2, z: area.minZ + spacing / 2, columns, rows, spacing };
  for (const band of bandsOf(middles, "south-to-north")) {
    shares.set(sample(band), band.first * columns);
    yield band.done / 2;
  }
  const mesh = yield* asPart(joinChunks(ground, plan), 1, 2);
  const cellOf = (along: number, count: number): number => clamp(Math.floor(along / spacing), 0, count - 1);
  const keeps = (x: number, z: number): boolean =>
    shares[cellOf(z - area.minZ, rows) * columns + cellOf(x - area.minX, columns)] >=
      Math.fround(maskThreshold) !==
    invertMask;
  return { ...mesh, indices: trianglesWhere(mesh, keeps) };
}

function uvsOver({ columns, rows, spacing }: MeshPlan, { positions }: FileMesh): Float32Array {
  return new Float32Array((2 * positions.length) / 3).map((_, at) =>
    at % 2 === 0
      ? positions[1.5 * at] / (columns * spacing)
      : 1 - positions[1.5 * at + 0.5] / (rows * spacing),
  );
}

interface Land {
  readonly ground: Ground;
  readonly water: ResolvedDefinition["water"];
}

/** Takes the second and third quarters of the run. */
async function shape(
  { ground, water }: Land,
  joined: GroundMesh,
  plan: MeshPlan & { share: number },
  options: MeshExportOptions,
): Promise<FileMesh> {
  const { preset, textureSize = TEXTURE_SIZE } = options;
  let mesh: FileMesh = joined;
  if (preset === "impostor" || preset === "lowPoly") {
    const pixelSize = preset === "impostor" ? longerSideOf(plan.area) / (textureSize - 1) : plan.spacing / 2;
    const baker = new GroundBaker(ground, pixelSize, { far: true });
    const overlay =
      preset === "impostor" ? (grid: SampleGrid) => drawOverlay(ground, grid, water) : undefined;
    const baked = await runExport(baker.bake(joined, plan, overlay), partOfRun(options, 1, 4));
    const simple = await simplify(baked.mesh, plan.share);
    if (preset === "impostor") return withMaterial(simple, "ground", baked.material);
    mesh = await runExport(facet({ ...baked, mesh: simple }), partOfRun(options, 2, 4));
  } else if (plan.share < 1 || options.mask !== undefined) {
    const whole = toGeometry(joined);
    mesh = await simplify(dropUnusedVertices(preset ? { ...whole, colors: undefined } : whole), plan.share);
  }
  const uvs = options.uvs ? uvsOver(plan, mesh) : undefined;
  const colors = preset === "collider" ? undefined : mesh.colors;
  return withMaterial({ ...mesh, uvs, colors }, "ground", { roughness: 0.95 });
}

/** The very triangles that are drawn, joined, with normals and the materials' colours. By default the file's x is the world's −x. */
export async function exportMesh(world: World, options: MeshExportOptions): Promise<MeshExport> {
  const { ground, provenance } = snapshotOf(world);
  const { water } = world.definition;
  const plan = planMeshExport(options, ground.cellSize);
  const [{ format = "glb", rightHanded = false, quads = false, mask }, { area, spacing }] = [options, plan];
  const sample = mask === undefined ? undefined : readMask(ground, mask, "options.mask");
  const facts = { area, spacing, ...provenance };
  const writer = await (format === "glb"
    ? import("../formats/write-glb.js")
    : import("../formats/write-obj.js"));
  const joined = await runExport(joinCells(ground, plan, options, sample), partOfRun(options, 0, 4));
  const mesh = await shape({ ground, water }, joined, plan, options);

  function* write(): Progress<Uint8Array<ArrayBuffer>> {
    const remark = `babylon-worldstream ${JSON.stringify(facts)}`;
    if ("writeObj" in writer) return yield* writer.writeObj(mesh, { remark, rightHanded, quads });
    const glb = new writer.GlbWriter({ rightHanded });
    yield* glb.addObject("ground", mesh);
    return glb.finish(facts);
  }
  const bytes = await runExport(write(), partOfRun(options, 3, 4));
  return { bytes, area, vertices: mesh.positions.length / 3, triangles: mesh.indices.length / 3 };
}
