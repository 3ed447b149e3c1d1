/** The cut-out pictures of the atlas, as brush strokes in texels from the corner of their region. */
import { GOLDEN_ANGLE, lerp, type Random } from "../vector.js";
import { KITE_WAIST, type Region } from "./regions.js";

/** A place, and a heading in radians from the direction of growth. */
interface Shoot {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly length: number;
}

export interface Stroke extends Shoot {
  readonly width: number;
  /** A leaf is widest near its middle; a blade is widest at its root. */
  readonly isLeaf: boolean;
  /** How far the tip curls aside, in texels. */
  readonly curl: number;
  /** 1 is the atlas's mean brightness. */
  readonly tone: number;
  /** Above 0 is yellower, and far above it turns a leaf's green to brown. */
  readonly warmth: number;
}

export type Picture = (region: Region, random: Random) => Iterable<Stroke>;

function sprout(parent: Shoot, share: number, turn: number, length: number): Shoot {
  const reach = parent.length * share;
  const x = parent.x + Math.sin(parent.angle) * reach;
  return { x, y: parent.y + Math.cos(parent.angle) * reach, angle: parent.angle + turn, length };
}

function blade({ x, y, angle, length }: Shoot, width: number, tone: number, warmth: number, curl = 0) {
  return { x, y, angle, length, width, isLeaf: false, curl, tone, warmth };
}

function leaf({ x, y, angle, length }: Shoot, width: number, tone: number, warmth: number, curl = 0) {
  return { x, y, angle, length, width, isLeaf: true, curl, tone, warmth };
}

const twig = (shoot: Shoot, width: number) => blade(shoot, width, 0.6, 0.3);
const alternate = (index: number) => (index % 2 ? 1 : -1);
const midrib = ({ width, height }: Region, share: number): Shoot => ({
  x: width / 2,
  y: 4,
  angle: 0,
  length: height * share,
});

function* leafyTwig(shoot: Shoot, size: number, tone: number, random: Random) {
  yield twig(shoot, size / 9);
  const count = Math.ceil((2.6 * shoot.length) / size);
  for (let index = 1; index <= count; index++) {
    const turn = index === count ? 0 : alternate(index) * random(0.5, 1.3);
    const stalk = sprout(shoot, index / count, turn, size * random(0.75, 1.15));
    yield leaf(
      stalk,
      size * random(0.36, 0.62),
      tone * random(0.84, 1.16),
      random(-0.05, 0.07),
      random(-2, 2),
    );
  }
}

export const leafSpray: Picture = function* (region, random) {
  const stem = midrib(region, 0.86);
  yield twig(stem, 5);
  // What is painted first lies behind, in the shade of the rest.
  for (const tone of [0.8, 1.12]) {
    for (let index = 0; index < 8; index++) {
      const share = 0.06 + 0.095 * index + random(0, 0.06);
      const length = region.width * lerp(0.56, 0.27, share) * random(0.62, 1);
      const side = sprout(stem, share, alternate(index) * random(0.5, 1), length);
      yield* leafyTwig(sprout(side, random(0.3, 0.6), random(-1, 1), length * 0.45), 27, tone * 0.95, random);
      yield* leafyTwig(side, 29, tone, random);
    }
  }
  yield* leafyTwig(sprout(stem, 0.7, 0, stem.length * 0.3), 29, 1.12, random);
};

/** Many sprays seen from afar. */
export const leafClump: Picture = function* ({ width }, random) {
  const count = 130;
  for (let index = 0; index < count; index++) {
    const angle = index * GOLDEN_ANGLE;
    const lobe = 0.29 + 0.05 * Math.sin(5 * angle) + 0.03 * Math.sin(3 * angle);
    const spoke = { x: width / 2, y: width / 2, angle, length: width * lobe };
    const shoot = sprout(spoke, random() ** 0.6, random(-1.3, 1.3), width * random(0.08, 0.14));
    yield* leafyTwig(shoot, 10, lerp(0.78, 1.14, index / count), random);
  }
};

/** The longest shoot that leaves a midrib at `share` of its length and at `turn`, and stays inside the kite. */
function roomInKite({ width, height }: Region, share: number, turn: number): number {
  const half = width / 2 - 10;
  const [across, along] = [Math.abs(Math.sin(turn)) / half, Math.cos(turn) / height];
  const toFront = (1 - share) / (across * (1 - KITE_WAIST) + along);
  const spread = across * KITE_WAIST - along;
  return spread > 0 ? Math.min(toFront, share / spread) : toFront;
}

function* needles(shoot: Shoot, size: number, tone: number, random: Random) {
  yield blade(shoot, size * 0.35, tone * 0.75, 0.1);
  const count = Math.ceil((4.2 * shoot.length) / size);
  for (let index = 0; index < count; index++) {
    const share = index / count;
    const needle = sprout(shoot, share, alternate(index) * random(0.7, 0.95), size * random(0.8, 1.2));
    yield blade(needle, 1.7, tone * random(0.8, 1.24) * (0.86 + 0.36 * share), 0.06 * share - 0.03);
  }
}

