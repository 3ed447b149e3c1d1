import * as v from "valibot";
import type { Area } from "../../base/geometry.js";
import { flag, listOf, name, numberIn, parse } from "../../base/schema.js";
import { invalidFile } from "../formats/file.js";
import type { Provenance } from "./job.js";

export const TILE_SET_FORMAT = "worldstream-tiles";

/** One tile of a `TileManifest`. Its files lie beside the manifest. */
export interface TileEntry {
  /** `<name>-<column>-<row>`. The names of its files start with it. */
  readonly name: string;
  /** Counts tiles toward +x. */
  readonly column: number;
  /** Counts tiles toward +z. */
  readonly row: number;
  /** What it covers. */
  readonly area: Area;
  /** The finest first. Each is drawn while the tile fills at least `screenHeight` of the screen's height. */
  readonly levels: readonly {
    readonly file: string;
    readonly triangles: number;
    readonly screenHeight: number;
  }[];
  /** The images that its levels share. */
  readonly textures: readonly string[];
  /** Only if the set has colliders. */
  readonly collider?: { readonly file: string; readonly triangles: number };
}

/** Describes a set of tiles. */
export interface TileManifest extends Provenance {
  /** Tells it from other JSON. */
  readonly format: "worldstream-tiles";
  /** Of the format. */
  readonly version: 1;
  /** What was asked for, widened to equal tiles of whole cells. */
  readonly area: Area;
  /** Of the cells, before simplifying. */
  readonly spacing: number;
  /** Whether its files are for a scene with `useRightHandedSystem`. */
  readonly rightHanded: boolean;
  /** Row by row, from the least x and z. */
  readonly tiles: readonly TileEntry[];
}

/** Checks all that loading reads. */
export function readManifest(bytes: Uint8Array, fileName: string): TileManifest {
  let json: Partial<TileManifest> | null;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes)) as Partial<TileManifest> | null;
  } catch {
    throw invalidFile(fileName, "is not JSON.");
  }
  if (json?.format !== TILE_SET_FORMAT) throw invalidFile(fileName, "is not the manifest of a set of tiles.");
  if (json.version !== 1) throw invalidFile(fileName, `has version ${json.version}, and only 1 can be read.`);
  const levels = listOf(v.object({ file: name(), screenHeight: numberIn(0, 10) }), 1, 8);
  const tile = v.object({ name: name(), levels, collider: v.optional(v.object({ file: name() })) });
  const subject = { code: "invalid-file", name: fileName, prefix: fileName } as const;
  parse(v.object({ rightHanded: flag(), tiles: listOf(tile, 1, 1024) }), json, subject);
  return json as TileManifest;
}
