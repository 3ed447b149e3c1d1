import { download, nameOfAddress } from "../formats/download.js";
import { checkReadOptions, readArchive, type Archive, type ReadArchiveOptions } from "./archive.js";

/** Of the progress. The rest is for the checksums. */
const DOWNLOAD_SHARE = 0.9;

/** Fetches an archive and reads it. Its `name` is by default that in the address. */
export async function loadArchive(url: string | URL, options: ReadArchiveOptions = {}): Promise<Archive> {
  const address = nameOfAddress(url, "The file");
  const { signal, onProgress, name = address } = checkReadOptions(options);
  const between = (from: number, to: number) =>
    onProgress && ((fraction: number) => onProgress(from + (to - from) * fraction));
  const bytes = await download(url, name, { signal, onProgress: between(0, DOWNLOAD_SHARE) });
  return readArchive(bytes, { name, signal, onProgress: between(DOWNLOAD_SHARE, 1) });
}
