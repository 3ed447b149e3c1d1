/** What grows in the wooded presets. */
import type { ScatterLayer } from "../../features/scatter/layers.js";
import type { WorldDefinition } from "../definition.js";
import { awayFromOrigin, boulders } from "./parts.js";

type Plants = Pick<WorldDefinition, "assets" | "scatter">;

/** No forest is drier. It needs no ground, so it spares half of the points the weighing of materials. */
const dampEnough = () => ({ by: "moisture", from: 0.47, to: 0.47 }) as const;

function trees(inWoods: Record<string, number>, alone: string): ScatterLayer {
  return {
    name: "trees",
    nodes: [
      { op: "blueNoise", name: "sites", spacing: 4.8 },
      { op: "filter", name: "woods", where: [dampEnough()], materials: ["forest"] },
      { op: "asset", name: "wooded", asset: inWoods },
      { op: "remap", input: "sites", to: [0, 0.025] },
      { op: "thin" },
      {
        op: "filter",
        name: "strays",
        materials: ["grass"],
        where: [awayFromOrigin(), { by: "noise", wavelength: 170, from: 0, to: 0.3 }],
      },
      { op: "asset", name: "lone", asset: alone },
      { op: "union", inputs: ["wooded", "lone"] },
      {
        op: "vary",
        rotation: [0, 6.28],
        scale: [0.65, 1.25],
        tilt: 0.05,
        tint: ["#ffffff", "#fff0cc"],
        brightness: [0.85, 1.3],
      },
    ],
  };
}

function undergrowth(open: string[]): ScatterLayer[] {
  return [
    boulders(0.004, { by: "noise", wavelength: 90, from: -0.1, to: 0.35 }),
    {
      name: "bushes",
      asset: "bush",
      spacing: 2.5,
      density: 0.02,
      materials: ["forest", "grass"],
      where: [awayFromOrigin(), { by: "noise", wavelength: 60, from: 0.1, to: 0.45 }],
      scale: [0.6, 1.5],
      brightness: [0.85, 1.25],
    },
    {
      name: "ferns",
      asset: "fern",
      density: 0.3,
      materials: ["forest"],
      where: [dampEnough(), { by: "noise", wavelength: 22, from: -0.2, to: 0.3 }],
      scale: [0.7, 1.4],
      align: 0.5,
      brightness: [0.8, 1.2],
    },
    ...(["daisy", "buttercup"] as const).map((asset): ScatterLayer => ({
      name: asset === "daisy" ? "daisies" : "buttercups",
      asset,
      density: 0.6,
      materials: [...open],
      where: [{ by: "noise", wavelength: 26, octaves: 3, from: 0.05, to: 0.5 }],
      scale: [0.8, 1.25],
      tilt: 0.2,
    })),
    {
      name: "grass",
      nodes: [
        { op: "mask", name: "tufts", density: 4, materials: [...open] },
        {
          op: "density",
          name: "lushness",
          where: [{ by: "noise", wavelength: 7, octaves: 3, from: -0.5, to: 0.55 }],
        },
        { op: "remap", into: "scale", to: [0.72, 1.3] },
        {
          op: "vary",
          rotation: [0, 6.28],
          scale: [0.8, 1.15],
          tint: ["#ffffff", "#fffae6"],
          brightness: [0.94, 1.1],
        },
        { op: "align", amount: 0.7 },
      ],
    },
  ];
}

function flowers(): Plants["assets"] {
  return [
    { name: "daisy", recipe: "flower" },
    { name: "buttercup", recipe: "flower", accent: "#e8c52e" },
  ];
}

export function temperatePlants(): Plants {
  return {
    assets: flowers(),
    scatter: [
      trees({ broadleaf: 70, conifer: 28, dead: 2 }, "broadleaf"),
      ...undergrowth(["grass", "meadow", "heath"]),
    ],
  };
}

export function alpinePlants(): Plants {
  return {
    assets: flowers(),
    scatter: [trees({ conifer: 97, dead: 3 }, "conifer"), ...undergrowth(["grass", "pasture"])],
  };
}
