/** Starts the copy of manifold-3d that the build embeds. */
import { loadModule } from "../../base/load-module.js";
import type { BooleanOperation } from "./operations.js";

/** Its triangles run the other way round than Babylon's. */
export interface ManifoldMesh {
  readonly numProp: number;
  readonly vertProperties: Float32Array;
  readonly triVerts: Uint32Array;
  /** A number of ours for each triangle, which its pieces keep. */
  readonly faceID: Uint32Array;
  /** Triangles of one `faceID` that are as flat as this are one face. */
  readonly tolerance?: number;
}

/** It lies in the library's memory until it is deleted. */
export interface Manifold {
  status(): string;
  getMesh(): ManifoldMesh;
  delete(): void;
}

/** The part of it that is used. */
export interface ManifoldLibrary {
  readonly Manifold: (new (mesh: ManifoldMesh) => Manifold) &
    Record<BooleanOperation, (all: Manifold[]) => Manifold>;
  readonly memory: WebAssembly.Memory;
}

let compiled: WebAssembly.Module | undefined;
let started: Promise<ManifoldLibrary> | undefined;

async function compile(text: string): Promise<WebAssembly.Module> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

async function start(): Promise<ManifoldLibrary> {
  const { startManifold, GZIPPED_WASM } = await import("./manifold-3d.generated.js");
  const binary = (compiled ??= await compile(GZIPPED_WASM));
  let memory: unknown;
  // The glue has no way to be told of a failure.
  const library = (await new Promise<unknown>((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      use: (instance: WebAssembly.Instance) => void,
    ): void =>
      void WebAssembly.instantiate(binary, imports)
        .then((instance) => {
          memory = Object.values(instance.exports).find((one) => one instanceof WebAssembly.Memory);
          use(instance);
        })
        .catch(reject);
    startManifold({ instantiateWasm }).then(resolve, reject);
  })) as ManifoldLibrary & { setup(): void };
  library.setup();
  return { Manifold: library.Manifold, memory: memory as WebAssembly.Memory };
}

export function loadManifold(): Promise<ManifoldLibrary> {
  return (started ??= loadModule("Booleans, which needs WebAssembly,", start).catch((error: unknown) => {
    releaseManifold();
    throw error;
  }));
}

/** Lets its memory go, which cannot shrink. The next call starts it afresh, without a download. */
export function releaseManifold(): void {
  started = undefined;
}
