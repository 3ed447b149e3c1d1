/** The parts of Node's file system that saves use, and what replacing a file must keep. The core has no Node types. */

export interface NodeFileStats {
  readonly size: number;
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
}

export interface NodeFile {
  read(into: Uint8Array, offset: number, length: number, position: number): Promise<unknown>;
  write(bytes: Uint8Array, offset: number, length: number, position: number): Promise<unknown>;
  writeFile(bytes: Uint8Array): Promise<void>;
  stat(): Promise<NodeFileStats>;
  truncate(length: number): Promise<void>;
  chmod(mode: number): Promise<void>;
  chown(uid: number, gid: number): Promise<void>;
  sync(): Promise<void>;
  close(): Promise<void>;
}

interface NodeServer {
  listen(options: { path: string; exclusive: true }, onListening: () => void): NodeServer;
  on(event: "error", listener: (error: unknown) => void): NodeServer;
  unref(): NodeServer;
  close(onClosed: () => void): void;
}

export interface NodeFileModules {
  "node:fs": {
    readonly constants: Record<"O_RDONLY" | "O_WRONLY" | "O_APPEND" | "O_CREAT" | "O_NONBLOCK", number>;
    readonly realpathSync: { native(path: string): string };
    lstatSync(path: string, options: { throwIfNoEntry: false }): { isSymbolicLink(): boolean } | undefined;
    readlinkSync(path: string): string;
    readonly promises: {
      open(path: string, flags: string | number, mode?: number): Promise<NodeFile>;
      stat(path: string): Promise<NodeFileStats>;
      readdir(path: string): Promise<string[]>;
      readFile(path: string): Promise<Uint8Array>;
      rename(from: string, to: string): Promise<void>;
      rm(path: string, options: { force: true }): Promise<void>;
      mkdir(path: string, options: { recursive: true }): Promise<unknown>;
    };
  };
  "node:path": {
    resolve(...parts: string[]): string;
    dirname(path: string): string;
    basename(path: string): string;
    join(...parts: string[]): string;
  };
  "node:crypto": { randomUUID(): string };
  "node:net": { createServer(onConnection: (socket: { destroy(): void }) => void): NodeServer };
  "node:process": { readonly platform: string };
}

export interface NodeFileSystem {
  readonly fs: NodeFileModules["node:fs"];
  readonly paths: NodeFileModules["node:path"];
}

/** The code of a system error, such as "ENOENT". */
export function codeOf(error: unknown): unknown {
  return (Object(error) as { code?: unknown }).code;
}

/** For `catch`: a missing file gives undefined. */
export function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
  return undefined;
}

/** Where a path leads through all symbolic links, whether or not a file is there yet. A rename must go there, or it replaces the link. */
export function followLinks(system: NodeFileSystem, path: string): string {
  const { fs, paths } = system;
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || paths.dirname(path) === path) throw error;
  }
  const folder = followLinks(system, paths.dirname(path));
  const last = paths.join(folder, paths.basename(path));
  const isLink = fs.lstatSync(last, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(system, paths.resolve(folder, fs.readlinkSync(last))) : last;
}

/** Gives a new file the mode of the one that it will replace, and its owner and group as far as this user may. */
export async function inheritAccess(file: NodeFile, { mode, uid, gid }: NodeFileStats): Promise<void> {
  await file
    .chown(uid, gid)
    .catch(() => file.chown(-1, gid))
    .catch(() => undefined);
  // Some file systems, such as FAT, have no modes to set.
  if (((await file.stat()).mode ^ mode) & 0o777) await file.chmod(mode & 0o777);
}
