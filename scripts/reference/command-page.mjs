/** The reference of the command, from the help of the built one. */
import { execFileSync } from "node:child_process";
import { anchorOf, code, fence, link, page, table } from "./markdown.mjs";

/** The paragraphs of a help text, each as its lines. */
function helpFor(...command) {
  const text = execFileSync(process.execPath, ["dist/cli.js", ...command, "--help"], { encoding: "utf8" });
  return text
    .trim()
    .split("\n\n")
    .map((paragraph) => paragraph.split("\n"));
}

const columnsOf = (lines) => lines.map((line) => line.trim().split(/ {2,}/));

export function createCommandPage() {
  const [[usage], [, ...commands], notes] = helpFor();
  const names = columnsOf(commands).map(([name]) => name);
  /** The command under which each group of flags first stands. */
  const firsts = new Map();

  const flagsOf = (name, [heading, ...lines]) => {
    if (heading === "Examples:") return fence("sh", lines.map((line) => line.trim()).join("\n"));
    const rows = columnsOf(lines);
    const key = JSON.stringify(rows);
    if (firsts.has(key))
      return `${heading} as for ${link(code(firsts.get(key)), anchorOf(firsts.get(key)))}.`;
    firsts.set(key, name);
    return table(
      [heading.slice(0, -1), "Meaning"],
      rows.map(([flag, help]) => [code(flag), help]),
    );
  };
  const sections = names.map((name) => {
    const [[line], summary, ...groups] = helpFor(name);
    return [
      `## ${code(name)}`,
      code(line.replace("Usage: ", "")),
      summary.join("\n"),
      groups.map((group) => flagsOf(name, group)),
    ];
  });

  const text = page(
    "The command",
    `Part of the ${link("reference", "README.md")}. Guide: ${link("The command line", "../command-line.md")}.`,
    code(usage.replace("Usage: ", "")),
    notes.join("\n"),
    sections,
  );
  return { pages: { "command.md": text }, undescribed: [] };
}
