/** The project's Markdown pages, parsed. */
import { readdirSync, readFileSync } from "node:fs";
import GithubSlugger from "github-slugger";
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });

function readPage(path) {
  const tokens = markdown.parse(readFileSync(path, "utf8"), {});
  const slugger = new GithubSlugger();
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === "heading_open");
  const inlines = tokens.flatMap(({ children }) => children ?? []);
  return {
    path,
    anchors: headings.map(({ children }) => slugger.slug(children.map(({ content }) => content).join(""))),
    links: inlines.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []),
    /** `line` is that of a block's opening fence, counted from 1. */
    blocks: tokens
      .filter(({ type }) => type === "fence")
      .map(({ info, content, map }) => ({ path, language: info, text: content, line: map[0] + 1 })),
  };
}

export function readPages() {
  const docs = readdirSync("docs", { recursive: true }).map((name) => `docs/${name.replaceAll("\\", "/")}`);
  return [...readdirSync("."), ...docs].filter((path) => path.endsWith(".md")).map(readPage);
}
