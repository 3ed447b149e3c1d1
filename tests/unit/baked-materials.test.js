import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import { lay } from "../../src/generators/materials/lay.ts";
import { FLOOR_LAYOUTS } from "../../src/generators/materials/layouts/floors.ts";
import { polygon } from "../../src/generators/materials/layouts/piece.ts";
import { TILE_PATTERNS } from "../../src/generators/materials/layouts/tile-patterns.ts";
import { generator } from "../../src/generators/materials/material.generator.ts";
import { piecesOf } from "../../src/generators/materials/recipes/masonry.ts";
import { Surface } from "../../src/generators/materials/surface.ts";
import { TILE_PALETTES } from "../../src/generators/materials/tile-palettes.ts";
import { WOODS } from "../../src/generators/materials/wood.ts";
import { readMaterial } from "../../src/generators/meshes/read-material.ts";
import { createRandom } from "../../src/generators/vector.ts";
import { bakeMaterial, mapToPng } from "../../src/textures.ts";
import { expectRefusal } from "../support/refusal.js";

const MAPS = ["albedo", "normal", "roughness", "metallic", "height", "occlusion"];
const OPS = generator.schema.options.map(({ entries }) => entries.op.literal ?? entries.op.default);
const BLOCKOUTS = generator.schema.options.at(-1).entries.texture.wrapped.options;

const bake = (recipe) => generator.run({ size: 48, ...recipe });
const channel = (map, part = 0) => map.filter((_, at) => at % 4 === part);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const isSame = (a, b) => Buffer.compare(a, b) === 0;
const turnAbout = (table, index) => Object.keys(table)[index % Object.keys(table).length];

/** The mean step between each line of texels and the next. The last is across the edge. */
function stepsOf(map, size, isAlongU) {
  const at = (line, place) => 4 * (isAlongU ? place * size + (line % size) : (line % size) * size + place);
  return Array.from({ length: size }, (_, line) => {
    let sum = 0;
    for (let place = 0; place < size; place++)
      sum += Math.abs(map[at(line, place) + 1] - map[at(line + 1, place) + 1]);
    return sum / size;
  });
}

/** The maps that jump more across an edge than they do anywhere inside. Normals rightly jump in a groove, so they are held against the heights instead. */
function seamsOf(material) {
  return MAPS.filter((name) => name !== "normal").filter((name) =>
    [true, false].some((isAlongU) => {
      const steps = stepsOf(material[name], material.size, isAlongU);
      return steps.pop() > 1.25 * Math.max(...steps) + 1;
    }),
  );
}

/** How many pieces lie over a point when the edges wrap, by counting the crossings of a ray. */
function layersAt(pieces, u, v) {
  let layers = 0;
  for (const { outline } of pieces) {
    const [us, vs] = [outline.map((point) => point[0]), outline.map((point) => point[1])];
    for (let y = v + Math.ceil(Math.min(...vs) - v); y < Math.max(...vs); y++) {
      for (let x = u + Math.ceil(Math.min(...us) - u); x < Math.max(...us); x++) {
        const crossed = outline.filter(([x0, y0], at) => {
          const [x1, y1] = outline[(at + 1) % outline.length];
          return y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
        });
        layers += crossed.length % 2;
      }
    }
  }
  return layers;
}

const areaOf = ({ outline }) =>
  Math.abs(
    outline.reduce((sum, [x, y], at) => sum + x * outline.at(at - 1)[1] - y * outline.at(at - 1)[0], 0),
  ) / 2;

