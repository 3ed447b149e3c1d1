import { describe, expect, it } from "vitest";
import { MemorySink, presets, Streamer, World } from "../../src/core.ts";
import { square, WOODED } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { FLAT } from "../support/worlds.js";

const seeds = { op: "jitter", density: 1 };
const graph = (...nodes) => ({ scatter: [{ name: "a", nodes }] });
const rule = (keys) => ({ scatter: [{ name: "a", density: 1, ...keys }] });
const text = (name) => ({ op: "attribute", name, input: "jitter", attribute: "loot", choices: ["gold"] });
const calling = (call, ...nodes) => ({
  ...graph({ op: "subgraph", name: "call", graph: "g", ...call }),
  subgraphs: [{ name: "g", parameters: { gap: 2 }, nodes }],
});

describe("a definition is refused, by the node's name,", () => {
  it.each([
    ["an unknown asset", rule({ asset: "oak" }), /"a\/asset" places the unknown asset "oak".*"broadleaf"/],
    ["an unknown material", rule({ materials: ["moss"] }), /"a\/points".*\("soil"\), got "moss"/],
    ["an unknown layer", rule({ avoid: { roads: 2 } }), /"a\/exclude" reads "roads".*\("a"\)/],
    ["an unknown input", graph(seeds, { op: "thin", input: "seeds" }), /"a\/thin" reads "seeds".*"jitter"/],
    ["no input", graph({ op: "thin" }), /"a\/thin" needs points/],
    ["no spacing and no density", rule({ density: undefined }), /"a\/points" needs a "spacing"/],
    [
      "two nodes of one name",
      graph(seeds, { op: "thin", name: "jitter" }),
      /"a\/jitter" has the name of another/,
    ],
    [
      "two layers of one name",
      { scatter: [...rule().scatter, ...rule().scatter] },
      /scatter\[1\].name must be unique/,
    ],
    [
      "a cycle of nodes",
      graph({ op: "thin", name: "x", input: "y" }, { op: "thin", name: "y" }),
      /"a\/x" reads itself: a\/x ← a\/y ← a\/x/,
    ],
    [
      "a cycle of layers",
      { scatter: [...rule({ avoid: { b: 1 } }).scatter, ...rule({ name: "b", avoid: { a: 1 } }).scatter] },
      /reads itself: a\/exclude ← b\/vary ← b\/exclude ← a\/vary ← a\/exclude/,
    ],
    [
      "a cycle of subgraphs",
      calling({}, { op: "subgraph", graph: "g" }),
      /"a\/call\/subgraph" closes a cycle.*g → g/,
    ],
    ["an unknown subgraph", calling({ graph: "h" }, seeds), /"a\/call" calls "h"/],
    [
      "an unknown parameter",
      calling({ with: { gp: 1 } }, seeds),
      /"a\/call" sets the unknown parameter "gp".*"gap"/,
    ],
    [
      "a parameter of another type",
      calling({ with: { gap: "2" } }, seeds),
      /"a\/call" must set "gap".*number/,
    ],
    [
      "a parameter out of range",
      calling({ with: { gap: -1 } }, { op: "grid", spacing: "$gap" }),
      /"a\/call".*nodes\[0\].spacing must be a number/,
    ],
    [
      "a text where a number is needed",
      graph(seeds, text(), { op: "remap", attribute: "loot", to: [0, 1] }),
      /"a\/remap" needs numbers.*"loot" is a string/,
    ],
    [
      "an unknown attribute",
      graph(seeds, { op: "remap", attribute: "age", to: [0, 1] }),
      /"a\/remap" reads the attribute "age"/,
    ],
    [
      "a union of two types",
      graph(seeds, text("x"), { ...text("y"), choices: [1] }, { op: "union", inputs: ["x", "y"] }),
      /"a\/union" joins.*"loot" is a string.*number/,
    ],
    [
      "a billion points per square metre",
      rule({ density: 1e9 }),
      /scatter\[0\].density must be .* 0 to 256, got 1000000000/,
    ],
    ["a spacing of nothing", rule({ spacing: 0 }), /scatter\[0\].spacing must be a number from 0.0625/],
    ["a misspelt key", rule({ densty: 1 }), /scatter\[0\].densty is not a known key/],
    [
      "a range the wrong way round",
      rule({ scale: [2, 1] }),
      /scatter\[0\].scale must have its smaller number first/,
    ],
    [
      "an unknown operator",
      graph({ op: "poisson" }),
      /scatter\[0\].nodes\[0\].op must be one of .*"blueNoise"/,
    ],
    [
      "a parameter that a save could not give back",
      { subgraphs: [{ name: "g", parameters: { kinds: new Map([["oak", 1]]) }, nodes: [seeds] }] },
      /subgraphs\[0\].parameters.kinds must be plain JSON/,
    ],
    [
      "solid cover",
      { assets: [{ name: "hay", recipe: "grass", collider: { radius: 1, height: 1 } }] },
      /"hay" is cover/,
    ],
  ])("for %s", async (_, keys, message) => {
    await expectRefusal(() => World.create({ ...FLAT, ...keys }), "invalid-definition", message);
  });

  it("when its clusters come to a billion points", async () => {
    const brood = { op: "cluster", count: [100, 100], radius: 1 };
    await expectRefusal(
      () => World.create({ ...FLAT, ...graph(seeds, brood, brood, brood) }),
      "limit-exceeded",
      /"a\/cluster3" would handle about 1.0e\+9 points/,
    );
  });

  it("when subgraphs unfold without end", async () => {
    const call = (level) => ({ op: "subgraph", graph: `g${level}` });
    const subgraphs = Array.from({ length: 40 }, (_, level) => ({
      name: `g${level}`,
      nodes: level === 39 ? [seeds] : [call(level + 1), call(level + 1)],
    }));
    await expectRefusal(
      () => World.create({ ...FLAT, ...graph(call(0)), subgraphs }),
      "limit-exceeded",
      /over 2048 nodes/,
    );
  });
});

it("a stream is refused that would have to announce a billion items", async () => {
  const world = await World.create({ ...FLAT, ...rule({ density: 13, range: 4000 }) });
  await expectRefusal(
    () => new Streamer(world, new MemorySink()),
    "limit-exceeded",
    /1.0e\+9 points around each source.*lower its range/,
  );
});

describe("a query is refused", () => {
  it("for an area of a billion points, an unknown layer, or a bad area", async () => {
    const world = await World.create(presets.temperate());
    await expectRefusal(
      () => world.scatterIn(square(0, 0, 16_000), "grass"),
      "limit-exceeded",
      /1.0e\+9 points.*smaller area/,
    );
    await expectRefusal(
      () => world.scatterIn(square(0, 0, 1), "tree"),
      "invalid-argument",
      /"trees".*got "tree"/,
    );
    await expectRefusal(() => world.scatterIn(square(0, NaN, 1)), "invalid-argument", /area.minZ/);
    await expectRefusal(() => world.scatterIn(square(0, 0, -1)), "invalid-argument", /area.maxX/);
    expect(world.scatterIn(square(0, 0, 0))).toEqual([]);
  });

  it("and so is the removal of an id that no layer makes, with the rest of its list", async () => {
    const world = await World.create(WOODED);
    const [{ id }] = world.scatterIn(square(0, 0, 30), "trees");
    const edits = [id, "tree 12"].map((id) => ({ op: "removeScatter", id }));
    await expectRefusal(
      () => world.edit(edits),
      "invalid-edit",
      /edits\[1\].id must be the id of .*"tree 12"/,
    );
    expect(world.scatterItem(id).id).toBe(id);
  });
});
