/** A JSON value as a tree of controls. It knows no operator and no key: all comes from the JSON Schema. */
import { BIOMES } from "babylon-worldstream/core";
import { iconButton, make, menu, swatch } from "../dom.js";
import { itemSlot, itemsOf, keySlot, type Slot } from "./draft.js";
import { formatNumber } from "./format.js";
import { inputsFor, jsonInput, NAMES_LIST } from "./inputs.js";
import { placeOfLayer } from "./layers.js";
import {
  branchesOf,
  branchIndexOf,
  branchNamesOf,
  hasShape,
  isKeys,
  moveToBranch,
  propertiesOf,
  resolve,
  startingValue,
  tagOf,
  type Keys,
  type Schema,
} from "./schema.js";

/** How a value is headed, which is for its parent to say. */
interface Heading {
  readonly label: string | HTMLElement;
  readonly actions: HTMLElement[];
}

interface FormOptions {
  /** The outermost keys that have controls of their own. */
  readonly elsewhere?: readonly string[];
  /** A key without a default gets a row too, unless it is advanced. Otherwise a menu offers it. */
  readonly listsUnsetKeys?: boolean;
}

function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
}

/** What tells a closed folder from its neighbours. */
function glimpseOf(value: unknown): (Node | string)[] {
  if (Array.isArray(value)) return [String(value.length)];
  if (!isKeys(value)) return [];
  const texts = Object.values(value).filter((part) => typeof part === "string");
  const color = texts.find((text) => /^#[0-9a-f]{6}$/i.test(text));
  const words = new Set([value.name, ...texts.filter((text) => !text.startsWith("#"))]);
  const [title, ...others] = [...words].filter((word) => typeof word === "string");
  const numbers = Object.entries(value).flatMap(([key, part]) =>
    typeof part === "number" ? [`${key} ${formatNumber(part, 3)}`] : [],
  );
  return [
    ...(color ? [swatch(color)] : []),
    make("b", {}, title),
    [...others, ...numbers].slice(0, 3).join(" · "),
  ];
}

/** The names of the definition's own things, which other keys refer to. */
function namesIn(value: unknown, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > 4) return [];
  const own = isKeys(value) && typeof value.name === "string" ? [value.name] : [];
  return [...own, ...Object.values(value).flatMap((part) => namesIn(part, depth + 1))];
}

export class Form {
  readonly #container: HTMLElement;
  readonly #schema: Schema;
  readonly #root: Slot;
  readonly #options: FormOptions;
  /** The paths of the open folders. A closed one has no controls yet. */
  #open = new Set(["terrain"]);
  #refreshers: (() => void)[] = [];
  #faultPath = "";

  constructor(container: HTMLElement, schema: Schema, root: Slot, options: FormOptions) {
    this.#schema = schema;
    this.#container = container;
    this.#root = root;
    this.#options = options;
  }

