/** The API reference: a page for each topic, and an index. They are also the record of the public surface. */
import { readFileSync } from "node:fs";
import { format } from "prettier";
import { readDeclarations, readManifest } from "./declarations.mjs";
import { anchorOf, code, fence, link, page, table } from "./markdown.mjs";
import { readPlaces, TOPICS } from "./topics.mjs";

const TYPES_PAGE = "definition-types.md";

/** The types that are inferred from the definition's schema, and the section that has their keys. */
const INFERRED = {
  TerrainLayer: "Terrain layers",
  LayerMask: "Masks",
  Mask: "Masks",
  RasterMask: "Masks",
  RasterEffect: "Effects",
  WaterDefinition: "Water",
  SmokeDefinition: "Smoke",
  ClimateDefinition: "Climate",
  MaterialDefinition: "Materials",
  UndergroundRule: "Underground rules",
  VolumeDefinition: "Volumes",
  SiteDefinition: "Sites",
  RoadDefinition: "Roads",
  PlaceRule: "Places",
  RoadPoint: "Roads",
  ScatterLayer: "Scatter layers",
  PointNode: "Scatter nodes",
  AssetDefinition: "Assets",
  Subgraph: "Subgraphs",
  BiomeDefinition: "Biomes",
  PrefabDefinition: "Prefabs",
};

/** Other types whose values a schema checks, and the page that has their ranges. */
const CHECKED = {
  WorldDefinition: "definition.md",
  Edit: "edits.md",
  Brush: "edits.md",
  BrushShape: "edits.md",
};

const KINDS = ["class", "function", "constant"];
const isValue = ({ kind }) => KINDS.includes(kind);
const rankOf = (one) => (isValue(one) ? KINDS.indexOf(one.kind) : KINDS.length);
const inOrder = (list) =>
  list.toSorted((a, b) => rankOf(a) - rankOf(b) || a.name.localeCompare(b.name, "en"));
const typeScript = async (text) =>
  fence(
    "ts declaration",
    await format(text, { parser: "typescript", printWidth: 110, objectWrap: "collapse" }),
  );

class ApiReference {
  #manifest = readManifest();
  #declarations = readDeclarations();
  #places = readPlaces();

  /** Names and members that have no doc comment. */
  get undescribed() {
    const shown = this.#declarations.filter((one) => !(one.user && this.#isInferred(one)));
    return shown.flatMap(({ name, description, members }) => [
      ...(description ? [] : [name]),
      ...members
        .filter((one) => one.needsDescription && !one.description)
        .map((one) => `${name}.${one.name}`),
    ]);
  }

