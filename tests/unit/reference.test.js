/** `docs/reference/` is the record of the public surface: every name, member, type, key, flag and entry. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { readDeclarations } from "../../scripts/reference/declarations.mjs";
import { createReference, FOLDER } from "../../scripts/reference/pages.mjs";

const ADVICE = "If the change is meant, and breaks no program or file of a release, run `npm run docs`";

describe("the reference", () => {
  let reference;
  beforeAll(async () => (reference = await createReference()), 120_000);

  it("is what the built package and its schemas give", () => {
    const files = readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith(".md"));
    expect(files.map((name) => name.replaceAll("\\", "/")).sort(), ADVICE).toEqual(
      Object.keys(reference.pages).sort(),
    );
    for (const [name, text] of Object.entries(reference.pages))
      expect.soft(text, `${name} differs. ${ADVICE}`).toBe(readFileSync(`${FOLDER}/${name}`, "utf8"));
  });

  it("describes every export, member, operator and key", () => {
    expect(reference.undescribed).toEqual([]);
  });

  it("has the very classes, functions and constants that each entry gives at run time", () => {
    const entries = ["", "/core", "/meshes", "/textures", "/worker"].map(
      (path) => `babylon-worldstream${path}`,
    );
    const values = readDeclarations().filter(({ kind }) => kind !== "type" && kind !== "interface");
    const declared = entries.map((entry) =>
      values
        .filter((one) => one.entries.includes(entry))
        .map(({ name }) => name)
        .sort(),
    );
    const code = `
      const modules = await Promise.all(${JSON.stringify(entries)}.map((entry) => import(entry)));
      console.log(JSON.stringify(modules.map(Object.keys)));`;
    expect(JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", code]))).toEqual(declared);
  });
});
