/** `babylon-worldstream/core`: no Babylon, no DOM. */
export { WorldError, type WorldErrorCode } from "./math/errors.js";
export type { Area, Box, Vec3 } from "./math/geometry.js";
export type { Vec2 } from "./math/polygon.js";
export type { Rotation } from "./math/solids.js";
export type { SampleGrid } from "./kernels/workspace.js";
export type { Heightmap } from "./raster/heightmap.js";
export { readHeightmap, type ReadHeightmapOptions } from "./formats/read-heightmap.js";
export type { UndergroundRule } from "./terrain/geology.js";
export type { Mask } from "./terrain/masks.js";
export type { MaterialDefinition } from "./terrain/materials.js";
export type { TerrainLayer } from "./terrain/operators/index.js";
export type { Volume } from "./terrain/volumes.js";
export { normalizeEdit, type Brush, type BrushShape, type Edit } from "./ground/edit.js";
export type { Chunk } from "./meshing/chunk.js";
export { createChunkTopology, type ChunkTopology } from "./meshing/chunk-layout.js";
export type { Collider, MeshCollider } from "./meshing/collider.js";
export type { ChunkVolume } from "./meshing/mesh-writer.js";
export type { ResolvedDefinition, WorldDefinition } from "./world/definition.js";
export type { WorldOptions } from "./world/load-maps.js";
export { presets, type PresetOptions } from "./world/presets/index.js";
export type { EditResult, WorldChange } from "./world/changes.js";
export type { EditOptions } from "./world/editor.js";
export type { GroundHit } from "./world/raycast.js";
export { Autosave, type AutosaveOptions } from "./world/saves/autosave.js";
export { readSaveInfo, type LoadOptions, type SaveInfo } from "./world/saves/save.js";
export { browserStore, fileStore, type SaveStore } from "./world/saves/stores.js";
export type { Stroke } from "./world/stroke.js";
export { World } from "./world/world.js";
export type { SourceView } from "./streaming/demand.js";
export { MemorySink } from "./streaming/memory-sink.js";
export type { Piece, SceneSink, SinkTransaction } from "./streaming/scene-sink.js";
export type { SourceOptions, SourceReading, WorldSource } from "./streaming/source.js";
export {
  Streamer,
  type StreamerOptions,
  type StreamSettings,
  type StreamStats,
} from "./streaming/streamer.js";
