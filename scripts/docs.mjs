/** Writes `docs/reference/` afresh. */
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createReference, FOLDER } from "./reference/pages.mjs";

const { pages, undescribed } = await createReference();
rmSync(FOLDER, { recursive: true, force: true });
for (const [name, text] of Object.entries(pages)) {
  const path = join(FOLDER, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
if (undescribed.length > 0) {
  console.error(`These need a doc comment:\n${undescribed.join("\n")}`);
  process.exitCode = 1;
}