  /** Makes all controls anew. */
  render(): void {
    const focused = this.#container.contains(document.activeElement) && document.activeElement?.ariaLabel;
    const { scrollTop } = this.#container;
    const names = make("datalist", { id: NAMES_LIST });
    this.#refreshers = [
      () =>
        names.replaceChildren(
          ...[...new Set([...namesIn(this.#root.get()), ...BIOMES])].map((name) => new Option(name)),
        ),
    ];
    this.#container.replaceChildren(...this.#keys(this.#schema, this.#root, this.#options.elsewhere), names);
    this.refresh();
    this.#container.scrollTop = scrollTop;
    const controls = [...this.#container.querySelectorAll<HTMLElement>("[aria-label]")];
    controls.find(({ ariaLabel }) => ariaLabel === focused)?.focus({ preventScroll: true });
  }

  /** Follows a changed value and keeps the controls, one of which may be under a click just now. */
  refresh(): void {
    for (const refresher of this.#refreshers) refresher();
  }

  /** Marks the place that a refusal's message starts with. An empty message clears the mark. */
  markFault(message: string): void {
    this.#faultPath = message.split(" ")[0];
    this.refresh();
  }

  get hasFault(): boolean {
    return this.#container.querySelector(".fault") !== null;
  }

  revealFault(): void {
    for (const { index } of `${this.#faultPath}.`.matchAll(/[.[]/g))
      this.#open.add(this.#faultPath.slice(0, index));
    this.render();
    [...this.#container.querySelectorAll(".fault")].at(-1)?.scrollIntoView({ block: "center" });
  }

  #reshape(slot: Slot, value: unknown, opening?: string): void {
    if (opening) this.#open.add(opening);
    slot.set(value);
    this.render();
  }

  #follow(refresher: () => void): void {
    this.#refreshers.push(refresher);
    refresher();
  }

  #control(declared: Schema, slot: Slot, heading: Heading): HTMLElement {
    if (!hasShape(declared, slot.get()))
      return this.#row(
        declared,
        slot,
        heading,
        jsonInput(slot, () => this.render()),
      );

    const branches = branchesOf(declared);
    const chosen = branchIndexOf(declared, slot.get());
    const schema = branches[chosen] ?? declared;
    const switches = (branches.length > 0 ? [branchNamesOf(declared)] : []).map((names) =>
      menu(`${slot.path} kind`, names, chosen, (index) =>
        this.#reshape(slot, moveToBranch(branches[index], slot.get(), slot.key), slot.path),
      ),
    );
    const inputs = inputsFor(schema, slot);
    if (inputs) {
      for (const select of switches) select.classList.add("form-switch");
      return this.#row(declared, slot, heading, [...inputs, ...switches]);
    }
    return this.#folder(declared, slot, heading, () => [
      ...switches.map((select) =>
        make(
          "div",
          { className: "row" },
          make("span", { className: "label" }, tagOf(schema)?.key ?? "form"),
          make("span", { className: "inputs" }, select),
          make("span", { className: "actions" }),
        ),
      ),
      ...(schema.type === "array"
        ? this.#items(schema, slot)
        : schema.properties
          ? this.#keys(schema, slot)
          : this.#table(schema, slot)),
    ]);
  }

  #head(
    tag: "div" | "summary",
    schema: Schema,
    slot: Slot,
    heading: Heading,
    middle: HTMLElement,
  ): HTMLElement {
    const label = make("span", { className: "label", title: schema.description ?? "" }, heading.label);
    const actions = make("span", { className: "actions" }, ...heading.actions);
    const head = make(tag, { className: "row" }, label, middle, actions);
    this.#follow(() => {
      head.classList.toggle("default", !slot.isSet());
      head.classList.toggle("fault", isWithin(this.#faultPath, slot.path));
    });
    return head;
  }

  #row(schema: Schema, slot: Slot, heading: Heading, inputs: HTMLElement[]): HTMLElement {
    return this.#head("div", schema, slot, heading, make("span", { className: "inputs" }, ...inputs));
  }

  #folder(schema: Schema, slot: Slot, heading: Heading, createRows: () => HTMLElement[]): HTMLElement {
    const glimpse = make("span", { className: "glimpse" });
    this.#follow(() => glimpse.replaceChildren(...glimpseOf(slot.get())));
    const summary = this.#head("summary", schema, slot, heading, glimpse);
    summary.ariaLabel = slot.path;
    const rows = make("div", { className: "rows" });
    const folder = make("details", {}, summary, rows);
    const show = (): void => {
      folder.open = this.#open.has(slot.path);
      if (folder.open && !rows.hasChildNodes()) rows.append(...createRows());
    };
    summary.onclick = (event) => {
      event.preventDefault();
      if (event.target instanceof HTMLButtonElement) return;
      if (!this.#open.delete(slot.path)) this.#open.add(slot.path);
      show();
    };
    show();
    return folder;
  }

