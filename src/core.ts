/** `babylon-worldstream/core`: no Babylon, no DOM. */
export { WorldError, type WorldErrorCode } from "./math/errors.js";
export type { Area, Vec3 } from "./math/geometry.js";
export type { SampleGrid } from "./kernels/workspace.js";
export type { Heightmap } from "./raster/heightmap.js";
export { readHeightmap, type ReadHeightmapOptions } from "./formats/read-heightmap.js";
export type { Mask } from "./terrain/masks.js";
export type { MaterialDefinition } from "./terrain/materials.js";
export type { TerrainLayer } from "./terrain/operators/index.js";
export type { Chunk } from "./meshing/chunk.js";
export { createChunkTopology, type ChunkTopology } from "./meshing/chunk-layout.js";
export type { Collider } from "./meshing/collider.js";
export type { ResolvedDefinition, WorldDefinition } from "./world/definition.js";
export type { WorldOptions } from "./world/load-maps.js";
export { presets, type PresetOptions } from "./world/presets/index.js";
export { World, type GroundHit } from "./world/world.js";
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
