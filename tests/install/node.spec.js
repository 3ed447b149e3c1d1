/** The package in Node: its types, a server, the command, and an install from git. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as plain } from "@playwright/test";
import { linksOf, readPages } from "../support/markdown.js";
import { expect, test } from "./fixtures.js";
import { Project, REPOSITORY } from "./project.js";

const TSC = `node "${join(REPOSITORY, "node_modules/typescript/bin/tsc")}"`;
const TSC_FLAGS = "--strict --skipLibCheck --verbatimModuleSyntax --module nodenext --target es2022";

test("a strictly typed program streams under NullEngine", { tag: "@quick" }, ({ project }) => {
  project.copy("tests/install/node", "node");
  project.run(`${TSC} ${TSC_FLAGS} game.ts`, "node");
  expect(project.run("node game.js", "node")).toMatch(/\d+ chunks on SIMD kernels in workers/);
  expect(existsSync(project.path("node_modules/babylon-worldstream/dist/index.js.map"))).toBe(true);
});

test(
  "a Havok server rests a ball on the ground, and then in the pit dug under it",
  { tag: "@quick" },
  ({ project }) => {
    project.copy("tests/install/node", "node");
    const { onGround, inPit, depth } = JSON.parse(
      project.run("node server.js", "node").trim().split("\n").at(-1),
    );
    expect(onGround).toBeCloseTo(0.5, 1);
    expect(inPit).toBeCloseTo(0.5, 1);
    expect(depth).toBeGreaterThan(1.5);
  },
);

test("the manual comes with the package, and none of its links is dead", { tag: "@quick" }, ({ project }) => {
  const root = project.path("node_modules/babylon-worldstream");
  const pages = readPages(root);
  expect(pages.map(({ path }) => path)).toEqual(
    expect.arrayContaining(["README.md", "CHANGELOG.md", "docs/saves.md"]),
  );
  const dead = pages.flatMap((page) => linksOf(page).filter(({ target }) => !existsSync(join(root, target))));
  expect(dead).toEqual([]);
});

plain("the last commit installs from git, and its command needs no Babylon", () => {
  const project = new Project();
  try {
    project.run(`npm install --legacy-peer-deps --prefer-offline "git+${pathToFileURL(REPOSITORY)}"`);
    expect(existsSync(project.path("node_modules/@babylonjs"))).toBe(false);
    project.run("npx --no -- worldstream preview plains --area 64 --size 32 -o map.png");
    expect(JSON.parse(project.run("npx --no -- worldstream inspect map.png --json"))).toMatchObject({
      ok: true,
    });
  } finally {
    project.dispose();
  }
});
