import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import { invalidArgument } from "../../src/base/arguments.js";
import { describe, WorldError } from "../../src/base/errors.js";
import { groupsOf, type MeshGeometry } from "../../src/base/mesh-geometry.js";
import { quoted } from "../../src/base/spelling.js";
import { gather } from "../../src/generators/deform/mesh-arrays.js";
import { readChainOptions, type LodChainOptions } from "../../src/generators/simplifying/lod-chain.js";
import type { Reduction } from "../../src/generators/simplifying/rebuild.js";
import { diagonalOf } from "../../src/generators/simplifying/triangles.js";
import { makeLevelsInWorker } from "../../src/jobs/generators/simplifier-thread.js";
import { readModel } from "./from-mesh.js";
import { isWoundBackward, localGeometryOf, materialOf, sourceOf } from "./local-geometry.js";
import { attachLevels, isPlain } from "./lod-levels.js";
import { divide } from "./paint.js";

/** The levels of detail that `installLodChain` has put on a model. */
export interface InstalledLodChain {
  /** The triangles of the whole model at each level. A mesh with instances counts once. */
  readonly triangles: readonly number[];
  /** Disposes the levels, and brings back any that the model had before. */
  revert(): void;
}

/** A mesh with all of the master's kinds of vertex data. Each group's name is the index of one of the master's submeshes. */
function createLevel(master: Mesh, { mesh: geometry, sources }: Reduction, name: string): Mesh {
  const mesh = new Mesh(name, master.getScene());
  mesh.setVerticesData(VertexBuffer.PositionKind, geometry.positions);
  for (const kind of master.getVerticesDataKinds()) {
    if (kind === VertexBuffer.PositionKind || master.getVertexBuffer(kind)?.getIsInstanced()) continue;
    const values = new Float32Array(master.getVerticesData(kind) ?? []);
    const size = values.length / master.getTotalVertices();
    const data = kind === VertexBuffer.NormalKind ? geometry.normals : gather(values, size, sources);
    mesh.setVerticesData(kind, data, false, size);
  }
  const indices = geometry.indices.slice();
  for (const group of groupsOf(geometry)) {
    if (group.count === 0 || !isWoundBackward(master.subMeshes[Number(group.name)])) continue;
    for (let at = group.start; at < group.start + group.count; at += 3)
      indices.subarray(at + 1, at + 3).reverse();
  }
  mesh.setIndices(indices);
  divide(mesh, geometry, (group) => master.subMeshes[Number(group)].materialIndex);
  return mesh;
}

const largestScaleOf = ({ absoluteScaling: { x, y, z } }: AbstractMesh): number =>
  Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) || 1;

/** The diameter of the whole model in one part's own space, so that all parts change their level at about the same distance. */
function diametersOf(meshes: readonly AbstractMesh[], geometries: readonly MeshGeometry[]): number[] {
  if (meshes.length === 1) return [diagonalOf(geometries[0].positions)];
  const [least, most] = [new Vector3().setAll(Infinity), new Vector3().setAll(-Infinity)];
  for (const mesh of meshes) {
    mesh.computeWorldMatrix(true);
    least.minimizeInPlace(mesh.getBoundingInfo().boundingBox.minimumWorld);
    most.maximizeInPlace(mesh.getBoundingInfo().boundingBox.maximumWorld);
  }
  return meshes.map((mesh) => Vector3.Distance(least, most) / largestScaleOf(mesh));
}

/**
 * Gives a mesh and its children, or a container, levels of detail that a worker makes. The model's own vertices are not changed.
 * `cards` names materials here. For a model of several meshes `lockBorders` is true by default, so that its parts still meet.
 */
export async function installLodChain(
  model: TransformNode | AssetContainer,
  options: LodChainOptions = {},
): Promise<InstalledLodChain> {
  const parts = [
    ...new Map(
      readModel(model)
        .map((mesh) => [sourceOf(mesh), mesh])
        .reverse() as [Mesh, AbstractMesh][],
    ),
  ]
    .map(([master, placed]) => ({
      master,
      placed,
      geometry: localGeometryOf(master, (_, index) => String(index)),
    }))
    .filter(({ geometry }) => geometry.indices.length > 0);
  const plan = readChainOptions(options);
  const { levels, fading, settings } = plan;
  const crowded = parts.find(({ master }) => master.hasThinInstances)?.master;
  if (crowded) {
    const reason = "has thin instances, which Babylon draws all at one level of detail";
    throw new WorldError("invalid-argument", `The mesh ${describe(crowded.name)} ${reason}.`);
  }
  const names = parts.flatMap(({ master }) =>
    master.subMeshes.flatMap((part) => materialOf(part)?.name ?? []),
  );
  const unknown = settings.cards?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw invalidArgument("Each of cards", `one of the materials ${quoted(names)}`, unknown);
  const diameters = diametersOf(
    parts.map(({ placed }) => placed),
    parts.map(({ geometry }) => geometry),
  );

  const keepsFirst = plan.goalsFor(1)[0].ratio === 1 && isPlain(levels[0]);
  const made = await Promise.all(
    parts.map(({ master, placed, geometry }, index) => {
      const cards = groupsOf(geometry)
        .map(({ name }) => name)
        .filter((name) => {
          const material = materialOf(master.subMeshes[Number(name)]);
          return (
            material &&
            (settings.cards?.includes(material.name) ??
              (!settings.lockBorders && material.needAlphaTesting()))
          );
        });
      placed.computeWorldMatrix(true);
      const scale = largestScaleOf(placed);
      const own = {
        ...settings,
        cards,
        lockBorders: options.lockBorders ?? parts.length > 1,
        linkDistance: settings.linkDistance / scale,
        ...(settings.maxError !== undefined && { maxError: settings.maxError / scale }),
      };
      const wanted = plan.goalsFor(diameters[index]).slice(Number(keepsFirst));
      return makeLevelsInWorker({ mesh: geometry, settings: own, levels: wanted });
    }),
  );
  const changed = parts.find(
    ({ master, geometry }) => 3 * master.getTotalVertices() !== geometry.positions.length,
  );
  if (changed) {
    const reason = "was disposed or given other vertices while its levels of detail were made";
    throw new WorldError("invalid-argument", `The mesh ${describe(changed.master.name)} ${reason}.`);
  }

  const triangles = levels.map(() => 0);
  const reverts = parts.map(({ master, geometry }, index) => {
    const drawn = levels.map((level, at) => {
      const reduction = at === 0 && keepsFirst ? undefined : made[index][at - Number(keepsFirst)];
      triangles[at] += (reduction?.mesh ?? geometry).indices.length / 3;
      return {
        ...level,
        mesh: reduction ? createLevel(master, reduction, `${master.name} level ${at}`) : master,
      };
    });
    return attachLevels(master, drawn, fading, diameters[index]);
  });
  return { triangles, revert: () => reverts.forEach((revert) => revert()) };
}