describe("layouts", () => {
  const walls = [
    ...["running", "english", "flemish", "stack"].map((bond) => ({ style: "brick", bond })),
    { style: "ashlar" },
    { style: "rubble" },
  ];
  const layouts = [
    ...Object.entries(FLOOR_LAYOUTS).map(([name, { lay }]) => [`${name} floor`, lay]),
    ...Object.entries(TILE_PATTERNS).map(([name, { lay }]) => [`${name} tiles`, lay]),
    ...walls.map((wall) => [`${wall.bond ?? wall.style} wall`, (...rest) => piecesOf(wall, ...rest)]),
  ];

  it.each(layouts)("a %s covers the plane once, for any counts", (name, layOut) => {
    const random = createRandom(5, name);
    // These two are cut smaller than their places.
    const hasGaps = /mosaic|cobble/.test(name);
    for (const [columns, rows] of polygon(1, 1, 1, 2, 2, 1, 3, 5, 4, 3, 2, 7)) {
      const pieces = layOut(columns, rows, random);
      const area = pieces.reduce((sum, piece) => sum + areaOf(piece), 0);
      if (hasGaps) expect(area).toBeGreaterThan(0.7);
      else expect(area, `${columns} by ${rows}`).toBeCloseTo(1, 6);
      const layers = Array.from({ length: 12 }, () => layersAt(pieces, random(), random()));
      expect(layers.filter((count) => count > 1 || (count === 0 && !hasGaps))).toEqual([]);
    }
  });

  it("paints each texel once, and knows its distance from the outline", () => {
    const surface = new Surface(40, { seed: 1, octaves: 1, seamless: true });
    const visits = new Uint8Array(1600);
    let error = 0;
    lay(surface, TILE_PATTERNS.star.lay(2, 3), {
      name: "test",
      reach: 0.05,
      shaderOf:
        ({ outline }, { center, direction: [du, dv] }) =>
        ({ u, v, along, across, edge }) => {
          visits[Math.floor(v * 40) * 40 + Math.floor(u * 40)]++;
          const [x, y] = [center[0] + along * du - across * dv, center[1] + along * dv + across * du];
          const distances = outline.map(([x0, y0], at) => {
            const [dx, dy] = [outline.at(at - 1)[0] - x0, outline.at(at - 1)[1] - y0];
            const t = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
            return Math.hypot(x0 + t * dx - x, y0 + t * dy - y);
          });
          error = Math.max(error, Math.abs(Math.min(0.05, ...distances) - Math.min(0.05, edge)));
        },
    });
    expect(new Set(visits)).toEqual(new Set([1]));
    expect(error).toBeLessThan(1e-5);
  });
});

