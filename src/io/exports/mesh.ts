/** An area's ground as glTF or OBJ. */
import * as v from "valibot";
import type { ColoredMesh } from "../formats/mesh.js";
import type { Area } from "../../base/geometry.js";
import { flag, oneOf } from "../../base/schema.js";
import { asPart, type Progress } from "../../base/steps.js";
import type { World } from "../../world/world.js";
import { checkExportOptions, runExport, snapshotOf, spacingEntry } from "./job.js";
import { joinChunks, mirrored, planMesh, type ExtractMeshOptions } from "./triangles.js";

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

function rightHanded(mesh: ColoredMesh): ColoredMesh {
  const { indices } = mesh;
  for (let at = 0; at < indices.length; at += 3) {
    const first = indices[at];
    indices[at] = indices[at + 1];
    indices[at + 1] = first;
  }
  return mirrored(mesh);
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
    let mesh = yield* asPart(joinChunks(ground, plan), 0, "writeGlb" in writer ? 1 : 2);
    if (options.rightHanded) mesh = rightHanded(mesh);
    const bytes =
      "writeGlb" in writer
        ? writer.writeGlb(mesh, facts)
        : yield* asPart(writer.writeObj(mesh, `babylon-worldstream ${JSON.stringify(facts)}`), 1, 2);
    return { bytes, area, vertices: mesh.positions.length / 3, triangles: mesh.indices.length / 3 };
  }
  return runExport(steps(), options);
}