  async pages() {
    const pages = { "README.md": this.#index(), [TYPES_PAGE]: await this.#typesPage() };
    for (const topic of TOPICS) pages[`api/${topic.file}`] = await this.#topicPage(topic);
    return pages;
  }

  #index() {
    const { exports, bin, types } = this.#manifest;
    const files = (target) =>
      target.types ? Object.entries(target).map(([key, path]) => `${key}: ${code(path)}`) : [code(target)];
    const valuesOf = (topic) => this.#on(topic).filter((one) => isValue(one) && one.entries.length > 0);
    return page(
      "Reference",
      "Every name, key and flag that the package has. Units are metres, seconds, kilograms and radians, and y is up.",
      table(
        ["Page", "Has"],
        [
          [
            link("Definitions", "definition.md"),
            `Every operator and key of a world's definition, and ${link("their types", TYPES_PAGE)}.`,
          ],
          [link("Edits", "edits.md"), "Every brush and other edit."],
          [link("Generators", "generators.md"), "The options of every generator of meshes and materials."],
          [link("The command", "command.md"), "Every command and flag."],
          ...TOPICS.map((topic) => [
            link(topic.title, `api/${topic.file}`),
            valuesOf(topic)
              .map((one) => this.#linkTo(one, "api/"))
              .join(", "),
          ]),
        ],
      ),
      "## Entries",
      "The main entry has all of `core`, which needs no Babylon and no DOM. `worker` is for a worker file of the game's own.",
      table(
        ["Import", "File"],
        Object.entries(exports).map(([path, target]) => [
          code(this.#manifest.name + path.slice(1)),
          files(target).join(", "),
        ]),
      ),
      `Tools that do not read \`exports\` find the types in ${code(types)}.`,
      table(
        ["Command", "File"],
        Object.entries(bin).map((pair) => pair.map(code)),
      ),
    );
  }

  async #topicPage(topic) {
    const all = this.#on(topic).filter((one) => one.entries.length > 0 || !this.#isInferred(one));
    const groups = {
      "Classes and functions": all.filter((one) => one.entries.length > 0 && isValue(one)),
      Types: all.filter((one) => one.entries.length > 0 && !isValue(one)),
      "Types that are not exported": all.filter((one) => one.entries.length === 0),
    };
    const blocks = [`Part of the ${link("reference", "../README.md")}.`];
    blocks.push(
      all
        .filter((one) => one.entries.length > 0)
        .map((one) => this.#linkTo(one, "", topic))
        .join(" · "),
    );
    for (const [heading, group] of Object.entries(groups).filter(([, { length }]) => length > 0))
      blocks.push(`## ${heading}`, await Promise.all(group.map((one) => this.#section(one, topic))));
    return page(topic.title, blocks);
  }

  async #section(declaration, topic) {
    const { name, description, head, text, bases, members, uses } = declaration;
    const links = (list) => list.map((one) => this.#linkTo(one, "", topic)).join(", ");
    const opening = [`### ${code(name)}`, this.#originOf(declaration), description];
    if (name in INFERRED) {
      const keys = link("Its keys", `../definition.md${anchorOf(INFERRED[name])}`);
      return [opening, `${keys}, and ${link("its declaration", `../${TYPES_PAGE}${anchorOf(name)}`)}.`];
    }
    const rows = members.map((one) => [one.signatures.map(code).join("<br>"), one.description]);
    return [
      opening,
      name in CHECKED &&
        `${link("Its keys", `../${CHECKED[name]}`)} have their ranges and defaults on a page of their own.`,
      head && code(head),
      text && (await typeScript(text)),
      bases.length > 0 && `It has the members of ${links(bases)}${rows.length > 0 ? ", and:" : "."}`,
      table(["Member", "Meaning"], rows),
      uses.length > 0 && `See ${links(inOrder(uses))}.`,
    ];
  }

  #originOf({ name, kind, entries }) {
    if (entries.length === 0) return undefined;
    const guide = `${this.#places.get(name).guide}.md`;
    const [, title] = /^# (.*)/.exec(readFileSync(`docs/${guide}`, "utf8"));
    const from = entries.map((entry, index) =>
      code(index > 0 ? entry.replace(this.#manifest.name, "") : entry),
    );
    return `_${kind[0].toUpperCase()}${kind.slice(1)}_ in ${from.join(", ")}. Guide: ${link(title, `../../${guide}`)}.`;
  }

  async #typesPage() {
    const inferred = inOrder(this.#declarations.filter((one) => this.#isInferred(one)));
    const section = async ({ name, description, text, bareText = text }) => [
      `## ${code(name)}`,
      description,
      await typeScript(bareText),
    ];
    return page(
      "The types of a definition",
      `These are inferred from the schema. ${link("Definitions", "definition.md")} says what each key means. Those of a ` +
        "`ResolvedDefinition`, which have their defaults filled in, are not exported by name.",
      await Promise.all(inferred.map(section)),
    );
  }

  #isInferred({ name, user }) {
    return user ? user.name === "ResolvedDefinition" || this.#isInferred(user) : name in INFERRED;
  }

  #topicOf({ name, user }) {
    return user ? this.#topicOf(user) : this.#places.get(name).topic;
  }

  #on(topic) {
    return inOrder(this.#declarations.filter((one) => this.#topicOf(one) === topic));
  }

  #linkTo(declaration, folder, from) {
    const { name, entries } = declaration;
    const topic = this.#topicOf(declaration);
    if (entries.length === 0 && this.#isInferred(declaration))
      return link(code(name), `../${TYPES_PAGE}${anchorOf(name)}`);
    return link(code(name), `${topic === from ? "" : folder + topic.file}${anchorOf(name)}`);
  }
}

export async function createApiPages() {
  const reference = new ApiReference();
  return { pages: await reference.pages(), undescribed: reference.undescribed };
}
