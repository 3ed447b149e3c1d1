/** `babylon-worldstream`: the core, and all that touches Babylon. */
export * from "../src/core.js";
export { Anchor, type AnchorOptions } from "./anchors/anchor.js";
export type { MeshEvent } from "./babylon-sink.js";
export type { GroundPhysics } from "./colliders/ground-bodies.js";
export type { QualityLevel } from "./quality.js";
export { DeformSession, type DeformSessionOptions } from "./sessions/deform-session.js";
export {
  DigSession,
  type DigSessionOptions,
  type DigSettings,
  type DigTool,
} from "./sessions/dig-session.js";
export {
  ImpactSession,
  type Impact,
  type ImpactBodyOptions,
  type ImpactSessionOptions,
} from "./sessions/impact-session.js";
export type { ShadowOptions } from "./shadows.js";
export type { SourceTarget } from "./sources.js";
export { Structure, type StructureOptions } from "./structures/structure.js";
export { createGrassModel, type GrassModelOptions } from "./scatter/grass-model.js";
export { trianglesOf } from "./scatter/triangles-of.js";
export { ContactBlend } from "./meshes/contact-blend.js";
export { fromMesh } from "./meshes/from-mesh.js";
export { installLodChain, type InstalledLodChain } from "./meshes/install-lod-chain.js";
export { loadTiles, type LoadTilesOptions } from "./meshes/load-tiles.js";
export { toMaterial } from "./meshes/to-material.js";
export { toMesh, type ToMeshOptions } from "./meshes/to-mesh.js";
export { toVector3 } from "./to-vector3.js";
export type { WorldStreamOptions } from "./stream-options.js";
export { WorldStream } from "./world-stream.js";
export type { OwnMaterial } from "./surface/own-materials.js";
export { darkenInCaves } from "./surface/darken-in-caves.js";
export { PaintSession, type PaintSessionOptions } from "./sculpting/paint-session.js";
export { SelectionGizmo, type SelectionGizmoOptions } from "./sculpting/selection-gizmo.js";
export { StrokeSession } from "./sculpting/stroke-session.js";
