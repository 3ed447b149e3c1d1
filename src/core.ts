/** `babylon-worldstream/core`: no Babylon, no DOM. */
export { WorldError, type WorldErrorCode } from "./base/errors.js";
export type { Area, Box, Vec3 } from "./base/geometry.js";
export type { MeshGeometry, MeshGroup, MeshMaterial } from "./base/mesh-geometry.js";
export type { Vec2 } from "./base/polygon.js";
export type { Rotation } from "./base/solids.js";
export type { SplineDefinition, SplinePoint } from "./base/splines/pieces.js";
export { Spline, type SplineFrame } from "./base/splines/spline.js";
export { SplinePath } from "./base/splines/path.js";
export type { SplinePathDefinition, SplinePathPoint } from "./base/splines/path-definition.js";
export { splinePreset, type SplinePreset } from "./base/splines/preset.js";
export type { SplinePathFrame } from "./base/splines/strand.js";
export { travelAlong } from "./base/splines/travel.js";
export type { SampleGrid } from "./kernels/workspace.js";
export type { Drainage, Lake } from "./raster/drainage.js";
export type { Distribution, TerrainStatistics } from "./raster/statistics.js";
export type { Heightmap } from "./raster/heightmap.js";
export type { HeightEncoding, ImageChannel } from "./io/formats/encodings.js";
export type { SampleType } from "./io/formats/raw.js";
export { loadHeightmap, type LoadHeightmapOptions } from "./io/formats/load-heightmap.js";
export { readHeightmap, type ReadHeightmapOptions } from "./io/formats/read-heightmap.js";
export type { UndergroundRule } from "./features/underground/rules.js";
export type { CaveChamber, CavePassage, CaveSystem } from "./features/caves/layout.js";
export { BIOMES, type Biome, type ClimateDefinition } from "./terrain/climate.js";
export {
  defineOperator,
  type CustomOperator,
  type HeightRule,
  type MaskRule,
  type OperatorPoint,
  type ParamsSchema,
  type PointRule,
} from "./terrain/custom/operator.js";
export type { NoiseOptions, OperatorTools } from "./features/operators/tools.js";
export type { SmokeDefinition } from "./features/smoke/schema.js";
export type { WaterDefinition } from "./terrain/water/waters.js";
export type { RasterEffect } from "./features/bakes/effect-schema.js";
export type { LayerMask, Mask, RasterMask } from "./terrain/mask-schema.js";
export type { MaterialDefinition } from "./terrain/materials.js";
export type { TerrainLayer } from "./terrain/layers.js";
export type { RoadDefinition, RoadPoint, SiteDefinition } from "./features/roads/schema.js";
export type { TerrainStage } from "./terrain/stages.js";
export type { VolumeDefinition } from "./features/caves/volumes.js";
export {
  normalizeEdit,
  type Brush,
  type BrushShape,
  type Edit,
  type HeightBrush,
  type StructureEdit,
  type VolumeBrush,
} from "./ground/edit.js";
export type { SmokeEdit, WaterEdit } from "./ground/water-edits.js";
export type { ScatterEdit } from "./ground/scatter-edits.js";
export type { AssetDefinition, ScatterAsset } from "./features/scatter/assets.js";
export type { ScatterItem } from "./features/scatter/items.js";
export type { BiomeDefinition } from "./features/biomes/schema.js";
export type { Triangles } from "./features/placement/triangles.js";
export type { PointNode, ScatterLayer, Subgraph } from "./features/scatter/layers.js";
export type { AttributeValue } from "./features/scatter/node.js";
export type { Chunk } from "./features/surface/chunk.js";
export {
  createChunkTopology,
  type ChunkAddress,
  type ChunkTopology,
} from "./features/surface/chunk-layout.js";
export type { ChunkWater } from "./features/surface/chunk-water.js";
export type { HeightfieldCollider, MeshCollider } from "./features/colliders/collider.js";
export type { ChunkVolume } from "./features/surface/volume-mesh.js";
export type { PlantCollider } from "./features/scatter/plant-colliders.js";
export type { WorkerLike } from "./jobs/worker-link.js";
export {
  readArchive,
  type Archive,
  type ArchivePart,
  type ReadArchiveOptions,
} from "./io/archives/archive.js";
export { loadArchive } from "./io/archives/load-archive.js";
export { writeArchive, type WriteArchiveOptions } from "./io/archives/write-archive.js";
export type { DrapePath } from "./world/draping/course.js";
export { extendToGround, type ExtendToGroundOptions } from "./world/draping/footing.js";
export { drapeLine, type DrapeOptions } from "./world/draping/line.js";
export { drapeRibbon, type DrapeRibbonOptions } from "./world/draping/ribbon.js";
export type { ResolvedDefinition, WorldDefinition } from "./world/definition.js";
export {
  exportHeights,
  type HeightExport,
  type HeightExportOptions,
  type HeightSidecar,
} from "./io/exports/heights.js";
export type { ExportOptions, GridExportOptions, RowDirection } from "./io/exports/job.js";
export { drawMap, type MapImage, type MapOptions } from "./io/exports/map.js";
export { extractMesh, type ExtractMeshOptions } from "./io/exports/triangles.js";
export { exportMesh, type MeshExport, type MeshExportOptions } from "./io/exports/mesh.js";
export type { GroundLookOptions } from "./io/exports/baking/ground-shader.js";
export type { ImageExportOptions } from "./io/exports/image-options.js";
export type { ExportMask } from "./io/exports/mask-sampler.js";
export { exportMasks, type MaskExport, type MaskExportOptions, type MaskTile } from "./io/exports/masks.js";
export { exportScene, type SceneExport, type SceneExportOptions } from "./io/exports/scene/scene.js";
export { exportTextures, type TextureExport, type TextureExportOptions } from "./io/exports/textures.js";
export type { TileEntry, TileManifest } from "./io/exports/tile-manifest.js";
export { exportTiles, type TileExport, type TileExportOptions } from "./io/exports/tiles.js";
export { previewMap, type Preview, type PreviewOptions } from "./io/exports/preview.js";
export { exportSplatMaps, type SplatExport, type SplatSidecar } from "./io/exports/splat.js";
export { findRoute, type RouteOptions } from "./features/roads/find-route.js";
export { parseDefinition } from "./io/parse-definition.js";
export {
  applyEffects,
  createMask,
  findDrainage,
  measureTerrain,
  type DrainageOptions,
  type EffectOptions,
  type MeasureOptions,
} from "./features/bakes/heightmap-tools.js";
export type { RedefineOptions, WorldOptions } from "./world/world-options.js";
export { definitionFor, type HeightmapDefinitionOptions } from "./world/presets/from-heightmap.js";
export { presets, type PresetName, type PresetOptions } from "./world/presets/index.js";
export type { LoosePiece } from "./features/collapse/loose-piece.js";
export type { CollapseDefinition } from "./features/collapse/schema.js";
export type { EditResult, WorldChange } from "./world/changes.js";
export type { Checkpoint, EditOptions } from "./world/editor.js";
export type { WorldHit } from "./world/pick.js";
export type { GroundHit } from "./world/raycast.js";
export type { Road } from "./features/roads/describe-roads.js";
export type { Site } from "./features/roads/lay-works.js";
export type { PrefabDefinition } from "./features/clusters/prefabs.js";
export type { Place, PlaceMarker } from "./features/places/queries.js";
export type { PlaceRule } from "./features/places/schema.js";
export { Autosave, type AutosaveOptions } from "./world/saves/autosave.js";
export { readSaveInfo, type SaveInfo } from "./io/save-info.js";
export type { LoadSaveOptions } from "./world/saves/load-options.js";
export { browserStore } from "./world/saves/stores/browser-store.js";
export { fileStore } from "./world/saves/stores/file-store.js";
export type { SaveStore } from "./world/saves/stores/store.js";
export type { SaveOptions } from "./world/saves/save-options.js";
export type { Json } from "./base/plain-json.js";
export { PointGraph, type PointGraphDefinition } from "./features/scatter/point-graph.js";
export type { NodeReport, PointSet } from "./features/scatter/queries.js";
export type { Stroke } from "./world/stroke.js";
export type { LocalClimate } from "./world/surface-maps.js";
export { World } from "./world/world.js";
export { squaresAround, type SquareTile } from "./streaming/square-tiles.js";
export type { LayerHandle, Steps, StreamLayer, StreamTile } from "./streaming/stream-layer.js";
export type {
  FoliageCell,
  FoliageModel,
  FoliageRanges,
  Thinning,
} from "./features/scatter/foliage/foliage-cell.js";
export { MemorySink } from "./streaming/memory-sink.js";
export type { Piece, SceneSink, SinkTransaction } from "./streaming/scene-sink.js";
export type {
  FrustumPlane,
  SourceOptions,
  SourceReader,
  SourceReading,
  SourceView,
  WorldSource,
} from "./streaming/source.js";
export type { StreamSettings, StreamStats } from "./streaming/settings.js";
export { Streamer } from "./streamer.js";
export type { StreamerOptions } from "./streamer-options.js";
export {
  extrudeProfile,
  extrudeRibbon,
  extrudeTube,
  type ExtrudeOptions,
  type ProfileOptions,
  type RibbonOptions,
  type TubeOptions,
} from "./generators/extrusions/extrude.js";
export type { ProfilePoint } from "./generators/extrusions/profile.js";
export type { AssetKind, PlantRecipe, PlantShape } from "./generators/plants/shape.js";
export type { StructureDefinition, StructureType } from "./generators/structures/definition.js";
export type { WorldStructure } from "./features/structures/placed-structure.js";
export type { GroundTexture } from "./generators/textures/names.js";
export { Deformer, type DeformerOptions } from "./generators/deform/deformer.js";
export type { Deformation } from "./generators/deform/workbench.js";
export type { Dents } from "./generators/deform/dents.js";
export type { MeshArrays, MeshArraysInput } from "./generators/deform/mesh-arrays.js";
export { subdivideMesh, type SubdividedMesh, type SubdivideOptions } from "./generators/deform/subdivide.js";
export type { DeformBrush, DeformImpact } from "./generators/deform/tools.js";
export { weldMesh, type WeldOptions } from "./generators/deform/weld.js";
