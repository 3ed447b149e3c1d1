/** What the ground looks like at a pixel, before it is lit. It is in the dialect of `dialect.ts`. Exports bake it with a twin, in `src/io/exports/baking/`. */
import { SLOT_TABLES } from "./looks.js";
import { VARIATION_PERIOD, VARIATION_WGSL } from "./variation.js";

function slot(table: keyof typeof SLOT_TABLES, index: string | number): string {
  return `uniforms.splatSlots[${SLOT_TABLES[table]} + ${index}]`;
}

/** The sum over the palette of a table's entries times their weights. */
function weighed(table: keyof typeof SLOT_TABLES, low: string, high: string): string {
  const matrix = (first: number): string =>
    `mat4x4f(${[0, 1, 2, 3].map((at) => slot(table, first + at)).join(", ")})`;
  return `(${matrix(0)} * ${low} + ${matrix(4)} * ${high})`;
}

/** A place in a texture, and its change from one pixel to the next. Reads in a branch cannot work that out. */
const READING = `
struct SplatPlace {
  uv: vec2f,
  dx: vec2f,
  dy: vec2f,
}

// As in GroundLayer.
struct SplatTexel {
  albedo: vec4f,
  surface: vec4f,
}

fn splatScaled(place: SplatPlace, repeats: f32, shift: vec2f) -> SplatPlace {
  return SplatPlace(place.uv * repeats + shift, place.dx * repeats, place.dy * repeats);
}

fn splatMottleAt(place: SplatPlace) -> vec4f {
  return READ(splatMottle, place.uv, place.dx, place.dy) - vec4f(0.5);
}

fn splatCopyAt(place: SplatPlace, layer: f32, copy: f32) -> SplatTexel {
  let uv: vec2f = place.uv + fract(copy * vec2f(0.618, 0.755));
  return SplatTexel(READ_LAYER(splatAlbedos, uv, layer, place.dx, place.dy), READ_LAYER(splatSurfaces, uv, layer, place.dx, place.dy));
}

fn splatBlend(first: SplatTexel, second: SplatTexel, share: f32) -> SplatTexel {
  return SplatTexel(mix(first.albedo, second.albedo, share), mix(first.surface, second.surface, share));
}

// Noise picks which shifted copy of the tile shows, after Inigo Quilez, "Texture repetition". Where two meet, the higher wins.
fn splatTileAt(place: SplatPlace, layer: f32, pick: f32) -> SplatTexel {
  let copy: f32 = floor(pick + 0.35);
  let first: SplatTexel = splatCopyAt(place, layer, copy);
  let toward: f32 = (pick - copy - 0.35) / 0.3;
  if (toward <= 0.0) {
    return first;
  }
  let second: SplatTexel = splatCopyAt(place, layer, copy + 1.0);
  var claims: vec2f = vec2f(1.0 - toward, toward) * (vec2f(first.albedo.a, second.albedo.a) + vec2f(0.1));
  claims = claims * claims * claims;
  return splatBlend(first, second, claims.y / (claims.x + claims.y));
}

fn splatDownhill(surface: vec4f) -> vec2f {
  let tilt: vec2f = (surface.xy - vec2f(128.0 / 255.0)) * 2.0;
  return tilt / sqrt(max(1.0 - dot(tilt, tilt), 0.2));
}`;

