/** The files that GIS tools write beside a heightmap, such as `hills.prj` or `hills.tif.aux.xml`. */
export interface NamedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/**
 * Finds the companion with one of these endings, of which the first is the usual one. `isLikely` says whether it is worth a request
 * to a server.
 */
export type FindCompanion = (endings: readonly string[], isLikely: boolean) => Promise<NamedFile | undefined>;

export interface MapSource extends NamedFile {
  readonly find: FindCompanion;
}

/** These follow the map's own ending. The others usually take its place. */
const APPENDED = ["aux.xml", "msk"];

export function baseNameOf(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}

export function withoutGz(name: string): string {
  return name.replace(/\.gz$/i, "");
}

/** What a companion may be called, the usual name first. */
export function namesOf(mapName: string, ending: string): string[] {
  const whole = withoutGz(mapName);
  const stems = APPENDED.includes(ending) ? [whole] : [whole.replace(/\.\w+$/, ""), whole];
  return stems.map((stem) => `${stem}.${ending}`);
}

/** Without a `mapName`, the ending alone decides. Case does not count, nor how an accent is stored. */
export function findAmong(
  mapName: string | undefined,
  names: readonly string[],
  read: (name: string) => NamedFile | Promise<NamedFile>,
): FindCompanion {
  const plainly = (name: string): string => name.normalize().toLowerCase();
  const fits = (name: string, ending: string): boolean =>
    mapName === undefined
      ? plainly(name).endsWith(`.${ending}`)
      : namesOf(mapName, ending).some((wanted) => plainly(wanted) === plainly(name));
  return async (endings) => {
    const found = endings.flatMap((ending) => names.filter((name) => fits(name, ending))).at(0);
    return found === undefined ? undefined : read(found);
  };
}

/** `hills.json` beside `hills.png` may as well be a definition, so it is the sidecar only if it states a size. */
export function statesSize(json: string): boolean {
  return !/"terrain"\s*:/.test(json) && /"(width|height)"\s*:/i.test(json);
}
