/** The contact sheets of `docs/baking-materials.md`. */
import { generator } from "../../src/generators/materials/material.generator.ts";
import { writeContactSheet } from "./contact-sheet.mjs";
import { lightMaterial } from "./light-material.mjs";

/** A cell's label is its recipe's values. */
function sheet(name, recipes, side, columns) {
  const cells = recipes.map(({ op, ...keys }) => {
    const values = Object.entries(keys).map(([key, value]) =>
      typeof value === "string" ? value : `${key} ${value}`,
    );
    const label = [...(name === "building-materials" ? [op] : []), ...values].join(", ");
    return { label, size: side, texels: lightMaterial(generator.run({ op, ...keys, size: 3 * side }), side) };
  });
  return writeContactSheet(`docs/${name}.jpg`, cells, columns);
}

const pairs = (text, make) => text.split(/\s+/).map((pair) => make(...pair.split(":")));

const floors = pairs(
  `planks:oak staggered:pine herringbone:oak chevron:walnut parquet:cherry
   basket:teak diagonal:ash ladder:maple finger:teak versailles:oak herringbone:ebony`,
  (layout, wood) => ({ op: "woodFloor", layout, wood }),
);
await sheet("woods", [...floors, { op: "woodFloor", wood: "pine", stain: 0.6, wear: 0.8 }], 280, 4);

const tiles = pairs(
  `square:encaustic checker:marble diamond:ceramic hexagon:terracotta subway:subway
   brick:slate stack:jade mosaic:mosaic basket:marble herringbone:black
   octagon:porcelain fishScale:jade scallop:ceramic pinwheel:terracotta windmill:ceramic
   star:terracotta moroccan:cobalt cobble:slate arabesque:cobalt terrazzo:ceramic`,
  (pattern, palette) => ({ op: "tiles", pattern, palette }),
);
await sheet("tiles", tiles, 200, 5);

const buildings = [
  ...["brick", "ashlar", "rubble"].map((style) => ({ op: "masonry", style })),
  { op: "masonry", bond: "flemish", moss: 0.4 },
  { op: "plaster", wear: 0.75 },
  { op: "timber" },
  { op: "timber", boards: 5, weathering: 0.8 },
  { op: "thatch" },
  ...["clay", "slate", "shingles"].map((style) => ({ op: "roofTiles", style })),
  { op: "roofTiles", shape: "round" },
  ...["steelCable", "ironChain", "hempRope"].map((op) => ({ op })),
];
await sheet("building-materials", buildings, 216, 5);

const blockouts = pairs(
  `labelledGrid:dark quadrantGrid:light subdividedGrid:purple panelGrid:orange faintGrid:green diagonalGrid:red
   fineDiagonalGrid:dark checker:light fineChecker:purple stairs:orange door:green window:red crosses:dark`,
  (texture, palette) => ({ op: "blockout", texture, palette }),
);
await sheet("blockout-textures", blockouts, 140, 7);
