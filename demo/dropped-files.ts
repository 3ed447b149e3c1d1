/** Tells what the files of one drop are: a heightmap with its sidecar, an archive, a save, or a definition with what it needs. */
import { readHeightmap, type Heightmap, type ReadHeightmapOptions } from "babylon-worldstream/core";
import { archiveOf, type Assets } from "./assets.js";
import { readDefinition } from "./link.js";

export const ACCEPTED = ".png,.jpg,.jpeg,.exr,.tif,.tiff,.asc,.hgt,.raw,.r8,.r16,.r32,.json,.jsonc,.wsa,.wsv";

export interface MapFile {
  readonly file: File;
  readonly sidecar?: File;
}

export interface SortedFiles {
  readonly definition?: File;
  readonly archive?: File;
  readonly save?: File;
  readonly maps: readonly MapFile[];
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, "").toLowerCase();
}

/** `hills.json` or `hills.r16.json` is the sidecar of `hills.r16`, unless it has a `terrain`. */
export async function sortFiles(files: readonly File[]): Promise<SortedFiles> {
  const named = (pattern: RegExp): File[] => files.filter(({ name }) => pattern.test(name));
  const [texts, [archive], [save]] = [/\.jsonc?$/i, /\.wsa$/i, /\.wsv$/i].map(named);
  const others = files.filter(({ name }) => !/\.(jsonc?|wsa|wsv)$/i.test(name));
  const contents = await Promise.all(texts.map((file) => file.text()));
  const sidecars = texts.filter((_, at) => !/"terrain"\s*:/.test(contents[at]));
  const maps = others.map((file) => ({
    file,
    sidecar: sidecars.find(({ name }) => [file.name.toLowerCase(), stemOf(file.name)].includes(stemOf(name))),
  }));
  const definition = texts.find((text) => !maps.some(({ sidecar }) => sidecar === text));
  return { definition, archive, save, maps };
}

export async function readMapFile(
  { file, sidecar }: MapFile,
  options: ReadHeightmapOptions,
): Promise<Heightmap> {
  return readHeightmap(await bytesOf(file), {
    name: file.name,
    sidecar: sidecar && (await bytesOf(sidecar)),
    ...options,
  });
}

function guessEncoding(name: string): ReadHeightmapOptions["encoding"] {
  if (/terrarium/i.test(name)) return "terrarium";
  return /terrain[-_ ]?rgb|mapbox|maptiler|\.pngraw$/i.test(name) ? "terrain-rgb" : undefined;
}

/** A grey image may well have "terrarium" in its name, so a wrong guess is no reason to refuse it. */
export async function guessAndRead(
  map: MapFile,
): Promise<{ map: Heightmap; encoding: ReadHeightmapOptions["encoding"] }> {
  const encoding = map.sidecar ? undefined : guessEncoding(map.file.name);
  const guessed = encoding && (await readMapFile(map, { encoding }).catch(() => undefined));
  return guessed ? { map: guessed, encoding } : { map: await readMapFile(map, {}), encoding: undefined };
}

function* sourcesIn(part: unknown): Generator<string> {
  if (typeof part !== "object" || part === null) return;
  for (const [key, value] of Object.entries(part)) {
    if (key === "source") yield* [value].flat(2).filter((name) => typeof name === "string");
    else yield* sourcesIn(value);
  }
}

/** A source names a file, with or without its folder and its extension, and `#green` picks a channel. A lone map serves a lone source. */
async function readSources(definition: object, maps: readonly MapFile[]): Promise<Record<string, Heightmap>> {
  const sources = [...new Set(sourcesIn(definition))];
  const entries: [string, Heightmap][] = [];
  for (const source of sources) {
    const [, name, channel] = /([^/\\]*?)(?:#(red|green|blue|alpha))?$/.exec(source) ?? [];
    const named = maps.find(({ file }) =>
      [file.name.toLowerCase(), stemOf(file.name)].includes(name.toLowerCase()),
    );
    const map = named ?? (sources.length === 1 && maps.length === 1 ? maps[0] : undefined);
    if (!map) continue;
    const options = { channel: channel as ReadHeightmapOptions["channel"] };
    entries.push([source, channel ? await readMapFile(map, options) : (await guessAndRead(map)).map]);
  }
  return Object.fromEntries(entries);
}

/** The world of the definition or the archive among the files. There must be one of them. */
export async function readWorldFiles({
  definition: text,
  archive,
  maps,
}: SortedFiles): Promise<{ definition: object; assets: Assets }> {
  const archiveBytes = archive && (await bytesOf(archive));
  const archived = archiveBytes && (await archiveOf(archiveBytes, archive.name)).definition;
  const definition = text ? readDefinition(await bytesOf(text), text.name) : { ...archived };
  return { definition, assets: { archiveBytes, heightmaps: await readSources(definition, maps) } };
}
