/** Tells what the files of one drop are: a heightmap with its sidecar and companions, an archive, a save, or a definition with what it needs. */
import { readHeightmap, type Heightmap, type ReadHeightmapOptions } from "babylon-worldstream/core";
import { archiveOf, type Assets } from "./assets.js";
import { messageOf } from "./lab/format.js";
import { readDefinition } from "./link.js";

/** A download often has a preview and a read-me beside its heights, so the likeliest kinds of heightmap come first. */
const MAP_ENDINGS = [
  "tif tiff exr lerc asc xyz bil bip bsq flt hgt hgts raw r8 r16 r32 gz zip".split(" "),
  "dat dem img bin".split(" "),
  "png jpg jpeg".split(" "),
  ["csv"],
];
/** What GIS tools write beside a heightmap. */
const COMPANION_ENDINGS = "hdr prj xml msk wld tfw tifw tiffw pgw pngw jgw jpgw jpegw blw bilw".split(" ");

export const ACCEPTED = [...MAP_ENDINGS.flat(), ...COMPANION_ENDINGS, "json", "jsonc", "wsa", "wsv"]
  .map((ending) => `.${ending}`)
  .join();

/** The reader's advice is for a program. This is what someone with a mouse can do. */
const ADVICE = [
  [/Keep the two side by side.*/, "Open the two files together."],
  [/Name one as options\.entry.*/, "Unpack it, and open one of them."],
  [/pass a name that ends in (.*), or its width and height/, "give it a name that ends in $1"],
  [
    /pass sampleType, or width and height/,
    'open it together with a JSON sidecar that gives its "width" and "height"',
  ],
  [
    /Pass its true width and height/,
    'Open it together with a JSON sidecar that gives its "width" and "height"',
  ],
] as const;

export interface MapFile {
  readonly file: File;
  readonly sidecar?: File;
  readonly companions: readonly File[];
}

export interface SortedFiles {
  readonly definition?: File;
  readonly archive?: File;
  readonly save?: File;
  /** The likeliest heightmap first. */
  readonly maps: readonly MapFile[];
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, "").toLowerCase();
}

function endingOf({ name }: File): string {
  return name.slice(name.lastIndexOf(".") + 1).toLowerCase();
}

/** `hills.asc.gz` is also called `hills.asc` and `hills`. */
function namesOf({ name }: File): [whole: string, unpacked: string, stem: string] {
  const unpacked = name.toLowerCase().replace(/\.gz$/, "");
  return [name.toLowerCase(), unpacked, stemOf(unpacked)];
}

function rankOf(file: File): number {
  const rank = MAP_ENDINGS.findIndex((endings) => endings.includes(endingOf(file)));
  return rank < 0 ? MAP_ENDINGS.length : rank;
}

/** `hills.json` or `hills.r16.json` is the sidecar of `hills.r16`, unless it has a `terrain`. */
export async function sortFiles(files: readonly File[]): Promise<SortedFiles> {
  const having = (...endings: string[]): File[] => files.filter((file) => endings.includes(endingOf(file)));
  const [texts, archives, saves] = [having("json", "jsonc"), having("wsa"), having("wsv")];
  const companions = having(...COMPANION_ENDINGS);
  if (companions.length > 0 && companions.length === files.length)
    throw new Error(`${files[0].name} only describes a heightmap. Open it together with the heightmap.`);
  const others = files.filter((file) => ![...texts, ...archives, ...saves, ...companions].includes(file));
  const contents = await Promise.all(texts.map((file) => file.text()));
  const sidecars = texts.filter((_, at) => !/"terrain"\s*:/.test(contents[at]));
  const maps = others
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map((file) => ({
      file,
      sidecar: sidecars.find(({ name }) => namesOf(file).includes(stemOf(name))),
      companions,
    }));
  const definition = texts.find((text) => !maps.some(({ sidecar }) => sidecar === text));
  return { definition, archive: archives.at(0), save: saves.at(0), maps };
}

export async function readMapFile(
  { file, sidecar, companions }: MapFile,
  options: ReadHeightmapOptions,
): Promise<Heightmap> {
  const beside = await Promise.all(companions.map(async (file) => [file.name, await bytesOf(file)] as const));
  return readHeightmap(await bytesOf(file), {
    name: file.name,
    sidecar: sidecar && (await bytesOf(sidecar)),
    companions: Object.fromEntries(beside),
    ...options,
  }).catch((cause: unknown) => {
    const advice = ADVICE.find(([pattern]) => pattern.test(messageOf(cause)));
    throw advice ? new Error(messageOf(cause).replace(advice[0], advice[1]), { cause }) : cause;
  });
}

function guessEncoding(name: string): ReadHeightmapOptions["encoding"] {
  if (/terrarium/i.test(name)) return "terrarium";
  return /terrain[-_ ]?rgb|mapbox|maptiler|\.pngraw$/i.test(name) ? "terrain-rgb" : undefined;
}

/** A grey image may well have "terrarium" in its name, so a wrong guess is no reason to refuse it. */
export async function guessAndRead(
  map: MapFile,
  readAs?: ReadHeightmapOptions["readAs"],
): Promise<{ map: Heightmap; encoding: ReadHeightmapOptions["encoding"] }> {
  const encoding = map.sidecar ? undefined : guessEncoding(map.file.name);
  const guessed = encoding && (await readMapFile(map, { encoding, readAs }).catch(() => undefined));
  return guessed
    ? { map: guessed, encoding }
    : { map: await readMapFile(map, { readAs }), encoding: undefined };
}

function* sourcesIn(part: unknown): Generator<string> {
  if (typeof part !== "object" || part === null) return;
  for (const [key, value] of Object.entries(part)) {
    if (key === "source") yield* [value].flat(2).filter((name) => typeof name === "string");
    else yield* sourcesIn(value);
  }
}

/** The names of the heightmaps that a definition needs. */
export function sourcesOf(definition: object): string[] {
  return [...new Set(sourcesIn(definition))];
}

/** A source names a file, with or without its folder and its extension, and `#green` picks a channel. */
export function findSource(
  source: string,
  maps: readonly MapFile[],
): { map: MapFile | undefined; channel: ReadHeightmapOptions["channel"] } {
  const [, name, channel] = /([^/\\]*?)(?:#(red|green|blue|alpha))?$/.exec(source) ?? [];
  const map = maps.find(({ file }) => namesOf(file).includes(name.toLowerCase()));
  return { map, channel: channel as ReadHeightmapOptions["channel"] };
}

/** A lone map serves a lone source, whatever its name. */
export async function readSources(
  definition: object,
  maps: readonly MapFile[],
  readAs?: ReadHeightmapOptions["readAs"],
): Promise<Record<string, Heightmap>> {
  const sources = sourcesOf(definition);
  const lone = sources.length === 1 && maps.length === 1 ? maps[0] : undefined;
  const entries: [string, Heightmap][] = [];
  for (const source of sources) {
    const { map = lone, channel } = findSource(source, maps);
    if (!map) continue;
    const read = channel
      ? await readMapFile(map, { channel, readAs })
      : (await guessAndRead(map, readAs)).map;
    entries.push([source, read]);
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
