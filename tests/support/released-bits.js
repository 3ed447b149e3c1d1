/** One use of every operator, mask, node and edit, with the hash that it was released with. Saves lie on these bits. It runs in Node and in a page. */
import { hashBytes, hashItems } from "./fingerprint.js";

const AREA = { minX: -128, minZ: -128, maxX: 128, maxZ: 128 };
const GRID = { x: -128, z: -128, columns: 65, rows: 65, spacing: 4 };
const HILLS = { op: "noise", wavelength: 120, amplitude: 60 };
const REGIONS = {
  op: "regions",
  size: 150,
  subregions: 1,
  kinds: [{ name: "low" }, { name: "high", height: [9, 20] }],
};
const CORNERS = [
  { x: -60, z: -40 },
  { x: 70, z: -10 },
  { x: 0, z: 80 },
];
const PLACES = [{ name: "camp", spacing: 70, radius: 4, maxSlope: 1, roads: { maxGrade: 0.5 } }];
const PARTS = [
  { asset: "rock", offset: { x: 3, y: 2, z: 1 }, rigid: true },
  { asset: "bush", count: [0, 3], radius: 2, chance: 0.5 },
];
const WALL = { id: "wall", type: "wall", path: { points: [-9, 9].map((x) => ({ x, z: 0 })) } };
const MAP = { source: "map", area: AREA };
const map = {
  width: 9,
  height: 9,
  unit: "metres",
  data: Float32Array.from({ length: 81 }, (_, at) => (at * at) % 7),
};
const point = (x, y, z) => ({ x, y, z });

const create = ({ World }, keys) =>
  World.create({ seed: 5, terrain: [HILLS], ...keys }, { heightmaps: { map } });

const SHAPES = {
  noise: { wavelength: 40, amplitude: 9, style: "ridged", warp: { wavelength: 30, amplitude: 8 } },
  heightmap: { ...MAP, scale: 2 },
  terrace: { step: 5 },
  ridges: { level: 2 },
  contrast: { amount: 1.3 },
  power: { from: -20, to: 30, exponent: 1.7 },
  curve: {
    points: [
      [-30, -9],
      [0, 0],
      [30, 40],
    ],
  },
  arithmetic: { operation: "max", image: MAP },
};

/** `hashOf` makes a use and hashes what it gives. A game's own operators keep their bits by their versions. */
const SHEET = { positions: [-30, 40, -20, 25, 50, -10, 0, 45, 30], indices: [0, 1, 2] };

