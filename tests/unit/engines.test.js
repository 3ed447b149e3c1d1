import { readFileSync } from "node:fs";
import semver from "semver";
import { expect, it } from "vitest";

it("installs nothing that asks for a newer Node than the package does", () => {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const oldest = semver.minVersion(packages[""].engines.node);
  // npm leaves out an optional package that does not fit, without a warning.
  const unfit = Object.entries(packages).filter(
    ([, { engines, optional }]) => !optional && !semver.satisfies(oldest, engines?.node ?? "*"),
  );
  expect(unfit.map(([path]) => path)).toEqual([]);
});
