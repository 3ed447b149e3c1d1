/** AssemblyScript. `facings.ts` is its twin, and says what it does. Pointers are byte offsets. */

function tagOf(vertex: i32): i32 {
  return ((vertex * 0x2c1b3c6d) ^ 0x5bd1e995) * (2 * vertex + 1);
}

function rotate(parts: v128): v128 {
  return f32x4.shuffle(parts, parts, 1, 2, 0, 3);
}

function faceOf(points: usize, a: i32, b: i32, c: i32): v128 {
  const corner = v128.load(points + 12 * a);
  const u = f32x4.sub(v128.load(points + 12 * c), corner);
  const v = f32x4.sub(v128.load(points + 12 * b), corner);
  return rotate(f32x4.sub(f32x4.mul(u, rotate(v)), f32x4.mul(rotate(u), v)));
}

function addTo(facing: usize, before: v128, after: v128): void {
  v128.store(facing, f32x4.add(v128.load(facing), before));
  v128.store(facing, f32x4.add(v128.load(facing, 16), after), 16);
}

function addTag(sum: usize, tag: i32): void {
  store<i32>(sum, load<i32>(sum) + tag);
}

export function sumFaces(
  before: usize,
  after: usize,
  indices: usize,
  end: usize,
  facings: usize,
  tags: usize,
): void {
  for (let at = indices; at < end; at += 12) {
    const a = load<i32>(at);
    const b = load<i32>(at, 4);
    const c = load<i32>(at, 8);
    const was = faceOf(before, a, b, c);
    const now = faceOf(after, a, b, c);
    addTo(facings + 32 * a, was, now);
    addTo(facings + 32 * b, was, now);
    addTo(facings + 32 * c, was, now);
    const tagA = tagOf(a);
    const tagB = tagOf(b);
    const tagC = tagOf(c);
    addTag(tags + 4 * a, tagB - tagC);
    addTag(tags + 4 * b, tagC - tagA);
    addTag(tags + 4 * c, tagA - tagB);
  }
}
