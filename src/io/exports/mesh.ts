/** An area's ground as glTF or OBJ. */
import * as v from "valibot";
import { inFileAxes } from "../formats/file-axes.js";
import type { Area } from "../../base/geometry.js";
import { flag, oneOf } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
import type { World } from "../../world/world.js";
import { checkExportOptions, runExport, snapshotOf, spacingEntry } from "./job.js";
import { joinChunks, planMesh, type ExtractMeshOptions } from "./triangles.js";

/** The options of `exportMesh`. */
export interface MeshExportOptions extends ExtractMeshOptions {
  /** "glb", the default, is binary glTF 2.0. "obj" has an sRGB colour after each position. */
  format?: "glb" | "obj";
  /** Set it for a scene with `useRightHandedSystem`: the file's x is then the world's x. Default false. */
  rightHanded?: boolean;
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

/** The very triangles that are drawn, joined, with normals and the materials' colours. By default the file's x is the world's −x. */
export async function exportMesh(world: World, options: MeshExportOptions): Promise<MeshExport> {
  const { ground, provenance } = snapshotOf(world);
  checkExportOptions(options, {
    format: v.optional(oneOf(["glb", "obj"])),
    spacing: spacingEntry(),
    rightHanded: v.optional(flag()),
  });
  const plan = planMesh(options, ground.cellSize);
  const [{ format = "glb" }, { area, spacing }] = [options, plan];
  const facts = { area, spacing, ...provenance };
  const writer = await (format === "glb"
    ? import("../formats/write-glb.js")
    : import("../formats/write-obj.js"));

  function* steps(): Progress<MeshExport> {
    const mesh = yield* asPart(joinChunks(ground, plan), 0, "GlbWriter" in writer ? 1 : 2);
    let bytes: Uint8Array<ArrayBuffer>;
    if ("GlbWriter" in writer) {
      const glb = new writer.GlbWriter(options.rightHanded);
      const groups = [{ name: "ground", start: 0, count: mesh.indices.length }];
      yield* glb.addObject("ground", { ...mesh, groups, materials: { ground: { roughness: 0.95 } } });
      bytes = glb.finish(facts);
    } else {
      const remark = `babylon-worldstream ${JSON.stringify(facts)}`;
      bytes = yield* asPart(writer.writeObj(inFileAxes(mesh, options.rightHanded ?? false), remark), 1, 2);
    }
    return { bytes, area, vertices: mesh.positions.length / 3, triangles: mesh.indices.length / 3 };
  }
  return runExport(steps(), options);
}
