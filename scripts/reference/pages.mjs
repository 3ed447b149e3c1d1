/** All pages of the reference. It reads `dist/`, so build first. */
import { createApiPages } from "./api-pages.mjs";
import { createCommandPage } from "./command-page.mjs";
import { createGeneratorPages } from "./generator-pages.mjs";
import { createSchemaPages } from "./schema-pages.mjs";

export const FOLDER = "docs/reference";

/** `pages` has their texts by their paths in the folder, and `undescribed` all that lacks a doc comment. */
export async function createReference() {
  const parts = [
    await createApiPages(),
    await createSchemaPages(),
    createGeneratorPages(),
    createCommandPage(),
  ];
  return {
    pages: Object.assign({}, ...parts.map(({ pages }) => pages)),
    undescribed: parts.flatMap(({ undescribed }) => undescribed),
  };
}
