/** The level's ground as one definition, and the places on it. The way leads north, along +z. */
import {
  presets,
  type Mask,
  type TerrainLayer,
  type Vec2,
  type VolumeDefinition,
  type WorldDefinition,
} from "babylon-worldstream";

/** The height of the mine's floor, and of the yard and the court at its two ends. */
export const FLOOR = 40;

export const PLACES = {
  camp: { x: 0, y: 16, z: 0 },
  bridge: { x: -23, y: 15, z: 503 },
  yard: { x: 0, y: FLOOR, z: 998 },
  rockfall: { x: 0, y: FLOOR + 1.5, z: 1015 },
  cave: { x: 0, y: FLOOR, z: 1030 },
  drill: { x: -3, y: FLOOR, z: 1054 },
  ore: { x: 2, y: FLOOR + 1.6, z: 1066 },
  cannon: { x: 0, y: FLOOR, z: 1118 },
  gate: { x: 0, y: FLOOR, z: 1142 },
  brink: { x: 0, y: FLOOR, z: 1170 },
  landing: { x: 0, y: FLOOR + 3, z: 1194 },
  summit: { x: 24, y: 91, z: 1326 },
};
export const GORGE = { south: 1176, north: 1187, floor: 20 };

const at = (x: number, z: number): Vec2 => ({ x, z });
const box = (west: number, south: number, east: number, north: number): Vec2[] => [
  at(west, south),
  at(east, south),
  at(east, north),
  at(west, north),
];
const around = ({ x, z }: Vec2, reach: number): Vec2[] => box(x - reach, z - reach, x + reach, z + reach);

/** From `from` metres inside a polygon to `to`, with a ragged edge. */
function inside(points: Vec2[], from: number, to: number, ragged = 0) {
  const jitter = { wavelength: 7 * ragged, amplitude: ragged, octaves: 3 };
  return { by: "polygon", points, from, to, ...(ragged > 0 && { jitter }) } satisfies Mask;
}

function levelTo(value: number, where: ReturnType<typeof inside>): TerrainLayer {
  return { op: "arithmetic", operation: "set", value, where: [where] };
}

/** The land within `reach` to the north and south of a line that runs from west to east. */
const along = (reach: number, ...line: Vec2[]): Vec2[] => [
  ...line.map(({ x, z }) => at(x, z - reach)),
  ...line.map(({ x, z }) => at(x, z + reach)).reverse(),
];

const RIVERBED = along(
  7,
  at(-620, 380),
  at(-380, 500),
  at(-170, 455),
  at(-22, 470),
  at(150, 530),
  at(360, 440),
  at(640, 520),
);
const CHASM = along(
  (GORGE.north - GORGE.south) / 2,
  ...[
    [-420, 10],
    [-260, 50],
    [-150, 8],
    [-80, 22],
    [-24, 0],
    [24, 0],
    [70, 16],
    [130, -2],
    [240, 34],
    [420, -10],
  ].map(([x, z]) => at(x, z + (GORGE.north + GORGE.south) / 2)),
);
const RIDGE = [
  at(-300, 1060),
  at(-70, 1004),
  at(0, 1012),
  at(80, 1002),
  at(320, 1070),
  at(90, 1160),
  at(-90, 1160),
];

const terrain: TerrainLayer[] = [
  { op: "arithmetic", operation: "add", value: 17 },
  { op: "noise", name: "hills", wavelength: 330, amplitude: 17, octaves: 3, gain: 0.4 },
  { op: "arithmetic", operation: "add", value: 23, where: [{ by: "distance", z: 1250, from: 720, to: 230 }] },
  levelTo(-3.5, inside(RIVERBED, -32, 3, 5)),
  {
    op: "noise",
    name: "mountains",
    style: "ridged",
    wavelength: 1300,
    amplitude: 250,
    octaves: 7,
    gain: 0.45,
    where: [inside(box(-150, -100, 150, 1450), -60, -900)],
  },
  { op: "arithmetic", operation: "add", value: 24, where: [inside(RIDGE, -2, 13, 2.5)] },
  {
    op: "arithmetic",
    operation: "set",
    value: PLACES.summit.y - 3,
    where: [{ by: "distance", x: PLACES.summit.x, z: PLACES.summit.z, from: 150, to: 0 }],
  },
  {
    op: "noise",
    name: "crags",
    style: "ridged",
    wavelength: 34,
    amplitude: 4.5,
    octaves: 4,
    gain: 0.45,
    where: [{ by: "height", from: 43, to: 62 }],
  },
  levelTo(FLOOR, inside(box(-17, 1104, 17, 1180), -11, 0, 2)),
  levelTo(PLACES.landing.y, inside(box(-20, 1186, 20, 1204), -8, 0)),
  levelTo(GORGE.floor, inside(CHASM, -0.5, 4, 1.2)),
  { op: "noise", name: "bumps", wavelength: 11, amplitude: 0.25, octaves: 3, gain: 0.4 },
];