export const FAMILIES = {
  layer: {
    uses: {
      ...SHAPES,
      regions: REGIONS,
      gullies: { wavelength: 30, amplitude: 4 },
      stamps: {
        spacing: 32,
        choices: ["hill", "peak", "mesa", "crater", "dune", "flat"].map((shape) => ({
          shape,
          radius: [9, 20],
          height: [3, 8],
        })),
      },
      bake: { area: AREA, spacing: 8, effects: [{ op: "smooth", radius: 16 }] },
      rivers: { area: AREA, spacing: 4, minFlow: 2000 },
      lakes: { spacing: 80, radius: [20, 40] },
      endlessRivers: { minFlow: 60_000 },
    },
    async hashOf(core, op, keys) {
      const terrain = op === "regions" ? [keys] : [HILLS, { op, ...keys }];
      return hashBytes((await create(core, { terrain })).sampleHeights(GRID));
    },
  },
  effect: {
    uses: {
      ...SHAPES,
      smooth: { radius: 12 },
      unterrace: { step: 2 },
      resample: { spacing: 3 },
      thermal: { angle: 0.3 },
      hydraulic: {},
      rivers: {},
      fillDepressions: {},
    },
    async hashOf(core, op, keys) {
      const heights = (await create(core)).sampleHeightmap(GRID);
      return hashBytes((await core.applyEffects(heights, [{ op, ...keys }], { heightmaps: { map } })).data);
    },
  },
  mask: {
    uses: {
      height: { from: -9, to: 9 },
      distance: { from: 20, to: 90 },
      noise: { wavelength: 40, from: -0.3, to: 0.3 },
      polygon: { points: CORNERS, from: -20, to: 20 },
      image: { ...MAP, to: 4 },
      region: { kinds: ["high"] },
      flow: { from: 0, to: 2000 },
      slope: { from: 0.1, to: 0.7 },
      curvature: { from: -0.05, to: 0.05 },
      aspect: { direction: 1, from: 0, to: 3 },
      road: { from: 0, to: 30 },
      site: { from: 0, to: 30 },
      place: { from: 0, to: 30 },
      water: { from: 0, to: 12 },
      temperature: { from: 5, to: 15 },
      moisture: { from: 0.3, to: 0.7 },
      biome: { biomes: ["forest"] },
    },
    async hashOf(core, by, keys) {
      const world = await create(core, {
        terrain: [
          REGIONS,
          HILLS,
          ...(by === "flow" ? [{ op: "bake", area: AREA, spacing: 8, effects: [] }] : []),
        ],
        water: { seaLevel: -5 },
        climate: { wavelength: 100 },
        sites: by === "site" ? [{ points: CORNERS }] : undefined,
        places: by === "place" ? PLACES : undefined,
        roads: by === "road" ? [{ points: CORNERS }] : undefined,
        materials: [{ name: "soil" }, { name: "rock", where: [{ by, ...keys }] }],
      });
      const weights = world.sampleMaterials(GRID);
      if (new Set(weights).size <= 20) throw new Error(`The ${by} mask hardly varies.`);
      return hashBytes(weights, world.sampleHeights(GRID));
    },
  },
  volume: {
    uses: {
      tunnel: { points: [point(-12, -1, 0), point(12, -4, 3)], radius: 3 },
      chamber: { center: point(0, -2, 0), size: point(14, 8, 10), yaw: 0.4 },
      rock: { center: point(0, 1, 0), size: point(14, 8, 10), yaw: 0.4 },
      arch: { from: point(-9, 0, 0), to: point(9, 0, 3), height: 7, radius: 2 },
      caves: { entrance: { x: 0, z: -9 }, heading: 0, length: 40 },
    },
    async hashOf(core, op, keys) {
      const world = await create(core, { terrain: [], volumes: [{ op, ...keys }] });
      return hashBytes(world.sampleHeights({ x: -16, z: -16, columns: 33, rows: 33, spacing: 1 }));
    },
  },
  node: {
    uses: {
      grid: { spacing: 9, jitter: 0.5 },
      jitter: { density: 0.02 },
      blueNoise: { spacing: 7 },
      spline: { points: CORNERS, spacing: 5, offset: [-2, 2], jitter: 0.5 },
      polygon: { points: CORNERS, spacing: 7 },
      mask: { spacing: 7, where: [{ by: "height", from: -9, to: 9 }] },
      place: { rule: "camp" },
      layer: { layer: "other" },
      filter: { where: [{ by: "height", from: -9, to: 9 }] },
      density: { where: [{ by: "slope", from: 0, to: 0.8 }] },
      remap: { attribute: "height", into: "scale", from: [-20, 20], to: [0.5, 2] },
      thin: {},
      union: { inputs: ["first", "second"] },
      intersection: { other: "first", distance: 4 },
      difference: { other: "first", distance: 4 },
      exclude: { layer: "other", distance: 4 },
      prune: { distance: 7 },
      cluster: { count: [0, 3], radius: 4 },
      asset: { asset: { rock: 1, bush: 2 } },
      vary: {
        rotation: [0, 3],
        scale: [1, 2],
        tilt: 0.2,
        tint: ["#808080", "#ffeecc"],
        brightness: [0.8, 1],
      },
      align: { amount: 0.7 },
      attribute: { attribute: "worth", range: [1, 9] },
      prefab: { prefab: "pair" },
      subgraph: { graph: "pairs" },
      cave: { density: 0.2, on: ["floor", "wall", "roof"], align: 0.5 },
      surface: { mesh: SHEET, density: 0.1 },
      volume: { shapes: [{ type: "sphere", center: point(3, 9, 0), radius: 20 }], density: 0.002 },
      counts: { x: -3, z: 4, spacing: 5, rows: [[3, 0, 1], [7]] },
      inside: { shapes: [{ type: "box", center: point(0, 0, 0), size: point(60, 90, 30) }] },
      project: { mesh: SHEET, align: 1 },
      elevate: { from: "zero", offset: [3, 9] },
      transform: { offset: point(1, 2, 3), rotationSpread: point(3, 3, 3), width: [1, 2] },
      copy: { other: "first", radius: 12 },
      compute: { attribute: "push", formula: "cross(normal, position) * sin(random) + slope" },
      bounds: { width: 7, depth: 3 },
      separate: { clearance: 5 },
      fit: { where: [{ by: "height", from: -9, to: 9 }] },
      shade: { tint: ["#80ff80", "#ffeecc"] },
    },
    async hashOf(core, op, keys) {
      const halve = { op: "remap", to: [0, 0.5] };
      const nodes = [
        { op: "jitter", name: "first", density: 0.01 },
        { op: "jitter", name: "second", density: 0.02 },
        ...(op === "thin" ? [halve] : []),
        { op, ...keys },
        ...(op === "density" ? [{ op: "thin" }] : []),
        ...(op === "bounds" ? [{ op: "separate" }] : []),
      ];
      const world = await create(core, {
        scatter: [
          { name: "other", spacing: 12 },
          { name: "things", nodes },
        ],
        volumes: op === "cave" ? [{ op: "chamber", center: point(0, -60, 0), size: point(12, 6, 9) }] : [],
        places: op === "place" ? PLACES : undefined,
        prefabs: op === "prefab" ? [{ name: "pair", parts: PARTS }] : undefined,
        subgraphs: [{ name: "pairs", nodes: [{ op: "cluster", count: [2, 2], radius: 3 }] }],
      });
      const items = world.scatterIn({ minX: -50, minZ: -50, maxX: 50, maxZ: 50 }, "things");
      // An item's `parent` follows from its id.
      return hashItems(items.map((item) => ({ ...item, parent: undefined })));
    },
  },
  edit: {
    uses: {
      dig: { shape: { type: "capsule", to: point(4, -2, 1) } },
      fill: { shape: { type: "box", rotation: { x: 0.2, y: 0.3, z: 0, w: 1 } } },
      paint: { material: "rock" },
      raise: { amount: 1.3 },
      lower: { amount: 1.3 },
      flatten: { height: 0.7 },
      smooth: {},
      impact: { direction: point(1, -2, 0) },
      stroke: { brush: { op: "raise", radius: 2, amount: 1 }, paths: [[point(0, 0, 0), point(6, 0, 2)]] },
      removeScatter: {},
      addScatter: {
        layer: "rock",
        position: point(1, 0, 2),
        rotation: { x: 0, y: 1, z: 0, w: 2 },
        state: [1],
      },
      restoreScatter: {},
      setScatterState: { state: { isOpen: true } },
      paintScatter: { layer: "rock", density: 0.5 },
      eraseScatter: { layer: "rock", radius: 20 },
      addStructure: { structure: { ...WALL, id: "other" } },
      removeStructure: {},
      breachStructure: {},
      water: { volume: 20 },
      spring: { rate: 2 },
      smoke: { volume: 20 },
    },
    async hashOf(core, op, keys) {
      const world = await create(core, {
        terrain: [{ op: "noise", wavelength: 6, amplitude: 2 }],
        materials: [{ name: "soil" }, { name: "rock" }],
        scatter: [{ name: "rock", nodes: [{ op: "grid", spacing: 20 }] }],
        water: {},
        smoke: op === "smoke" ? {} : undefined,
        structures: op.endsWith("Structure") ? [WALL] : undefined,
      });
      const [{ id }] = world.scatterIn({ minX: 0, minZ: 0, maxX: 20, maxZ: 20 });
      if (op === "restoreScatter") world.edit({ op: "removeScatter", id });
      const place = {
        water: { center: point(0.3, 3, 0.1) },
        spring: { center: point(0.3, 3, 0.1) },
        smoke: { center: point(0.3, 3, 0.1) },
        stroke: {},
        addScatter: {},
        addStructure: {},
        removeStructure: { id: WALL.id },
        removeScatter: { id },
        restoreScatter: { id },
        setScatterState: { id },
      }[op] ?? { center: point(0.3, 0, 0.1), radius: 3 };
      if (!world.edit({ op, ...place, ...keys }).changed) throw new Error(`${op} changed nothing.`);
      world.advance(2);
      return ["water", "spring", "smoke"].includes(op) ? world.waterChecksum() : world.checksum();
    },
  },
};

