/**
 * A step of flowing water, and the layout of what it works on. `flow.as.ts` gives the same bits, faster. Each link between two nodes has a
 * momentum, which the difference of their heads drives and friction slows: the local inertial form of the shallow-water equations (Bates,
 * Horritt and Fewtrell, 2010). Heights and volumes are whole units.
 */

/** In a metre. A volume is the depth that it would have in one column. */
export const UNITS = 65536;
/** Water this thin hardly flows, and is not seen. */
export const FILM = 131;
/** A momentum counts this many times finer than a volume, so that the gentlest slope still moves water. */
export const FINE = 256;
/** No span counts as higher. */
export const MAX_ROOM = 1 << 30;

/** The kinds of node. An edit or a cave has made the first, and the second is dry land as it was generated. */
export const CUT = 0;
export const LAND = 1;
/** These two are natural water on its own bed, and never run dry. A river can be backed up above its level. */
export const STILL = 2;
export const RIVER = 3;

/** The most of a difference of heads that a step turns into momentum, in the open and under a roof. More would not be stable. */
const [MAX_PULL, MAX_PRESSED_PULL] = [0.203125, 0.046875];
/** The share of its momentum that a link keeps in a step. The loss calms waves, and lets pressure come to rest. */
const [KEPT, KEPT_PRESSED] = [0.9921875, 0.984375];
/** A link passes no more than this share of the water above its sill. A node of a grid has four links, so it never gives more than it has. */
const MAX_SHARE = 0.25;
const MAX_AMOUNT = 1 << 22;
const MAX_SQUEEZE = 1 << 26;
const MAX_PRESSURE = 2000 * UNITS;
/** With this much air under its roof, a node soon loses its pressure. */
const AIR_GAP = 6554;
/** On untouched land, water thinner than this soaks away while it runs, by so much in a step. */
const [SHEET, SOAK] = [9830, 4];

/** Planes of words, one after another. Each is padded to a multiple of four, with words that do nothing. */
export interface Planes {
  readonly words: Int32Array;
  readonly stride: number;
  /** Where they lie in the memory of the SIMD kernels, or 0. */
  address: number;
  /** The words have been copied there. */
  moveTo(words: Int32Array): void;
}

/** The planes of nodes, in their order. A head is the level of a node's surface, or under a roof the level to which it would rise. */
export const NODE_PLANES = [
  "heads",
  "volumes",
  "gains",
  "outflows",
  "pressures",
  "floors",
  "rooms",
  "naturals",
  "kinds",
] as const;
/** In a list, a link passes no more than a node's volume, shifted right by its `shifts`. So no node gives more than it has. */
export const LINK_PLANES = ["momenta", "amounts", "sills", "rooms", "froms", "tos", "shifts"] as const;

type With<Name extends string> = Planes & Readonly<Record<Name, Int32Array>>;

export interface Nodes extends With<(typeof NODE_PLANES)[number]> {
  /** Whether any is of another kind than `CUT`. Without one, nothing soaks away, so outflows and amounts mean nothing. */
  readonly hasNature: boolean;
  /** Without one, there is no pressure. */
  readonly hasRoof: boolean;
}

export interface Links extends With<Exclude<(typeof LINK_PLANES)[number], "momenta">> {
  /** Whole numbers. */
  readonly momenta: Float32Array;
  /** 0 or 1 for the links into the next tile along x or z, and 2 for those within one tile. */
  readonly side: number;
  /**
   * A grid's tiles have 16 × 16 nodes without a roof. It has a link for each place on a border, in their order. Within a tile it has one
   * eastward from each node, and then one northward from each. Some are dead. Other links are a list.
   */
  readonly isGrid: boolean;
}

/** What follows from the size of a cell. Each is a float32. */
export interface Scales {
  readonly pull: number;
  readonly drag: number;
  /** The share of a node's water that leaves it in a step, above which it counts as running. */
  readonly running: number;
}

export interface FlowKernels {
  /** Adds what passes each link to the gains and outflows of its nodes. Returns whether anything moves. */
  push(links: Links, from: Nodes, to: Nodes, scales: Scales): boolean;
  /** Each node takes its gain. On the rim, a quarter of the water goes. Returns the net change, the sum of all changes, and 0 if nothing changed. */
  settle(nodes: Nodes, isRim: boolean, scales: Scales): Int32Array;
}

