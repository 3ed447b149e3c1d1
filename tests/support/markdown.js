/** The project's Markdown pages, parsed. */
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import GithubSlugger from "github-slugger";
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });

function readPage(root, path) {
  const tokens = markdown.parse(readFileSync(join(root, path), "utf8"), {});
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

export function readPages(root = ".") {
  const docs = readdirSync(join(root, "docs"), { recursive: true });
  return [...readdirSync(root), ...docs.map((name) => `docs/${name.replaceAll("\\", "/")}`)]
    .filter((path) => path.endsWith(".md"))
    .map((path) => readPage(root, path));
}

/** A page's links to other files and to its own headings. */
export function linksOf({ path, links }) {
  return links
    .filter((link) => !URL.canParse(link))
    .map((link) => {
      const [file, anchor] = decodeURI(link).split("#");
      return { path, link, anchor, target: file ? posix.join(posix.dirname(path), file) : path };
    });
}