/** The ground as seen along one axis. */
const projection = (): string => `
struct SplatView {
  // Colour and roughness.
  paint: vec4f,
  // The way downhill along u and v, height, and openness to the sky.
  relief: vec4f,
}

// How much of the tiles shows.
fn splatNearness(range: f32) -> f32 {
  return 1.0 - smoothstep(0.4, 1.0, range / uniforms.splatWeather.z);
}

// How much of the far colours shows.
fn splatFarness(range: f32) -> f32 {
  return smoothstep(50.0, 260.0, range);
}

fn splatProject(place: SplatPlace, low: vec4f, high: vec4f, traits: vec4f, range: f32, drift: f32) -> SplatView {
  let nearness: f32 = splatNearness(range);
  let farness: f32 = splatFarness(range);
  let broad: vec4f = splatMottleAt(splatScaled(place, 7.0, vec2f(0.0)));
  // Each scale pushes the next finer one about, which hides its tiling.
  let fine: vec4f = splatMottleAt(splatScaled(place, 61.0, 0.12 * broad.gg));
  let blank: SplatTexel = SplatTexel(vec4f(0.5), vec4f(128.0 / 255.0, 128.0 / 255.0, 1.0, 1.0));

  // Rock is read again, far larger, for a cliff's crags, and from afar larger still, for a mountain's buttresses.
  var crag: SplatTexel = blank;
  let cragginess: f32 = smoothstep(0.02, 0.1, traits.x) * uniforms.splatWeather.w;
  let remoteness: f32 = smoothstep(350.0, 800.0, range);
  if (cragginess > 0.0 && remoteness < 1.0) {
    crag = splatTileAt(splatScaled(place, 89.0, vec2f(0.0)), uniforms.splatCorner.w, 9.0 * broad.g);
  }
  if (cragginess > 0.0 && remoteness > 0.0) {
    crag = splatBlend(crag, splatTileAt(splatScaled(place, 11.0, 0.05 * broad.gg), uniforms.splatCorner.w, drift), remoteness);
  }

  // From close by its texels would show as smears.
  let cragShare: f32 = cragginess * (1.0 - nearness * mix(0.85, 0.3, smoothstep(4.0, 30.0, range)));

  var sum: SplatView = SplatView(vec4f(0.0), vec4f(0.0));
  var total: f32 = 0.0;
  var lowLeft: vec4f = low;
  var highLeft: vec4f = high;
  // The three heaviest families of materials, of which most pixels have one.
  for (var turn: i32 = 0; turn < 3; turn++) {
    if (dot(lowLeft + highLeft, vec4f(1.0)) <= 0.06) {
      break;
    }
    let heaviest: vec4f = vec4f(splatGreatest(max(lowLeft, highLeft)));
    let family: f32 = splatGreatest(max(step(heaviest, lowLeft) * ${slot("families", 0)}, step(heaviest, highLeft) * ${slot("families", 1)}));
    let lowPart: vec4f = lowLeft * step(abs(${slot("families", 0)} - vec4f(family)), vec4f(0.5));
    let highPart: vec4f = highLeft * step(abs(${slot("families", 1)} - vec4f(family)), vec4f(0.5));
    lowLeft -= lowPart;
    highLeft -= highPart;
    let weight: f32 = dot(lowPart + highPart, vec4f(1.0));
    if (weight <= 0.06) {
      continue;
    }
    let base: vec4f = ${weighed("color", "lowPart", "highPart")} / weight;
    let own: vec4f = ${weighed("traits", "lowPart", "highPart")} / weight;
    let tiling: vec4f = ${slot("tiling", "i32(family)")};
    var color: vec3f = base.rgb;
    if (farness > 0.0) {
      color = mix(color, ${weighed("far", "lowPart", "highPart")}.rgb / weight, farness);
    }

    let rocky: f32 = own.x * cragShare;
    let canopy: f32 = own.z * farness;
    var root: vec3f = mix(vec3f(1.0), 2.0 * crag.albedo.rgb * (0.6 + 0.44 * crag.surface.w), rocky);
    root *= vec3f(1.0) + own.w * (0.16 * broad.r + (0.24 + 0.5 * canopy) * fine.r) * mix(vec3f(1.0), vec3f(1.35, 0.9, 0.8), own.y);
    var downhill: vec2f = splatDownhill(crag.surface) * rocky - fine.ba * (0.22 + 1.6 * canopy) - broad.ba * (0.3 * (1.0 - nearness) + 1.4 * canopy);
    var height: f32 = 0.5 + 0.7 * (crag.albedo.a - 0.5) * rocky + (1.3 * fine.r + 0.5 * broad.r * farness) * cos(2.4 * tiling.w);
    var finish: vec2f = vec2f(base.a, 1.0);
    if (nearness > 0.0) {
      let texel: SplatTexel = splatTileAt(splatScaled(place, tiling.y, vec2f(0.0)), tiling.x, 9.0 * fine.g * tiling.z);
      root *= mix(vec3f(1.0), texel.albedo.rgb * ${slot("gain", "i32(family)")}.rgb, nearness);
      downhill += splatDownhill(texel.surface) * nearness;
      height += (texel.albedo.a - 0.5) * nearness;
      finish *= mix(vec2f(1.0), texel.surface.zw, nearness);
    }

    // A high power of weight times height lets stones stand out of the grass that is overgrowing them.
    let claim: f32 = pow((weight - 0.06) * max(height + 0.15, 0.1), 2.0 + 3.0 * nearness) + 1e-20;
    sum.paint += claim * vec4f(color * root * root, finish.x);
    sum.relief += claim * vec4f(downhill, height, finish.y);
    total += claim;
  }
  return SplatView(sum.paint / max(total, 1e-20), sum.relief / max(total, 1e-20));
}`;

