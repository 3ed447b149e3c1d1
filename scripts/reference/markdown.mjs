/** The pieces that the reference's pages are made of. */

const NOTICE = "<!-- Written by `npm run docs` from the source. Do not edit. -->";

export const code = (text) => `\`${text}\``;
export const link = (text, target) => `[${text}](${target})`;
export const fence = (language, text) => `\`\`\`${language}\n${text.trim()}\n\`\`\``;

/** As GitHub names a heading. */
export function anchorOf(heading) {
  return `#${heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-")}`;
}

/** A column that is empty in every row is left out. */
export function table(heads, rows) {
  if (rows.length === 0) return undefined;
  const isUsed = (_, column) => rows.some((row) => row[column]);
  const line = (cells) =>
    `| ${cells
      .filter(isUsed)
      .map((cell = "") => cell.replaceAll("|", "\\|"))
      .join(" | ")} |`;
  return [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
}

/** Blocks may be nested in lists, and empty ones are left out. */
export function page(title, ...blocks) {
  return `${[NOTICE, `# ${title}`, ...blocks.flat(Infinity)].filter(Boolean).join("\n\n")}\n`;
}
