/** The reference of definitions and edits, from the schemas that check them. */
import { convert } from "../definition-schema.mjs";
import { loadDefinitionSchema, loadEditSchema } from "../documented-schema.mjs";
import { isSame, KeyTables, NAME_LENGTH, tagOf } from "./key-tables.mjs";
import { anchorOf, code, link, page } from "./markdown.mjs";

const LEGEND =
  `Part of the ${link("reference", "README.md")}. Units are metres and radians, and y is up. A _name_ is a text of 1 to ` +
  `${NAME_LENGTH} characters, a _colour_ is one such as \`"#5a7d3a"\`, a _flag_ is true or false, and a _range_ is ` +
  "`[least, greatest]` to draw from. A key inside another is required only if that one is given.";

const guides = (titles) =>
  `Guide: ${Object.entries(titles)
    .map(([file, title]) => link(title, `../${file}.md`))
    .join(", ")}.`;
const sectionLink = (text, heading) => link(text, anchorOf(heading));
const variantOf = ({ oneOf }, name) => oneOf.find((variant) => tagOf(variant).name === name);
const namesOf = ({ oneOf }) => oneOf.map((variant) => tagOf(variant).name);

/** The keys that these objects all have, alike. */
function sharedKeys([first, ...others]) {
  const isIn = (other, key) => isSame(other.properties[key], first.properties[key]);
  return Object.keys(first.properties).filter((key) => others.every((other) => isIn(other, key)));
}

function only(schema, keys) {
  return { ...schema, properties: Object.fromEntries(keys.map((key) => [key, schema.properties[key]])) };
}

/** A list of a union's kinds, the keys that they share, and a section for each. `bodyOf` may give one another body. */
export function unionSections(tables, noun, { oneOf }, bodyOf = () => undefined) {
  const shared = sharedKeys(oneOf);
  const headingOf = (variant) => `${code(tagOf(variant).name)} ${noun}`;
  const sections = oneOf.map((variant) => {
    const { key, description } = tagOf(variant);
    if (!description) tables.undescribed.push(headingOf(variant));
    const body = bodyOf(variant) ?? tables.of(headingOf(variant), variant, [key, ...shared]);
    return [`### ${headingOf(variant)}`, description, body];
  });
  const kinds = oneOf.map((variant) => sectionLink(code(tagOf(variant).name), headingOf(variant)));
  return [
    `Its ${code(tagOf(oneOf[0]).key)} is one of ${kinds.join(", ")}.${shared.length > 0 ? ` Every ${noun} has these keys:` : ""}`,
    tables.of(`any ${noun}`, only(oneOf[0], shared)),
    sections,
  ];
}

/** Layers and effects take some of the masks that materials take, and effects give them more keys. */
function maskSections(tables, { ofLayers, ofMaterials, ofEffects }) {
  const lackedBy = (union) =>
    namesOf(ofMaterials)
      .filter((name) => !namesOf(union).includes(name))
      .map(code)
      .join(", ");
  const further = sharedKeys(ofEffects.oneOf).filter((key) => !sharedKeys(ofMaterials.oneOf).includes(key));
  const [kinds, shared, sections] = unionSections(tables, "mask", ofMaterials);
  return [
    `A mask is a smooth step over one measure. Terrain layers cannot take ${lackedBy(ofLayers)}. Effects cannot take ${lackedBy(ofEffects)}.`,
    kinds,
    shared,
    "In an effect it also has these:",
    tables.of("an effect's mask", only(ofEffects.oneOf[0], further)),
    sections,
  ];
}

/** An effect that is also a layer points there. */
function effectSections(tables, effects, layers) {
  return unionSections(tables, "effect", effects, (effect) => {
    const { name } = tagOf(effect);
    const layer = variantOf(layers, name);
    const own = ({ properties }) =>
      Object.entries(properties).filter(([key]) => key !== "where" && key !== "stage");
    if (!layer || !isSame(own(layer), own(effect))) return undefined;
    const target = sectionLink(`the ${code(name)} layer`, `${name} layer`);
    return `It has the keys of ${target}, with a \`where\` and no \`stage\`.`;
  });
}

