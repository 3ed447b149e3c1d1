import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { BoundedCache } from "../../src/base/bounded-cache.ts";

describe("a bounded cache", () => {
  it("forgets the least recently used entry, after any uses", () => {
    const action = fc.constantFrom("set", "set", "set", "get", "get", "has", "delete", "clear");
    const agree = (capacity, steps) => {
      const cache = new BoundedCache(capacity);
      let model = [];
      steps.forEach(([action, key], value) => {
        const known = model.filter((entry) => entry.key === key);
        const others = model.filter((entry) => entry.key !== key);
        const result = cache[action](key, value);
        if (action === "get") expect(result).toBe(known[0]?.value);
        if (action === "has") expect(result).toBe(known.length > 0);
        model = {
          set: [...others, { key, value }].slice(-capacity),
          get: [...others, ...known],
          has: model,
          delete: others,
          clear: [],
        }[action];
        expect(cache.values()).toEqual(model.map((entry) => entry.value));
        expect(cache.size).toBe(model.length);
      });
    };
    const steps = fc.array(fc.tuple(action, fc.nat(5)), { maxLength: 40, size: "max" });
    fc.assert(fc.property(fc.integer({ min: 1, max: 4 }), steps, agree));
  });
});