const ground = (): string => `
struct SplatGround {
  color: vec3f,
  roughness: f32,
  normal: vec3f,
  // How open to the sky its texture leaves it, and how much of a mirror's glint it shows.
  openness: f32,
  gloss: f32,
}

// \`local\` is in metres from the chunk's origin, and \`range\` from the eye.
fn splatGroundAt(local: vec3f, up: vec3f, low: vec4f, high: vec4f, shelter: f32, range: f32) -> SplatGround {
  let metres: vec3f = local + uniforms.splatOrigin.xyz;
  let at: vec3f = metres / ${VARIATION_PERIOD}.0;
  let dx: vec3f = dpdx(local) / ${VARIATION_PERIOD}.0;
  let dy: vec3f = dpdy(local) / ${VARIATION_PERIOD}.0;
  let variation: vec3f = groundVariation(metres.xz);
  let traits: vec4f = ${weighed("traits", "low", "high")};

  // Ground of under 35 degrees is seen from above alone.
  let facing: vec3f = abs(up);
  let shares: vec3f = max(facing - vec3f(0.7 * splatGreatest(facing.xyzz)), vec3f(0.0));
  var paint: vec4f = vec4f(0.0);
  var downhill: vec3f = vec3f(0.0);
  var hollow: vec2f = vec2f(0.0);
  var total: f32 = 0.0;
  for (var turn: i32 = 0; turn < 3; turn++) {
    let axis: vec3f = step(abs(vec3f(0.0, 1.0, 2.0) - vec3f(f32(turn))), vec3f(0.5));
    let share: f32 = dot(shares, axis);
    if (share <= 0.0) {
      continue;
    }
    let u: vec3f = vec3f(1.0 - axis.x, 0.0, axis.x);
    let v: vec3f = vec3f(0.0, 1.0 - axis.y, axis.y);
    let place: SplatPlace = SplatPlace(vec2f(dot(at, u), dot(at, v)), vec2f(dot(dx, u), dot(dx, v)), vec2f(dot(dy, u), dot(dy, v)));
    let seen: SplatView = splatProject(place, low, high, traits, range, 4.0 * variation.r);
    let claim: f32 = pow(share * max(seen.relief.z + 0.1, 0.1), 3.0);
    paint += claim * seen.paint;
    downhill += claim * (seen.relief.x * u + seen.relief.y * v);
    hollow += claim * seen.relief.zw;
    total += claim;
  }
  paint /= total;
  hollow /= total;
  // The slopes are added in the surface's plane (Morten Mikkelsen, "Surface Gradient-Based Bump Mapping Framework", 2020).
  downhill = (downhill - up * dot(downhill, up)) / total;

  var color: vec3f = paint.rgb * mix(vec3f(1.0), variation, traits.y + 0.35 * traits.w * (1.0 - traits.y));
  let banding: f32 = ${weighed("far", "low", "high")}.a * (1.0 - smoothstep(0.75, 0.95, facing.y)) * (1.0 - 0.5 * smoothstep(400.0, 1500.0, range));
  if (banding > 0.01) {
    let level: f32 = 29.0 * at.y + 0.1 * variation.r + 0.004 * hollow.x;
    let bands: vec4f = splatMottleAt(SplatPlace(vec2f(at.x + at.z, level), vec2f(0.0, 29.0 * dx.y), vec2f(0.0, 29.0 * dy.y)));
    color *= max(vec3f(1.0) + banding * (1.9 * bands.r * vec3f(1.0) + bands.g * vec3f(0.6, 0.0, -0.6)), vec3f(0.2));
    downhill -= (vec3f(0.0, 1.0, 0.0) - up * up.y) * bands.a * banding;
  }
  // Earth and grass shade their own glints; at full strength they look wet against the sun.
  var ground: SplatGround = SplatGround(color, paint.a, up, hollow.y, 0.2 + 0.8 * smoothstep(0.25, 0.7, 1.0 - paint.a));

  // Rain darkens the ground, and then fills the hollows of level ground that nothing grows on.
  let outdoors: f32 = 1.0 - smoothstep(0.25, 0.6, shelter);
  let nearness: f32 = splatNearness(range);
  let wet: f32 = uniforms.splatWeather.x * outdoors;
  let flood: f32 = wet * (0.42 - 0.36 * traits.y) * smoothstep(0.95, 0.99, up.y);
  let puddle: f32 = smoothstep(0.0, 0.08, flood - max(hollow.x, 0.0)) * nearness;
  ground.color *= 1.0 - wet * (0.42 + 0.15 * puddle);
  ground.roughness = mix(mix(ground.roughness, min(ground.roughness, 0.6 - nearness * (0.24 - 0.14 * traits.y)), wet), 0.08, puddle);
  ground.gloss = mix(ground.gloss, max(ground.gloss, (0.4 + 0.5 * nearness) * (1.0 - 0.85 * traits.y) + 0.1 * puddle), max(wet, puddle));
  downhill *= 1.0 - puddle;

  // Snow settles in level hollows first, and last on slopes of about 50 degrees.
  let cover: f32 = uniforms.splatWeather.y;
  let lie: f32 = mix(up.y, normalize(up + downhill).y, 0.3) + 0.42 * (0.5 - hollow.x) + 0.3 * (variation.b - 1.0);
  let snow: f32 = smoothstep(0.0, 0.11, lie - mix(1.2, 0.55, cover)) * min(10.0 * cover, 1.0) * outdoors * (1.0 - 0.75 * traits.z * splatFarness(range));
  ground.color = mix(ground.color, vec3f(0.8, 0.83, 0.88), snow);
  ground.roughness = mix(ground.roughness, 0.7, snow);
  ground.openness = mix(ground.openness, 1.0, snow);
  ground.normal = normalize(up + downhill * (1.0 - 0.8 * snow));
  return ground;
}`;

/** Defines `splatGroundAt`. `READ` and `READ_LAYER` stand for what the two languages spell differently. */
export function splatFunctions(): string {
  return `${VARIATION_WGSL}

fn splatGreatest(values: vec4f) -> f32 {
  return max(max(values.x, values.y), max(values.z, values.w));
}
${READING}
${projection()}
${ground()}`;
}
