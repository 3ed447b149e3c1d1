/** AssemblyScript. Blends sites over the places of a patch, two at a time. `sites.ts` is its twin. */

/** As `PATCH_NODES` in `types.ts`. */
const PATCH_BYTES: usize = 64 * 8;
const SITE_BYTES = 4 * 8;
const NEAREST = memory.data(PATCH_BYTES, 16);
const TOTALS = memory.data(PATCH_BYTES, 16);

function squareTo(x: v128, z: v128, xs: usize, zs: usize): v128 {
  const dx = f64x2.sub(x, v128.load(xs));
  const dz = f64x2.sub(z, v128.load(zs));
  return f64x2.add(f64x2.mul(dx, dx), f64x2.mul(dz, dz));
}

function addTo(sums: usize, values: v128): void {
  v128.store(sums, f64x2.add(v128.load(sums), values));
}

/** Pointers are byte offsets. */
export function blendSites(
  means: usize,
  channels: i32,
  xs: usize,
  zs: usize,
  sites: usize,
  count: i32,
  width: f64,
): void {
  const end = sites + count * SITE_BYTES;
  for (let at: usize = 0; at < PATCH_BYTES; at += 16) {
    let least = f64x2.splat(Infinity);
    for (let site = sites; site < end; site += SITE_BYTES)
      least = f64x2.pmin(
        least,
        squareTo(v128.load64_splat(site), v128.load64_splat(site, 8), xs + at, zs + at),
      );
    v128.store(NEAREST + at, f64x2.sqrt(least));
  }

  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const three = f64x2.splat(3);
  const perMetre = f64x2.splat(1 / width);
  memory.fill(TOTALS, 0, PATCH_BYTES);
  memory.fill(means, 0, channels * PATCH_BYTES);
  for (let site = sites; site < end; site += SITE_BYTES) {
    const x = v128.load64_splat(site);
    const z = v128.load64_splat(site, 8);
    const height = v128.load64_splat(site, 16);
    const shares = means + (1 + usize(load<f64>(site, 24))) * PATCH_BYTES;
    for (let at: usize = 0; at < PATCH_BYTES; at += 16) {
      const further = f64x2.sub(f64x2.sqrt(squareTo(x, z, xs + at, zs + at)), v128.load(NEAREST + at));
      const t = f64x2.pmax(f64x2.sub(one, f64x2.mul(further, perMetre)), zero);
      const weight = f64x2.mul(f64x2.mul(t, t), f64x2.sub(three, f64x2.add(t, t)));
      addTo(means + at, f64x2.mul(weight, height));
      addTo(shares + at, weight);
      addTo(TOTALS + at, weight);
    }
  }
  for (let at: usize = 0; at < usize(channels * PATCH_BYTES); at += 16)
    v128.store(means + at, f64x2.div(v128.load(means + at), v128.load(TOTALS + (at % PATCH_BYTES))));
}