/** A midrib with shoots on both sides, each of which has lesser shoots. */
function fir(
  count: number,
  spacing: number,
  paint: (shoot: Shoot, tone: number, random: Random) => Iterable<Stroke>,
) {
  return function* (region: Region, random: Random) {
    const stem = midrib(region, 0.92);
    yield twig(stem, 5);
    for (let index = 0; index < count; index++) {
      const share = lerp(0.05, 0.88, index / count);
      const turn = alternate(index) * random(0.7, 0.95);
      const side = sprout(stem, share, turn, roomInKite(region, share, turn) * random(0.68, 1));
      const tone = random(0.9, 1.15);
      for (let reach = spacing, fork = 0; reach < side.length * 0.85; reach += spacing, fork++) {
        const length = Math.min((side.length - reach) * 0.6, spacing * 2.6) * random(0.7, 1.1);
        yield* paint(sprout(side, reach / side.length, alternate(fork) * 0.7, length), tone * 0.92, random);
      }
      yield* paint(side, tone, random);
    }
    yield* paint(sprout(stem, 0.6, 0, stem.length * 0.4), 1.1, random);
  };
}

export const needleSpray: Picture = /* @__PURE__ */ fir(17, 15, (shoot, tone, random) =>
  needles(shoot, 8, tone, random),
);

export const needleBough: Picture = /* @__PURE__ */ fir(24, 6, (shoot, tone, random) => [
  leaf(shoot, 6.5, tone * random(0.85, 1.15), random(-0.03, 0.04)),
]);

export const palmFrond: Picture = function* (region, random) {
  const stem = midrib(region, 0.88);
  for (let index = 0; index < 84; index++) {
    const share = lerp(0.13, 1, index / 84);
    const turn = alternate(index) * (lerp(1.15, 0.3, share * share) + random(-0.07, 0.07));
    const length = region.width * (0.3 + 0.19 * Math.sin(share * 2.9)) * random(0.88, 1.04);
    yield leaf(sprout(stem, share, turn, length), 6, random(0.85, 1.15), random(-0.04, 0.06));
  }
  yield blade(stem, 6, 1.2, 0.12);
};

export const fernFrond: Picture = function* (region, random) {
  const stem = midrib(region, 0.96);
  for (let index = 0; index < 50; index++) {
    const share = 0.97 - 0.83 * (1 - index / 50) ** 1.25;
    const turn = alternate(index) * random(1.2, 1.32);
    const pinna = sprout(stem, share, turn, roomInKite(region, share, turn));
    const tone = random(0.9, 1.1);
    yield blade(pinna, 4, tone * 0.9, 0);
    for (let reach = 2, lobe = 0; reach < pinna.length; reach += 2.2, lobe++) {
      const rest = 1 - reach / pinna.length;
      const size = lerp(2.5, lerp(11, 6, share), Math.sqrt(rest));
      yield leaf(sprout(pinna, 1 - rest, alternate(lobe) * 1.1, size), 3.6, tone * random(0.95, 1.1), 0);
    }
  }
  yield blade(stem, 4, 0.85, 0.14);
};

export const grass: Picture = function* ({ width, height }, random) {
  const count = 210;
  for (let index = 0; index < count; index++) {
    const across = random(-1, 1);
    // Lower toward the sides, so that a card has no corners to show.
    const length = height * lerp(0.3, 0.95, random() ** 1.5) * (1 - 0.45 * across ** 4);
    const shoot = { x: width * (0.5 + 0.42 * across), y: 0, angle: random(-0.22, 0.22), length };
    const curl = length * (random(-0.3, 0.3) - 0.15 * across ** 3);
    const tone = lerp(0.84, 1.1, index / count) * random(0.88, 1.12);
    yield blade(shoot, random(4, 7.5), tone, random(-0.03, 0.05) + (index % 14 ? 0 : 0.1), curl);
  }
};

export const stalks: Picture = function* (region, random) {
  for (let index = 0; index < 5; index++) {
    const stem = sprout(midrib(region, 0), 0, (index - 2) * 0.15, region.height * random(0.95, 1.05));
    yield blade(stem, 3.8, 1.02, 0.02);
    for (let node = 0; node < 3; node++) {
      const shoot = sprout(
        stem,
        random(0.05, 0.55),
        alternate(node + index) * random(0.4, 0.8),
        random(16, 26),
      );
      yield leaf(shoot, 3.5, random(0.85, 1.15), 0);
    }
  }
};

export const blooms: Picture = function* ({ width }, random) {
  for (let index = 0; index < 5; index++) {
    const spoke = { x: width / 2, y: width / 2, angle: index * GOLDEN_ANGLE, length: width * 0.34 };
    const size = random(14, 18);
    const heart = sprout(spoke, Math.sqrt((index + 0.3) / 4.3), 0, size);
    for (let petal = 0; petal < 11; petal++) {
      yield leaf(sprout(heart, 0, petal * 0.571, size), 6.5, random(0.98, 1.08), 0);
    }
    yield leaf(sprout(heart, -0.3, 0, size * 0.6), size * 0.6, 0.8, 0.45);
  }
};