export const RELEASED = {
  layer: {
    noise: "4ff0a010",
    heightmap: "99171e2a",
    terrace: "f0e593ba",
    ridges: "a2387c1e",
    contrast: "fd9a7351",
    power: "4d8a523c",
    curve: "201e8a16",
    arithmetic: "00a1b5cb",
    regions: "3888529b",
    gullies: "12dbdc94",
    stamps: "dda4e260",
    bake: "9e4244f8",
    rivers: "99f20aa4",
    lakes: "1919cda2",
    endlessRivers: "fe0eaa91",
  },
  effect: {
    noise: "7eda41a5",
    heightmap: "d9bf96ab",
    terrace: "b19e679b",
    ridges: "e4d2c3ee",
    contrast: "69a1b096",
    power: "3730e81e",
    curve: "f19565be",
    arithmetic: "30863357",
    smooth: "b18d0db9",
    unterrace: "c81955bb",
    resample: "83a74123",
    thermal: "e714d84b",
    hydraulic: "0125fbbf",
    rivers: "38ba7ab9",
    fillDepressions: "2eca38e5",
  },
  mask: {
    height: "5b2e1620",
    distance: "ddb206e4",
    noise: "97db0fe2",
    polygon: "45aeedde",
    image: "4419f72e",
    region: "260cb148",
    flow: "df92dc61",
    slope: "c7a4c08e",
    curvature: "ea516a22",
    aspect: "8643a432",
    road: "24bf0b91",
    site: "d85b364f",
    place: "e2ef6bfc",
    water: "aa6f9468",
    temperature: "4ccdfa0a",
    moisture: "f3c99bca",
    biome: "bf0ba56a",
  },
  volume: { tunnel: "0b4aa3fa", chamber: "e457066c", rock: "d556674a", arch: "15090a9d", caves: "38a983ec" },
  node: {
    grid: "818cb2f1",
    jitter: "a41cbab3",
    blueNoise: "6632bafb",
    spline: "adb31d31",
    place: "54314348",
    prefab: "51b09b1c",
    polygon: "9a8f1a9b",
    mask: "301877e1",
    layer: "a7eb6b5d",
    filter: "c392cf5e",
    density: "9b43e642",
    remap: "6c944972",
    thin: "aeae203b",
    union: "0e3fd80f",
    intersection: "1f85ce39",
    difference: "50cabf9c",
    exclude: "5617ce7c",
    prune: "523cddcd",
    cluster: "49011b31",
    asset: "d02bad61",
    vary: "2d456f2b",
    align: "828b8669",
    attribute: "4f85d4e8",
    subgraph: "c699be38",
    cave: "9618488e",
    surface: "0ac5c0db",
    volume: "6e7c9493",
    counts: "a38e2bcb",
    inside: "b7e8808d",
    project: "cfa5d7cc",
    elevate: "9bcebdb1",
    transform: "45ba12d2",
    copy: "bb5a954a",
    compute: "bb6ea1f3",
    bounds: "1cc88725",
    separate: "60bdc99d",
    fit: "33cad499",
    shade: "41099b67",
  },
  edit: {
    dig: "d09d11daddca0f8e",
    fill: "c79c68af59251734",
    paint: "dc825374f40fd3fe",
    raise: "dd721c0deec03b0f",
    lower: "e8d3de5c68b533a1",
    flatten: "426d2bc5382c7403",
    smooth: "69403d5460cbd5fa",
    impact: "576de99d2a0f69af",
    stroke: "b2802574b9f2b3bc",
    removeScatter: "938218dfa984c607",
    addScatter: "1a2c3d7592ca863e",
    restoreScatter: "4d87f5fad9d9427d",
    setScatterState: "057d73dd39c4ab95",
    paintScatter: "3b2d41ea0c3f72c9",
    eraseScatter: "80f361d194469d74",
    water: "3e244ba2677702c7",
    smoke: "86c73a22e5dc146d",
    spring: "c6f8be75b9a221e5",
    addStructure: "91ba59ac3321ccfe",
    removeStructure: "fb43454ec392e74f",
    breachStructure: "a08392e2709995c3",
  },
};

export async function hashFamily(core, family) {
  const { uses, hashOf } = FAMILIES[family];
  const hashes = {};
  for (const [name, keys] of Object.entries(uses)) hashes[name] = await hashOf(core, name, keys);
  return hashes;
}
