/** Hashes of a world's bits, computed the same way in Node and in a page. */

/** FNV-1a. */
export function hashBytes(...arrays) {
  let hash = 0x811c9dc5;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    for (const byte of new Uint8Array(buffer, byteOffset, byteLength))
      hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function hashChunk({ origin, error, positions, normals, splat, water }) {
  const wet = water ? [water.positions, water.states, water.indices] : [];
  return hashBytes(Float64Array.of(origin.x, origin.y, origin.z, error), positions, normals, splat, ...wet);
}

export function hashItems(items) {
  const sorted = items.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return hashBytes(new TextEncoder().encode(JSON.stringify(sorted)));
}

/** `heights` comes from queries, near and far. `items` does too. `chunks` comes from streaming with the given options. */
export async function fingerprint({ World, Streamer, MemorySink }, definition, options = {}) {
  const world = await World.create(definition);
  const heights = hashBytes(
    world.sampleHeights({ x: -3000, z: -2000, columns: 97, rows: 61, spacing: 64 }),
    world.sampleHeights({ x: 1e7 + 0.3, z: -4321.7, columns: 40, rows: 40, spacing: 1.1 }),
  );

  const items = hashItems(world.scatterIn({ minX: -1530, minZ: 1190, maxX: -1480, maxZ: 1240 }));

  const sink = new MemorySink();
  const streamer = new Streamer(world, sink, {
    viewDistance: 100,
    frameBudgetMs: 20,
    colliders: false,
    ...options,
  });
  streamer.addSource(() => ({ position: { x: -1500, y: 9000, z: 1210 } }));
  await streamer.whenIdle();
  const keys = [...sink.pieces.keys()].sort();
  const ground = [...sink.pieces.values()].filter(({ kind }) => kind === "chunk");
  const isOnGround = (x, z) =>
    ground.some(
      ({ origin, size }) => x >= origin.x && x < origin.x + size && z >= origin.z && z < origin.z + size,
    );
  // How far a cell reaches beyond the ground depends on the way that its source came.
  const drawnOf = ({ origin, instances }) =>
    instances.filter((_, at) =>
      isOnGround(origin.x + instances[at - (at % 12)], origin.z + instances[at - (at % 12) + 2]),
    );
  const hashOf = (piece) => (piece.kind === "chunk" ? hashChunk(piece) : drawnOf(piece).length);
  const chunks = hashBytes(new TextEncoder().encode(keys.map((key) => hashOf(sink.pieces.get(key))).join()));
  const { workers, simd } = streamer.stats;
  streamer.dispose();
  return { heights, items, chunks, workers, simd };
}
