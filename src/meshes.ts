/** `babylon-worldstream/meshes`: makes and changes meshes, without Babylon. */
export { WorldError } from "./base/errors.js";
export type { MeshGeometry, MeshGroup, MeshMaterial } from "./base/mesh-geometry.js";
export { extractGroup } from "./generators/meshes/extract-group.js";
export type { MatrixInput } from "./generators/meshes/matrix.js";
export { MeshBuilder } from "./generators/meshes/mesh-builder.js";
export type { MeshInput } from "./generators/meshes/read-mesh.js";
export { toGlb, type GlbOptions } from "./io/exports/to-glb.js";
export { generateMesh } from "./jobs/generators/generate-mesh.js";
export type { GenerateOptions } from "./jobs/generators/generator-thread.js";
export { kitPiece } from "./generators/kit/kit-piece.js";
export type { KitPieceOptions } from "./generators/kit/options.js";
export { KIT_PIECES } from "./generators/kit/pieces.js";
export { structureMesh, type StructureMeshOptions } from "./generators/structures/structure-mesh.js";
export type { BlendOptions } from "./generators/merging/blend-contacts.js";
export type { MergeSource } from "./generators/merging/concatenate.js";
export { mergeMeshes, type MergeOptions } from "./generators/merging/merge-meshes.js";
export {
  lodDistances,
  type LodChain,
  type LodChainOptions,
  type LodFade,
  type LodLevelSettings,
} from "./generators/simplifying/lod-chain.js";
export type { SimplifyOptions } from "./generators/simplifying/options.js";
export { simplifyMesh } from "./generators/simplifying/simplify-mesh.js";
export { sliceMesh, type MeshSlice, type SliceOptions } from "./generators/simplifying/slice-mesh.js";
export { createLodChain } from "./jobs/generators/create-lod-chain.js";
export {
  MeshPainter,
  type MeshPainterOptions,
  type MeshPoint,
  type PaintBrush,
  type PaintDab,
} from "./generators/paint/mesh-painter.js";
export { unwrapMesh, type UnwrapOptions } from "./generators/paint/unwrap.js";
export type { Grab } from "./generators/sculpt/grab.js";
export { Jelly, type JellyImpulse, type JellyOptions } from "./generators/sculpt/jelly.js";
export { SlidingContact, type Slide } from "./generators/sculpt/sliding-contact.js";
export type { Deformable } from "./generators/sculpt/target.js";
export {
  VertexSelection,
  type SelectionShape,
  type SelectOptions,
} from "./generators/sculpt/vertex-selection.js";
export { DrawnStroke, type DrawnStrokeOptions } from "./generators/strokes/drawn-stroke.js";
export type { SplineMeshOptions } from "./generators/extrusions/spline-mesh.generator.js";
export { booleanMesh } from "./generators/booleans/boolean-mesh.js";
export type { BooleanOperation, BooleanOptions } from "./generators/booleans/operations.js";
export type {
  MeshGraphDefinition,
  MeshGraphNode,
  WiredModifier,
} from "./generators/modifiers/graph-nodes.js";
export type { ModifierMask } from "./generators/modifiers/keys.js";
export { MeshGraph, type MeshGraphStats } from "./generators/modifiers/mesh-graph.js";
export type { Modifier } from "./generators/modifiers/modifiers.js";
export { modifyMesh, type ModifyOptions } from "./generators/modifiers/modify-mesh.js";
export type { ModifierStats } from "./generators/modifiers/pass.js";
export { deriveLSystem, growLSystem, traceLSystem } from "./generators/l-systems/l-system.generator.js";
export type { LSystemOptions } from "./generators/l-systems/schema.js";
export type { TreeOptions } from "./generators/trees/schema.js";
export { growTree } from "./generators/trees/tree.generator.js";
