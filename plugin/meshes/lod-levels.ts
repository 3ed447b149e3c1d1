/** Puts levels of detail on a mesh. They are Babylon's own levels, but are chosen by the mesh's height on the screen. */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { BoundingSphere } from "@babylonjs/core/Culling/boundingSphere.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import {
  distanceFor,
  type LodFade,
  type LodLevelSettings,
} from "../../src/generators/simplifying/lod-chain.js";
import { addDither, ditherRanges, type DitherRange } from "./dither-plugin.js";
import { limitPasses } from "./lod-passes.js";
import { LodSelector, screenHeightOf, type Choice } from "./lod-selector.js";

/** `mesh` is the master itself, or a new mesh that now belongs to the chain. */
export type DrawnLevel = Required<LodLevelSettings> & { readonly mesh: Mesh };

const reverts = /* @__PURE__ */ new WeakMap<Mesh, () => void>();

/** What a level takes over from its master whenever it is drawn. */
const INHERITED = [
  "material",
  "sideOrientation",
  "visibility",
  "hasVertexAlpha",
  "useVertexColors",
  "renderingGroupId",
  "alphaIndex",
  "layerMask",
  "applyFog",
  "numBoneInfluencers",
] as const;

/** Whether the master can stand for the level, without being changed. */
export function isPlain(level: Required<LodLevelSettings>): boolean {
  return (
    level.castsShadows &&
    level.receivesShadows &&
    level.isSkinned &&
    level.hasMotionVectors &&
    level.isInProbes
  );
}

function inherit(mesh: Mesh, master: Mesh, level: DrawnLevel): void {
  if (mesh === master) return;
  for (const key of INHERITED) if (mesh[key] !== master[key]) Object.assign(mesh, { [key]: master[key] });
  mesh.receiveShadows = master.receiveShadows && level.receivesShadows;
  const skeleton = level.isSkinned ? master.skeleton : null;
  if (mesh.skeleton !== skeleton) mesh.skeleton = skeleton;
  if (skeleton?.needInitialSkinMatrix) mesh.updatePoseMatrix(master.getPoseMatrix());
}

/** Babylon draws one level of a mesh at a time. So a fade's second level is a mesh of its own, which shares that level's geometry. */
function createTwin(master: Mesh, level: DrawnLevel, choiceFor: (camera: Camera) => number): Mesh {
  const twin = new Mesh(`${level.mesh.name} fading`, master.getScene());
  level.mesh.geometry?.applyToMesh(twin);
  twin.releaseSubMeshes();
  for (const part of level.mesh.subMeshes ?? [])
    new SubMesh(
      part.materialIndex,
      part.verticesStart,
      part.verticesCount,
      part.indexStart,
      part.indexCount,
      twin,
    );
  const range = { from: 0, to: 1 };
  ditherRanges.set(twin, range);
  twin.getLOD = (camera) => {
    const from = master.isVisible && master.isEnabled() ? choiceFor(camera) : 1;
    if (from >= 1) return null;
    range.from = from;
    inherit(twin, master, level);
    twin.freezeWorldMatrix(master.getWorldMatrix());
    return twin;
  };
  return twin;
}

/** An instance asks its source for a level, and names itself only by its bounding sphere. */
function instanceFinder(master: Mesh): (sphere: BoundingSphere) => AbstractMesh {
  const owners = new WeakMap<BoundingSphere, AbstractMesh>();
  return (sphere) => {
    if (!owners.has(sphere))
      for (const one of master.instances) owners.set(one.getBoundingInfo().boundingSphere, one);
    return owners.get(sphere) ?? master;
  };
}