  #adder(label: string, slot: Slot, options: readonly string[], add: (index: number) => void): HTMLElement {
    const select = menu(`Add to ${slot.path || "the definition"}`, [`+ ${label}`, ...options], 0, (index) =>
      add(index - 1),
    );
    select.className = "adder";
    select.options[0].hidden = true;
    return select;
  }

  #addButton(label: string, slot: Slot, add: () => void): HTMLElement {
    return make(
      "button",
      { className: "adder", ariaLabel: `Add to ${slot.path}`, onclick: add },
      `+ ${label}`,
    );
  }

  /** A key with a default is shown, unless it is advanced. One without is offered, and one that is not known can be removed. */
  #keys(schema: Schema, parent: Slot, skipped: readonly string[] = []): HTMLElement[] {
    const properties = propertiesOf(schema);
    for (const key of Object.keys(parent.get() as Keys)) if (!properties.has(key)) properties.set(key, {});
    const rows: HTMLElement[] = [];
    const offered: [Slot, Schema][] = [];
    for (const [key, part] of properties) {
      if (part.const !== undefined || skipped.includes(key)) continue;
      const slot = keySlot(parent, key, part.default);
      if (slot.get() === undefined && this.#options.listsUnsetKeys && !part.advanced) {
        const onclick = (): void => this.#reshape(slot, startingValue(part, key), slot.path);
        const button = make("button", { ariaLabel: `Set ${slot.path}`, onclick }, "automatic");
        rows.push(this.#row(part, slot, { label: key, actions: [] }, [button]));
        continue;
      }
      if (slot.get() === undefined || (part.advanced && !slot.isSet())) {
        offered.push([slot, part]);
        continue;
      }
      const [icon, verb] = part.default === undefined ? ["×", "Remove"] : ["↺", "Reset"];
      const remove = iconButton(icon, `${verb} ${slot.path}`, () => this.#reshape(slot, undefined));
      rows.push(
        this.#control(part, slot, { label: key, actions: schema.required?.includes(key) ? [] : [remove] }),
      );
    }
    if (offered.length === 0) return rows;
    const keys = offered.map(([{ key }]) => key);
    const adder = this.#adder("key", parent, keys, (index) => {
      const [slot, part] = offered[index];
      this.#reshape(slot, startingValue(part, slot.key), slot.path);
    });
    return [...rows, adder];
  }

  /** `order` has the old index of each new entry, with those `added` counted on from the end. Open folders move with their entries. */
  #rearrange(list: Slot, order: readonly number[], added: readonly unknown[] = []): void {
    const moved = [...this.#open].flatMap((path) => {
      if (!path.startsWith(`${list.path}[`)) return [path];
      const [, old, rest] = /^\[(\d+)\](.*)$/s.exec(path.slice(list.path.length)) ?? [];
      return order.includes(Number(old)) ? [`${list.path}[${order.indexOf(Number(old))}]${rest}`] : [];
    });
    this.#open = new Set(moved);
    const items = [...itemsOf(list), ...added];
    this.#reshape(
      list,
      order.map((old) => items[old]),
    );
  }

  #items({ items, minItems = 0, maxItems = Infinity }: Schema, list: Slot): HTMLElement[] {
    const schema = resolve(items);
    const indices = [...itemsOf(list).keys()];
    const count = indices.length;
    const splice =
      (start: number, removed: number, ...put: number[]) =>
      () =>
        this.#rearrange(list, [...indices.slice(0, start), ...put, ...indices.slice(start + removed)]);
    const rows = indices.map((at) => {
      const slot = itemSlot(list, at);
      const actions = [
        iconButton("↑", `Move ${slot.path} up`, splice(at - 1, 2, at, at - 1), at === 0),
        iconButton("↓", `Move ${slot.path} down`, splice(at, 2, at + 1, at), at === count - 1),
        iconButton("❐", `Duplicate ${slot.path}`, splice(at, 0, at), count >= maxItems),
        iconButton("×", `Remove ${slot.path}`, splice(at, 1), count <= minItems),
      ];
      const row = this.#control(schema, slot, { label: String(at), actions });
      row.classList.add("entry");
      return row;
    });
    if (count >= maxItems) return rows;

    const add = (kind: Schema): void => {
      const item = startingValue(kind, list.key, count);
      const at = list.path === "terrain" ? placeOfLayer(itemsOf(list), item) : count;
      this.#open.add(itemSlot(list, count).path);
      this.#rearrange(list, [...indices.slice(0, at), count, ...indices.slice(at)], [item]);
    };
    const kinds = branchesOf(schema);
    if (kinds.length === 0) return [...rows, this.#addButton("entry", list, () => add(schema))];
    return [...rows, this.#adder("entry", list, branchNamesOf(schema), (index) => add(kinds[index]))];
  }

  /** An object whose keys are the user's own names. */
  #table({ additionalProperties }: Schema, table: Slot): HTMLElement[] {
    const schema = resolve(typeof additionalProperties === "object" ? additionalProperties : {});
    const entries = () => Object.entries(table.get() as Keys);
    const rows = entries().map(([key]) => {
      const slot = keySlot(table, key);
      const label = make("input", { value: key, ariaLabel: `Rename ${slot.path}`, spellcheck: false });
      label.setAttribute("list", NAMES_LIST);
      label.onchange = () => {
        if (keySlot(table, label.value).isSet()) return void (label.value = key);
        this.#reshape(
          table,
          Object.fromEntries(entries().map(([old, value]) => [old === key ? label.value : old, value])),
        );
      };
      const remove = iconButton("×", `Remove ${slot.path}`, () => this.#reshape(slot, undefined));
      return this.#control(schema, slot, { label, actions: [remove] });
    });
    const add = (): void => {
      let number = 1;
      while (keySlot(table, `new ${number}`).isSet()) number++;
      this.#reshape(keySlot(table, `new ${number}`), 1);
    };
    return [...rows, this.#addButton("name", table, add)];
  }
}