/** Water under a roof is squeezed a little, and pushes back by four times that. */
export function headOf({ floors, volumes, rooms, pressures }: Nodes, node: number): number {
  const squeeze = Math.min(Math.max(volumes[node] - rooms[node], -MAX_SQUEEZE), MAX_SQUEEZE);
  return floors[node] + volumes[node] + Math.max(pressures[node] + 3 * squeeze, 0);
}

const { fround, min, max, trunc } = Math;
const sums = /* @__PURE__ */ new Int32Array(3);

export const flowTwin: FlowKernels = {
  push({ momenta, amounts, sills, rooms, froms, tos, shifts, isGrid }, from, to, scales) {
    let moving = 0;
    for (let link = 0; link < sills.length; link++) {
      const a = froms[link];
      const b = tos[link];
      const first = fround(max(from.heads[a] - sills[link], 0));
      const second = fround(max(to.heads[b] - sills[link], 0));
      const high = max(first, second);
      const room = isGrid ? high : fround(rooms[link]);
      const depth = min(high, room);
      if (depth === 0) {
        momenta[link] = amounts[link] = 0;
        continue;
      }
      const isPressed = high > room;
      const strength = min(fround(scales.pull * depth), isPressed ? MAX_PRESSED_PULL : MAX_PULL);
      const pull = fround(strength * fround(first - second));
      const free = fround(fround((momenta[link] * (isPressed ? KEPT_PRESSED : KEPT)) / FINE) + pull);
      const square = fround(depth * depth);
      const slowing = fround(square / fround(square + fround(scales.drag * Math.abs(free))));
      // Faster than its own waves, water on a slope would break up into surges. And no momentum lifts it over a sill.
      const share = min(fround(Math.sqrt(fround(scales.pull * high))), MAX_SHARE);
      let most = min(fround(share * min(first, room)), MAX_AMOUNT);
      let least = -min(fround(share * min(second, room)), MAX_AMOUNT);
      if (!isGrid) {
        most = min(most, from.volumes[a] >> shifts[link]);
        least = max(least, -(to.volumes[b] >> shifts[link]));
      }
      const momentum = trunc(min(max(fround(free * slowing), least), most) * FINE);
      // Half the pull again, which is not kept, smooths the shortest waves.
      const amount = min(max(fround(fround(free + 0.5 * pull) * slowing), least), most) | 0;
      moving |= (momenta[link] = momentum) | (amounts[link] = amount);
      from.gains[a] -= amount;
      to.gains[b] += amount;
      if (amount > 0) from.outflows[a] += amount;
      else to.outflows[b] -= amount;
    }
    return moving !== 0;
  },

  settle(nodes, isRim, { running }) {
    const { heads, volumes, gains, outflows, pressures, floors, rooms, naturals, kinds } = nodes;
    sums.fill(0);
    for (let node = 0; node < volumes.length; node++) {
      const before = volumes[node];
      let volume = before + gains[node];
      if (kinds[node] !== CUT) {
        const own = volume - naturals[node];
        const soaks = own <= FILM + SOAK || (own < SHEET && fround(outflows[node]) > fround(running * own));
        volume = max(volume - (soaks ? SOAK : 0) - (isRim ? own >> 2 : 0), naturals[node]);
      }
      volumes[node] = volume = kinds[node] === STILL ? before : volume;
      gains[node] = outflows[node] = 0;
      sums[0] += volume - before;
      sums[1] += Math.abs(volume - before);
      sums[2] |= volume ^ before;
      if (!nodes.hasRoof) {
        heads[node] = floors[node] + volume;
        continue;
      }
      // A little of the squeeze turns into lasting pressure. So in the end, the water is not squeezed at all.
      const pressure = pressures[node];
      const squeeze = min(max(volume - rooms[node], -MAX_SQUEEZE), MAX_SQUEEZE);
      const change = ((3 * squeeze + 64) >> 7) - (squeeze < -AIR_GAP ? pressure >> 3 : 0);
      pressures[node] = min(max(pressure + change, 0), MAX_PRESSURE);
      heads[node] = headOf(nodes, node);
      sums[2] |= pressures[node] ^ pressure;
    }
    return sums;
  },
};
