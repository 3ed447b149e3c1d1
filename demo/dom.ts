/** Builds elements. Texts become text nodes, so a name from a definition is never read as markup. */

type Child = Node | string | false | undefined;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function iconButton(
  icon: string,
  label: string,
  act: () => void,
  disabled = false,
): HTMLButtonElement {
  return make("button", { className: "icon", title: label, ariaLabel: label, disabled, onclick: act }, icon);
}

export function menu(
  label: string,
  options: readonly string[],
  chosen: number,
  choose: (index: number) => void,
): HTMLSelectElement {
  const select = make("select", { ariaLabel: label }, ...options.map((text) => new Option(text)));
  select.selectedIndex = chosen;
  select.onchange = () => choose(select.selectedIndex);
  return select;
}

export function swatch(color: string): HTMLElement {
  const made = make("i", { className: "swatch" });
  made.style.backgroundColor = color;
  return made;
}

/** Fills a description list. */
export function listFigures(list: HTMLElement, figures: Iterable<readonly [string, string]>): void {
  list.replaceChildren(
    ...[...figures].map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
}

/** Hands a file to the browser's downloads. */
export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
