/** A lock among the processes of one machine. The system holds it, so it ends with its process, however that ends. */
import { codeOf, type NodeFileSystem } from "../../../jobs/node-files.js";
import { nodeModule } from "../../../jobs/node-threads.js";
import { Digest } from "../../../base/digest.js";
import { LOCK_PATIENCE_MS } from "./store.js";

type Unlock = () => Promise<void>;

const RETRY_MS = 50;
/** The flag of `open` on macOS and the BSDs. Node passes it on, but has no name for it. */
const O_EXLOCK = 0x20;

/** Node cannot lock a file on Linux or Windows. But only one process can listen on a local name, and that name is no file. */
function takeName(path: string): Promise<Unlock> {
  return new Promise((resolve, reject) => {
    const server = nodeModule("node:net")?.createServer((socket) => socket.destroy());
    server
      ?.on("error", reject)
      .listen({ path, exclusive: true }, () => resolve(() => new Promise((done) => server.close(done))))
      .unref();
  });
}

async function take({ fs }: NodeFileSystem, name: string): Promise<Unlock> {
  const platform = nodeModule("node:process")?.platform;
  if (platform === "win32") return takeName(`\\\\?\\pipe\\${name}`);
  // Node's versions pad a shorter name in different ways.
  if (platform === "linux" || platform === "android") return takeName(`\0${name}`.padEnd(107, "-"));
  const { O_RDONLY, O_CREAT, O_NONBLOCK } = fs.constants;
  const file = await fs.promises.open(`/tmp/${name}.lock`, O_RDONLY | O_CREAT | O_NONBLOCK | O_EXLOCK);
  return () => file.close();
}

/** Takes a real path. Returns the function that frees the lock, or undefined if another process keeps it. */
export async function lockFile(system: NodeFileSystem, path: string): Promise<Unlock | undefined> {
  const name = `babylon-worldstream-${new Digest().addText(path).toString()}`;
  for (let waitedMs = 0; waitedMs <= LOCK_PATIENCE_MS; waitedMs += RETRY_MS) {
    try {
      return await take(system, name);
    } catch (error) {
      // A sandbox may forbid the lock itself. Each write still checks that nobody else has written.
      if (!["EADDRINUSE", "EAGAIN"].includes(codeOf(error) as string)) return () => Promise.resolve();
    }
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  return undefined;
}
