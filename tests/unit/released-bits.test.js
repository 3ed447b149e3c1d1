import { describe, expect, it } from "vitest";
import * as core from "../../src/core.ts";
import { FAMILIES, hashFamily, RELEASED } from "../support/released-bits.js";

describe.each(Object.entries(FAMILIES))("every %s", (family, { uses, hashOf }) => {
  it("has a use here", async () => {
    const { message } = await hashOf(core, "unknown", {}).catch((error) => error);
    const known = JSON.parse(`[${/must be one of (.*), got/.exec(message)[1]}]`);
    expect(Object.keys(uses).sort()).toEqual(known.filter((name) => name !== "custom").sort());
  });

  it("keeps its bits", async () => {
    const hashes = await hashFamily(core, family);
    expect(hashes).toEqual(RELEASED[family]);
    // Uses that did nothing would have one hash.
    expect(new Set(Object.values(hashes)).size).toBe(Object.keys(uses).length);
  });
});
