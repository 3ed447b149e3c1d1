/** All randomness is an integer hash of the seed, a stream's name and a position in that stream. */

/** The 32-bit finaliser of MurmurHash3 (Austin Appleby, 2011). */
function avalanche(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Folds one more 32-bit integer into a hash. */
export function mixHash(hash: number, value: number): number {
  return avalanche((Math.imul(hash, 0x9e3779b1) + avalanche(value + 1)) | 0);
}

/** The key of a named stream. Every bit of the seed counts, so fractions and timestamps are good seeds. */
export function streamKey(seed: number, name: string): number {
  const seedBits = new DataView(new ArrayBuffer(8));
  // Adding zero turns -0, which JSON cannot store, into 0.
  seedBits.setFloat64(0, seed + 0);
  let key = mixHash(seedBits.getInt32(0), seedBits.getInt32(4));
  for (let index = 0; index < name.length; index++) key = mixHash(key, name.charCodeAt(index));
  return key;
}

/** A hash as a fraction from 0 up to, but not including, 1. */
export function hashToUnit(hash: number): number {
  return (hash >>> 0) / 0x100000000;
}

/** Returns the function that gives a key's fractions one after another. */
export function createSequence(key: number): () => number {
  let count = 0;
  return () => hashToUnit(mixHash(key, count++));
}