describe("a baked material", () => {
  const random = createRandom(3, "counts");
  const counts = () => ({ columns: Math.floor(random(1, 5)), rows: Math.floor(random(1, 8)) });
  // Joints are wide, so that one on an edge has the same colour on both sides of it.
  const variants = [
    ...Object.keys(FLOOR_LAYOUTS).map((layout, at) => ({
      layout,
      gap: 1,
      wood: turnAbout(WOODS, at),
      ...counts(),
    })),
    ...Object.keys(TILE_PATTERNS).map((pattern, at) => ({
      op: "tiles",
      pattern,
      grout: 1,
      palette: turnAbout(TILE_PALETTES, at),
      ...counts(),
    })),
    ...["brick", "ashlar", "rubble"].map((style) => ({
      op: "masonry",
      style,
      mortar: 1,
      moss: 0.5,
      ...counts(),
    })),
    ...["clay", "slate", "shingles"].map((style) => ({ op: "roofTiles", style, columns: 3, rows: 5 })),
    ...["round", "pointed"].map((shape) => ({ op: "roofTiles", shape, columns: 2, rows: 3 })),
    { op: "plaster", wear: 0.9 },
    { op: "timber" },
    { op: "timber", boards: 3, along: "u", wood: "pine" },
    { op: "thatch", rows: 3, moss: 0.5 },
    { op: "steelCable", strands: 5, twist: -0.7, threads: 3 },
    { op: "hempRope", strands: 4, twist: 0.3 },
    { op: "ironChain", strands: 2, links: 3, twist: 1 },
    ...BLOCKOUTS.map((texture) => ({ op: "blockout", texture, steps: 3 })),
  ];

  it("tiles in every variant, and no two variants are the same", () => {
    const seen = new Set();
    for (const recipe of variants) {
      const material = bake({ ...recipe, size: 75 });
      expect.soft(seamsOf(material), JSON.stringify(recipe)).toEqual([]);
      seen.add(Buffer.from(material.albedo).toString("latin1"));
    }
    expect(seen.size).toBe(variants.length);
    expect(BLOCKOUTS).toHaveLength(13);
  });

  it("has a seam only when it is asked to", () => {
    const recipe = {
      op: "tiles",
      pattern: "herringbone",
      palette: "mosaic",
      size: 160,
      grout: 0,
      columns: 1,
    };
    expect(seamsOf(bake(recipe))).toEqual([]);
    expect(seamsOf(bake({ ...recipe, seamless: false }))).toContain("albedo");
  });

  it.each(OPS)("%s gives six maps, and the same bytes again", (op) => {
    const [first, again, other] = [7, 7, 8].map((seed) => bake({ op, seed, size: 32 }));
    expect(readMaterial(first).size).toBe(32);
    expect(first.depth).toBeGreaterThanOrEqual(0);
    for (const name of MAPS) {
      expect(first[name]).toHaveLength(4 * 32 * 32);
      expect(isSame(first[name], again[name]), name).toBe(true);
    }
    expect(isSame(first.albedo, other.albedo)).toBe(op === "blockout");
  });

  it("has normals that follow its heights, across the edges too, as glTF has them", () => {
    const { size, normal, height, depth } = bake({ op: "hempRope", size: 128, fibre: 0, threads: 2 });
    const level = (x, y) => (height[4 * (((y + size) % size) * size + ((x + size) % size))] / 255) * depth;
    const lines = [...Array.from({ length: 32 }, (_, at) => 4 * at), size - 1];
    const errors = [];
    for (const y of lines) {
      for (const x of lines) {
        const slopes = [level(x - 1, y) - level(x + 1, y), level(x, y + 1) - level(x, y - 1), 2 / size];
        const length = Math.hypot(...slopes);
        errors.push(
          ...slopes.map((slope, part) =>
            Math.abs(normal[4 * (y * size + x) + part] / 127.5 - 1 - slope / length),
          ),
        );
      }
    }
    expect(Math.max(...errors)).toBeLessThan(0.04);
  });

  it("has grooves that are lower, rougher, darker and more shaded than the boards", () => {
    const floor = bake({ layout: "staggered", rows: 2, columns: 1, gap: 1, size: 256 });
    const rowOf = (name, row) => mean(channel(floor[name].subarray(1024 * row, 1024 * (row + 1))));
    for (const name of ["height", "albedo", "occlusion"])
      expect(rowOf(name, 128), name).toBeLessThan(rowOf(name, 64) - 30);
    expect(rowOf("roughness", 128)).toBeGreaterThan(rowOf("roughness", 64) + 60);
  });

  it("has grain that runs along each board", () => {
    const { albedo, size } = bake({ layout: "parquet", columns: 1, rows: 1, size: 128, knots: 0 });
    const change = (left, step) => {
      let sum = 0;
      for (let y = 8; y < 56; y++)
        for (let at = 4 * (y * size + left + 8); at < 4 * (y * size + left + 56); at += 4)
          sum += Math.abs(albedo[at] - albedo[at + 4 * step]);
      return sum;
    };
    expect(change(0, size)).toBeGreaterThan(2 * change(0, 1));
    expect(change(64, 1)).toBeGreaterThan(2 * change(64, size));
  });

  it("is smoother with glaze or polish, and less metallic with rust", () => {
    const meanOf = (name, recipe) => mean(channel(bake(recipe)[name]));
    const drop = (name, op, key) => meanOf(name, { op, [key]: 0 }) - meanOf(name, { op, [key]: 1 });
    expect(drop("roughness", "tiles", "glaze")).toBeGreaterThan(100);
    expect(drop("roughness", "steelCable", "polish")).toBeGreaterThan(50);
    expect(drop("metallic", "ironChain", "rust")).toBeGreaterThan(200);
  });

  it("cuts a chain out, with holes in its links and no break along it", () => {
    const { albedo, isCutOut } = bake({ op: "ironChain", strands: 1, twist: 0 });
    const rows = Array.from({ length: 48 }, (_, row) =>
      Array.from(channel(albedo.subarray(192 * row, 192 * (row + 1)), 3), (alpha) =>
        alpha > 127 ? "#" : " ",
      ).join(""),
    );
    expect(isCutOut).toBe(true);
    expect(rows.every((row) => /^ +#.* $/.test(row))).toBe(true);
    expect(rows.some((row) => /# +#/.test(row))).toBe(true);
  });

  it("follows the keys that all recipes share", () => {
    const recipe = { op: "masonry", rows: 3, columns: 1 };
    const flat = bake({ ...recipe, normalStrength: 0, occlusionStrength: 0, heightStrength: 0 });
    expect(new Set(new Uint32Array(flat.normal.buffer))).toEqual(new Set([0xffff8080]));
    expect(new Set(flat.occlusion)).toEqual(new Set([255]));
    expect(new Set(channel(flat.height))).toEqual(new Set([128]));

    const metal = bake({ ...recipe, minRoughness: 0.2, maxRoughness: 0.4, metallic: 1 });
    expect(channel(metal.roughness).every((byte) => byte >= 51 && byte <= 102)).toBe(true);
    expect([Math.min(...channel(metal.metallic)), Math.max(...channel(metal.metallic))]).toEqual([0, 255]);

    const small = new Uint32Array(bake({ ...recipe, size: 16 }).albedo.buffer);
    const blocks = new Uint32Array(bake({ ...recipe, pixelSize: 3 }).albedo.buffer);
    expect(
      blocks.every((texel, at) => texel === small[Math.floor(at / 144) * 16 + Math.floor((at % 48) / 3)]),
    ).toBe(true);

    const busyness = (octaves) =>
      mean(stepsOf(bake({ op: "plaster", octaves, trowel: 0, grit: 0 }).height, 48, true));
    expect(busyness(1)).toBeLessThan(busyness(6));
  });

  it("draws a blockout in the colours that it is given", () => {
    const { albedo } = bake({
      op: "blockout",
      texture: "quadrantGrid",
      color: "#102030",
      lineColor: "#ffee00",
      size: 256,
    });
    expect([...albedo.subarray(0, 4)]).toEqual([255, 238, 0, 255]);
    expect([...albedo.subarray(4 * 257 * 60, 4 * 257 * 60 + 4)]).toEqual([16, 32, 48, 255]);
  });
});

describe("bakeMaterial", () => {
  it("gives the same bytes from a worker", async () => {
    for (const recipe of [{ op: "woodFloor", layout: "herringbone" }, { op: "ironChain" }]) {
      const [there, here] = [await bakeMaterial({ ...recipe, size: 48 }), bake(recipe)];
      expect(MAPS.filter((name) => !isSame(there[name], here[name]))).toEqual([]);
      expect([there.size, there.depth, there.isCutOut]).toEqual([48, here.depth, here.isCutOut]);
    }
  });

  it.each([
    [{ op: "tile" }, /options\.op must be one of "woodFloor", "tiles", /],
    [{ op: "tiles", pattern: "hexagons" }, /options\.pattern .*"hexagon"/],
    [{ op: "woodFloor", pattern: "square" }, /options\.pattern/],
    [{ op: "plaster", size: 100_000 }, /options\.size .*4096/],
    [{ op: "thatch", seed: NaN }, /options\.seed/],
    [{ op: "timber", minRoughness: 0.9, maxRoughness: 0.1 }, /options\.minRoughness/],
    [{ layout: "versailles", rows: 32, columns: 12 }, /at most 64/],
  ])("refuses %j", async (recipe, message) => {
    await expectRefusal(() => bakeMaterial(recipe), "invalid-argument", message);
  });

  it("stops at a signal", async () => {
    const stop = new AbortController();
    const baking = bakeMaterial({ op: "thatch", size: 4096 }, { signal: stop.signal });
    stop.abort(new Error("No longer needed"));
    await expect(baking).rejects.toThrow("No longer needed");
  });
});

describe("mapToPng", () => {
  it("keeps every byte, with the first row at the bottom unless told otherwise", async () => {
    const { albedo } = bake({ op: "ironChain" });
    expect(isSame(decode(await mapToPng(albedo, { flipY: false })).data, albedo)).toBe(true);
    const upright = decode(await mapToPng(albedo));
    expect(upright).toMatchObject({ width: 48, height: 48, channels: 4 });
    expect(isSame(upright.data.subarray(0, 192), albedo.subarray(-192))).toBe(true);
  });

  it("refuses what is no square map", async () => {
    for (const map of [new Uint8Array(24), new Uint8Array(0), undefined])
      await expect(mapToPng(map)).rejects.toThrow(/size × size × 4/);
  });
});