function rock(material: string, [x, above, z]: number[], size: number): VolumeDefinition {
  const center = { x, y: FLOOR + above, z };
  return {
    op: "rock",
    material,
    center,
    size: { x: 1.2 * size, y: size, z: size },
    yaw: x + above,
    rounding: 0.75,
  };
}

function passage(...points: Vec2[]): VolumeDefinition {
  const noise = { wavelength: 4, amplitude: 0.4 };
  return { op: "tunnel", radius: 2.8, noise, points: points.map((point) => ({ ...point, y: FLOOR + 2.3 })) };
}

const volumes: VolumeDefinition[] = [
  passage(at(0, 1013), at(0, 1030), at(3, 1042), at(2, 1064), at(2, 1074), at(0, 1090), at(0, 1106)),
  {
    op: "chamber",
    center: { x: 1, y: FLOOR + 3.8, z: 1054 },
    size: { x: 22, y: 9.5, z: 24 },
    noise: { wavelength: 5, amplitude: 0.6 },
  },
  {
    op: "rock",
    material: "granite",
    center: { x: 2, y: FLOOR + 2.5, z: 1067.6 },
    size: { x: 11, y: 9, z: 3.6 },
    rounding: 0.2,
  },
  rock("ore", [2, 1.4, 1066.4], 1.9),
  rock("ore", [0.2, 2.6, 1066.2], 1.3),
  rock("ore", [3.7, 2.9, 1066.2], 1.4),
  rock("ore", [2.4, 1.2, 1068.2], 1.8),
  {
    op: "rock",
    material: "rubble",
    center: { x: 0, y: FLOOR + 2, z: 1020 },
    size: { x: 8.5, y: 8.5, z: 7.5 },
  },
  rock("rubble", [-1.9, 0.8, 1015.6], 3),
  rock("rubble", [1.7, 1, 1015.8], 3.3),
  rock("rubble", [-0.3, 3, 1016.4], 2.7),
  rock("rubble", [0.1, 0.3, 1013.6], 1.9),
  rock("rubble", [3.6, 0.3, 1013], 1.5),
  rock("rubble", [-3.6, 0.2, 1012.4], 1.3),
];

export function defineLevel(): WorldDefinition {
  const temperate = presets.temperate({ seed: 11 });
  const woods: Mask[] = [
    { by: "noise", name: "woods", wavelength: 210, octaves: 4, from: -0.3, to: -0.2 },
    { by: "distance", z: 20, from: 62, to: 80 },
    { by: "distance", z: 1250, from: 285, to: 310, jitter: { wavelength: 60, amplitude: 25 } },
    { by: "height", from: 230, to: 170 },
  ];
  const materials = (temperate.materials ?? []).map((material) =>
    material.name === "forest" ? { ...material, where: woods } : material,
  );
  return {
    ...temperate,
    terrain,
    volumes,
    water: { seaLevel: 0 },
    climate: { moisture: 0.7, moistureSpread: 0.1 },
    materials: [
      ...materials,
      { name: "road", color: "#9a8b6e", texture: "gravel" },
      { name: "rubble", color: "#a08c70", texture: "rock", strata: 0 },
      { name: "granite", color: "#4b4a52", texture: "rock", hardness: 8, strata: 0 },
      { name: "ore", color: "#e0a63a", texture: "rock", roughness: 0.35, hardness: 8, strata: 0 },
    ],
    sites: [
      { name: "camp", points: around(PLACES.camp, 9), height: PLACES.camp.y, falloff: 22 },
      { name: "yard", points: box(-13, 984, 13, 1012), height: FLOOR, falloff: 4, material: "road" },
      { name: "court", points: box(-12, 1104, 12, 1148), height: FLOOR, falloff: 3, material: "road" },
      {
        name: "summit",
        points: around(PLACES.summit, 7),
        height: PLACES.summit.y,
        falloff: 9,
        material: "road",
      },
    ],
    roads: [
      {
        name: "highway",
        width: 5,
        maxGrade: 0.1,
        clearance: 6,
        points: [
          at(0, -30),
          at(0, 0),
          at(12, 80),
          at(62, 175),
          at(66, 280),
          at(6, 370),
          { x: -21, y: PLACES.bridge.y, z: 437, bridge: true },
          { x: -22, y: PLACES.bridge.y + 0.8, z: 470, bridge: true },
          PLACES.bridge,
          at(-50, 580),
          at(-120, 680),
          at(-105, 790),
          at(-30, 865),
          at(2, 935),
          at(0, 990),
        ],
      },
      {
        name: "trail",
        width: 3,
        maxGrade: 0.24,
        points: [
          { ...PLACES.landing, z: 1204 },
          at(-22, 1238),
          at(-38, 1300),
          at(-18, 1358),
          at(30, 1376),
          at(58, 1346),
          at(46, 1324),
          at(30, 1326),
        ],
      },
    ],
    protected: [around(PLACES.summit, 3), around(PLACES.brink, 1.5), around(PLACES.landing, 1.5)],
  };
}
