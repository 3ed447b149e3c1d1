import js from "@eslint/js";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import globals from "globals";
import typescript from "typescript-eslint";

/** In `src/`, a folder imports only from those before it. */
const LAYERS = ["base", "kernels", "raster", "generators", "terrain", "ground", "jobs", "world", "streaming"];

/** The folders that decide what the ground is. Their results must be the same bits on every engine. */
const DETERMINISTIC = [...LAYERS, "features", "io"].filter(
  (layer) => !["generators", "jobs", "streaming"].includes(layer),
);

/** ECMAScript lets each engine approximate these in its own way. */
const INEXACT_MATH =
  "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 pow sin sinh tan tanh";

const forbidImports = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });
const noDemo = { regex: "(^|/)demo/", message: "Nothing imports the demo." };
const noCommand = { regex: "(^|/)cli/", message: "Nothing imports the command." };
const engineFree = {
  regex: "^@babylonjs/|^node:|(^|/)plugin/|^babylon-worldstream",
  message: "The core knows no engine and no platform.",
};

const noFeatures = {
  regex: "^(\\.\\./)+(features|io)/",
  allowTypeImports: true,
  message: "Every game would download it. Import only its types, and reach it through a hook of `Feature`.",
};

const layering = LAYERS.map((layer, index) => ({
  files: [`src/${layer}/**`],
  rules: forbidImports(noDemo, noCommand, engineFree, noFeatures, {
    regex: `^(\\.\\./)+(${[...LAYERS.slice(index + 1), "core\\.js", "worker\\.js"].join("|")})(/|$)`,
    message: `src/${layer} may import only from the folders before it: ${LAYERS.slice(0, index).join(", ")}.`,
  }),
}));

const inexact = "It differs between engines, and the ground must not.";
const determinism = {
  files: DETERMINISTIC.map((layer) => `src/${layer}/**`),
  // A stream layer only decides when something is shown.
  ignores: ["src/features/**/*-layer.ts"],
  rules: {
    "no-restricted-properties": [
      "error",
      ...["Math", "Mathf"].flatMap((object) =>
        [...INEXACT_MATH.split(" "), "random"].map((property) => ({ object, property, message: inexact })),
      ),
    ],
    "no-restricted-globals": ["error", "Date", "performance", "crypto", "Intl"],
    "no-restricted-syntax": [
      "error",
      {
        selector: ":matches(BinaryExpression[operator='**'], AssignmentExpression[operator='**='])",
        message: inexact,
      },
      { selector: "Identifier[name=/^relaxed_/]", message: inexact },
    ],
  },
};

export default typescript.config(
  { ignores: ["**/dist/", "**/*.generated.ts", ".cache/", "test-results/"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  {
    files: ["{src,plugin,demo}/**/*.ts"],
    ignores: ["**/*.as.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: {
        project: ["./tsconfig.json", "./src/cli/tsconfig.json"],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts"] },
      "import-x/resolver-next": [createTypeScriptImportResolver()],
    },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true, allowUnsafeDynamicCyclicDependency: true }],
      // The embedded worker's chunks copy their exports once.
      "import-x/no-mutable-exports": "error",
      eqeqeq: "error",
    },
  },
  { files: ["src/*.ts", "src/{features,io}/**"], rules: forbidImports(noDemo, noCommand, engineFree) },
  ...layering,
  // These hold every feature's jobs, for the main thread's fallback and for a game's own worker.
  { files: ["src/jobs/{work,serve-jobs}.ts"], rules: forbidImports(noDemo, noCommand, engineFree) },
  determinism,
  {
    files: ["src/cli/**"],
    rules: forbidImports(noDemo, {
      regex: "^@babylonjs/|(^|/)plugin/|^babylon-worldstream",
      message: "The command runs on the core and Node alone.",
    }),
  },
  {
    files: ["plugin/**"],
    rules: forbidImports(noDemo, noCommand, {
      regex: "^@babylonjs/(core$|havok)",
      message: "Import Babylon's modules one by one, and the pure one where there is one.",
    }),
  },
  {
    files: ["plugin/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression[callee.property.name='remove'][arguments.length=0]",
          message:
            "Pass true. An observer that is removed at once, while its observable notifies, makes that skip the next one.",
        },
      ],
    },
  },
  {
    files: ["demo/**/*.ts"],
    rules: forbidImports({
      regex: "(^|/)(src|plugin)/",
      message: "The demo imports the public entries only.",
    }),
  },
);
