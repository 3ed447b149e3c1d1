import { parseSync } from "vite";

/**
 * A Vite plugin. Vitest turns each use of an imported name into a call of a getter, which V8 cannot inline. This copies the
 * package's imports into constants, which makes hot loops up to twice as fast. It needs a source without import cycles, which the
 * linter refuses, and without `export let`.
 */
export const bindImports = {
  name: "bind-imports",
  enforce: "post",
  transform: {
    filter: { id: { include: /\/(src|plugin)\/.*\.ts$/, exclude: /\/node_modules\// } },
    handler(code, id) {
      if (/^export let /m.test(code)) this.error("An `export let` would not reach its importers in tests.");
      const { body } = parseSync(id, code, { lang: "js" }).program;
      const imports = body.filter(
        ({ type, source }) => type === "ImportDeclaration" && source.value[0] === ".",
      );
      for (const [index, { start, end, specifiers, source }] of [...imports.entries()].reverse()) {
        if (!specifiers.length || specifiers.some(({ type }) => type !== "ImportSpecifier")) continue;
        const names = specifiers.map(({ imported, local }) => `${imported.name}: ${local.name}`);
        const bound = `import * as $${index} from ${source.raw}; const { ${names} } = $${index};`;
        code = code.slice(0, start) + bound + code.slice(start, end).replace(/[^\n]/g, "") + code.slice(end);
      }
      // No line has moved.
      return { code, map: null };
    },
  },
};