function definitionPage(root) {
  const {
    terrain,
    water,
    smoke,
    climate,
    biomes,
    materials,
    underground,
    volumes,
    sites,
    roads,
    scatter,
    assets,
    subgraphs,
    places,
    prefabs,
  } = root.properties;
  const layers = terrain.items;
  const effects = variantOf(layers, "bake").properties.effects.items;
  const masks = {
    ofLayers: variantOf(layers, "noise").properties.where.items,
    ofMaterials: materials.items.properties.where.items,
    ofEffects: variantOf(effects, "smooth").properties.where.items,
  };
  const [rule, graph] = scatter.items.anyOf;
  const nodes = graph.properties.nodes.items;
  const keysOf = (schema) => (heading) => tables.of(heading, schema);
  const scatterLayers = (heading) => {
    const shared = sharedKeys([rule, graph]);
    return [
      tables.of(heading, only(rule, shared)),
      "A layer is a rule, with a `spacing` or a `density`:",
      tables.of(heading, rule, shared),
      "Or else it is a graph:",
      tables.of(heading, graph, shared),
    ];
  };

  /** A heading, the schemas that it is about, its guides and its body. */
  const sections = [
    [
      "Terrain layers",
      [layers],
      { definitions: "Worlds", heightmaps: "Heightmaps", landforms: "Landforms", rivers: "Rivers and lakes" },
      () => unionSections(tables, "layer", layers),
    ],
    [
      "Masks",
      Object.values(masks),
      { effects: "Masks, effects and erosion" },
      () => maskSections(tables, masks),
    ],
    [
      "Effects",
      [effects],
      { effects: "Masks, effects and erosion" },
      () => effectSections(tables, effects, layers),
    ],
    ["Water", [water], { water: "Water and climate" }, keysOf(water)],
    ["Smoke", [smoke], { smoke: "Smoke" }, keysOf(smoke)],
    ["Climate", [climate], { water: "Water and climate" }, keysOf(climate)],
    ["Biomes", [biomes.items], { water: "Water and climate" }, keysOf(biomes.items)],
    ["Materials", [materials.items], { materials: "Materials" }, keysOf(materials.items)],
    ["Underground rules", [underground.items], { definitions: "Worlds" }, keysOf(underground.items)],
    [
      "Volumes",
      [volumes.items],
      { definitions: "Worlds", landforms: "Landforms" },
      () => unionSections(tables, "volume", volumes.items),
    ],
    ["Sites", [sites.items], { roads: "Roads and sites" }, keysOf(sites.items)],
    ["Roads", [roads.items], { roads: "Roads and sites" }, keysOf(roads.items)],
    ["Places", [places.items], { places: "Places" }, keysOf(places.items)],
    ["Scatter layers", [scatter.items], { scatter: "Scatter" }, scatterLayers],
    [
      "Scatter nodes",
      [nodes],
      { scatter: "Scatter", "scatter-3d": "Scatter in three dimensions" },
      () => unionSections(tables, "node", nodes),
    ],
    ["Assets", [assets.items], { scatter: "Scatter", plants: "Plant recipes" }, keysOf(assets.items)],
    ["Subgraphs", [subgraphs.items], { scatter: "Scatter" }, keysOf(subgraphs.items)],
    ["Prefabs", [prefabs.items], { prefabs: "Prefabs" }, keysOf(prefabs.items)],
  ];
  const tables = new KeyTables(
    sections.flatMap(([heading, schemas]) =>
      schemas.map((schema) => [schema, sectionLink(heading.toLowerCase(), heading)]),
    ),
  );
  const text = page(
    "Definitions",
    LEGEND,
    sections.map(([heading]) => sectionLink(heading, heading)).join(" · "),
    tables.of("definition", root),
    sections.map(([heading, , titles, bodyOf]) => [`## ${heading}`, guides(titles), bodyOf(heading)]),
  );
  return { text, undescribed: tables.undescribed };
}

function editsPage(edits) {
  const shapes = variantOf(edits, "dig").properties.shape;
  const tables = new KeyTables([
    [shapes, sectionLink("a shape", "Shapes")],
    [variantOf(edits, "stroke").properties.brush, "a brush"],
  ]);
  const text = page(
    "Edits",
    `Part of the ${link("reference", "README.md")}. These are what \`world.edit\` takes. Units are metres, and a _name_ is a text ` +
      `of 1 to ${NAME_LENGTH} characters. ${link("Further limits", "../editing.md#limits")} depend on the world's cell size.`,
    "## Operators",
    guides({ editing: "Editing the ground", items: "Items" }),
    unionSections(tables, "edit", edits),
    "## Shapes",
    unionSections(tables, "shape", shapes),
  );
  return { text, undescribed: tables.undescribed };
}

export async function createSchemaPages() {
  const definition = definitionPage(convert(await loadDefinitionSchema()));
  const edits = editsPage(convert(await loadEditSchema()));
  return {
    pages: { "definition.md": definition.text, "edits.md": edits.text },
    undescribed: [...definition.undescribed, ...edits.undescribed],
  };
}
