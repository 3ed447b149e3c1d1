import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkNumber, checkOptions, invalidArgument } from "../../src/base/arguments.js";
import { messageOf, WorldError } from "../../src/base/errors.js";
import { loadModule } from "../../src/base/load-module.js";
import { readManifest, type TileEntry } from "../../src/io/exports/tile-manifest.js";
import { download, nameOfAddress } from "../../src/io/formats/download.js";
import { invalidFile } from "../../src/io/formats/file.js";
import { fromMesh } from "./from-mesh.js";
import { checkScene } from "./to-material.js";
import { toMesh } from "./to-mesh.js";

/** The options of `loadTiles`. */
export interface LoadTilesOptions {
  /** Gives the set's colliders Havok bodies. Default: true if the scene has physics. */
  physics?: boolean;
  /** The upright field of view in radians, by which screen heights become distances. Default: the active camera's, or 0.8. */
  fov?: number;
}

type Load = (file: string, skipMaterials: boolean) => Promise<AssetContainer>;

function meshOf({ meshes }: AssetContainer, file: string): Mesh {
  const mesh = meshes.find((one) => one.getTotalVertices() > 0);
  if (mesh) return mesh as Mesh;
  throw invalidFile(file, "has no triangles.");
}

/** Its levels share the first one's material. */
function placeTile(
  { levels }: TileEntry,
  containers: readonly AssetContainer[],
  root: TransformNode,
  fov: number,
): void {
  const meshes = containers.map((container, level) => meshOf(container, levels[level].file));
  for (const container of containers) {
    container.addAllToScene();
    container.meshes[0].parent = root;
  }
  const [finest] = meshes;
  const { radius } = finest.getBoundingInfo().boundingSphere;
  levels.forEach(({ screenHeight }, level) => {
    meshes[level].material = finest.material;
    meshes[level].receiveShadows = true;
    meshes[level].isPickable = level === 0;
    if (screenHeight > 0)
      finest.addLODLevel(radius / (screenHeight * Math.tan(fov / 2)), meshes[level + 1] ?? null);
  });
}

/**
 * Loads a set from `exportTiles`, by the address of its manifest. The tiles stand where their ground was, and switch their levels by
 * distance. Disposing the node that it returns frees all of them. It needs Babylon's glTF loader: import `@babylonjs/loaders/glTF`.
 */
export async function loadTiles(
  url: string | URL,
  scene: Scene,
  options: LoadTilesOptions = {},
): Promise<TransformNode> {
  checkScene(scene);
  const hasPhysics = Boolean((scene as Partial<Scene>).getPhysicsEngine?.());
  const { physics = hasPhysics, fov = scene.activeCamera?.fov ?? 0.8 } = checkOptions(options, {
    physics: true,
    fov: true,
  });
  checkNumber("options.fov", fov, 0.001, 3.14);
  if (physics !== false && physics !== hasPhysics)
    throw invalidArgument("options.physics", "false, or true in a scene with physics", physics);
  const name = nameOfAddress(url, "The manifest");
  const manifest = readManifest(await download(url, name, {}), name);
  if (manifest.rightHanded !== scene.useRightHandedSystem) {
    const advice = `Export it with rightHanded: ${scene.useRightHandedSystem}.`;
    throw new WorldError("invalid-argument", `${name} would be mirrored in this scene. ${advice}`);
  }

  const { LoadAssetContainerAsync } = await loadModule(
    "loading tiles",
    () => import("@babylonjs/core/Loading/sceneLoader.js"),
  );
  const rootUrl = String(url).replace(/[?#].*|[^/?#]*(?=[?#]|$)/g, "");
  const root = new TransformNode(name, scene);
  const containers: AssetContainer[] = [];
  root.metadata = manifest;
  root.onDisposeObservable.addOnce(() => containers.forEach((container) => container.dispose()));
  const load: Load = async (file, skipMaterials) => {
    const bytes = await download(rootUrl + file, file, {});
    const settings = {
      rootUrl,
      name: file,
      pluginExtension: ".glb",
      pluginOptions: { gltf: { skipMaterials } },
    };
    const container = await LoadAssetContainerAsync(bytes, scene, settings).catch((error: unknown) => {
      throw invalidFile(file, `cannot be loaded (${messageOf(error)}).`);
    });
    containers.push(container);
    return container;
  };
  // Without this, Babylon cannot fetch a texture, and nothing is drawn anyway.
  const isServer = typeof XMLHttpRequest === "undefined";
  const loadTile = async (tile: TileEntry): Promise<() => void> => {
    const levels: AssetContainer[] = [];
    for (const { file } of tile.levels) levels.push(await load(file, isServer || levels.length > 0));
    const solid = physics && tile.collider && (await load(tile.collider.file, true));
    return () => {
      placeTile(tile, levels, root, fov);
      if (!solid) return;
      const collider = toMesh(fromMesh(meshOf(solid, tile.name)), scene, {
        name: `${tile.name}-collider`,
        collider: "mesh",
      });
      Object.assign(collider, { parent: root, isVisible: false });
      solid.dispose();
    };
  };
  try {
    // All loads end before a failure is thrown, so that none arrives after the rest was freed.
    const loads = manifest.tiles.map(loadTile);
    await Promise.allSettled(loads);
    for (const place of await Promise.all(loads)) place();
    return root;
  } catch (error) {
    root.dispose();
    throw error;
  }
}