/** Returns the function that takes the levels off again, and brings back those that the mesh had. `diameter` is in the mesh's own space. */
export function attachLevels(
  master: Mesh,
  levels: readonly DrawnLevel[],
  fading: Required<LodFade>,
  diameter: number,
): () => void {
  reverts.get(master)?.();
  const [earlier, usedCoverage] = [[...master.getLODLevels()], master.useLODScreenCoverage];
  for (const { mesh } of earlier) master.removeLODLevel(mesh);
  // Without a master, Babylon would draw them as meshes of their own.
  const hidden = earlier.flatMap(({ mesh }) => (mesh?.isEnabled(false) ? [mesh] : []));
  for (const mesh of hidden) mesh.setEnabled(false);
  master.useLODScreenCoverage = false;

  const heights = levels.map(({ screenHeight }) => screenHeight);
  const starts = [0, ...heights.map((height) => distanceFor(height, diameter || 1))];
  const selector = new LodSelector(heights, fading);
  const scene = master.getScene();
  let canFade = false;
  /** A master that is in no scene, but in a container, is never asked for its level. */
  let lastAsked = -Infinity;
  /** Instances share their source's draw, and so cannot fade one by one. */
  const fadeOf = (camera: Camera): Choice | undefined => {
    if (!canFade || master.hasInstances) return undefined;
    master.computeWorldMatrix();
    return selector.choose(camera, screenHeightOf(diameter, master, camera));
  };

  const range: DitherRange = { from: 0, to: 1 };
  const owned = levels.flatMap((level, at) => {
    const shareFor = (camera: Camera): number => {
      const choice = scene.getFrameId() - lastAsked <= 1 ? fadeOf(camera) : undefined;
      return choice?.other === at ? choice.share : 1;
    };
    const twins = fading.fade === "none" ? [] : [createTwin(master, level, shareFor)];
    if (twins.length > 0) ditherRanges.set(level.mesh, range);
    if (level.mesh !== master) master.addLODLevel(starts[at], level.mesh);
    return [...twins, level.mesh]
      .filter((mesh) => mesh !== master)
      .map((mesh) => {
        inherit(mesh, master, level);
        limitPasses(mesh, level);
        return Object.assign(mesh, { isPickable: false, doNotSerialize: true });
      });
  });
  if (Number.isFinite(starts[levels.length])) master.addLODLevel(starts[levels.length], null);
  if (fading.fade !== "none") master.resetDrawCache();
  const repaint = (): void => {
    for (const mesh of owned) mesh.material = master.material;
    canFade = fading.fade !== "none" && addDither(master.material ?? scene.defaultMaterial);
  };
  const onRepaint = master.onMaterialChangedObservable.add(repaint);
  repaint();

  // Babylon takes an orthographic camera's `minZ` as the distance. Through that, it is told which level to prepare and return.
  const standIn = { mode: Camera.ORTHOGRAPHIC_CAMERA, minZ: 0 };
  const instanceOf = instanceFinder(master);
  master.getLOD = (camera, sphere) => {
    lastAsked = scene.getFrameId();
    const choice = fadeOf(camera);
    const level =
      choice?.level ??
      selector.levelAt(screenHeightOf(diameter, sphere ? instanceOf(sphere) : master, camera));
    range.to = choice?.share ?? 1;
    if (level < levels.length) inherit(levels[level].mesh, master, levels[level]);
    standIn.minZ = starts[level] * (1 + 1e-12) + Number.MIN_VALUE;
    return Mesh.prototype.getLOD.call(master, standIn as Camera, sphere);
  };

  const revert = (): void => {
    if (reverts.get(master) !== revert) return;
    reverts.delete(master);
    onDispose.remove(true);
    onRepaint.remove(true);
    delete (master as Partial<Mesh>).getLOD;
    for (const { mesh } of [...master.getLODLevels()])
      if (!mesh || owned.includes(mesh)) master.removeLODLevel(mesh);
    for (const mesh of owned) mesh.dispose();
    if (ditherRanges.delete(master)) master.resetDrawCache();
    if (master.isDisposed()) return;
    master.useLODScreenCoverage = usedCoverage;
    for (const mesh of hidden) mesh.setEnabled(true);
    for (const level of earlier) master.addLODLevel(level.distanceOrScreenCoverage, level.mesh);
  };
  const onDispose = master.onDisposeObservable.add(revert);
  reverts.set(master, revert);
  return revert;
}
