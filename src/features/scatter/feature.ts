/** A definition's `scatter`, `assets` and `subgraphs`. */
import { stateSchema } from "../../ground/scatter-edits.js";
import { loadWorkerPart } from "../../jobs/embedded/scatter.generated.js";
import { findHook } from "../../terrain/feature.js";
import type { Feature } from "../feature.js";
import { checkUniqueNames } from "../../world/references.js";
import { assetsSchema } from "./assets.js";
import { itemsChanged, itemsLost, uproot } from "./differences.js";
import { addItem } from "./edits/add.js";
import { eraseItems, paintItems } from "./edits/brushes.js";
import { removeItem, restoreItem } from "./edits/remove.js";
import { setItemState } from "./edits/set-state.js";
import { findItem } from "./find-item.js";
import { nodeSchemaOf, scatterSchemaOf, subgraphsSchema } from "./layers.js";
import type { Operator } from "./nodes/index.js";
import { pickItem } from "./pick.js";
import { planScatter } from "./planner.js";
import { itemsIn, pointSetIn } from "./queries.js";
import { ADDED, additionSchema } from "./state/addition-row.js";
import { STATES } from "./state/states.js";
import { addScatterLayers } from "./stream-layers.js";

function referringPartOf(operator: Operator): object {
  if (operator.op === "custom") return operator;
  return "where" in operator ? { where: operator.where } : {};
}

export const feature: Feature = {
  name: "scatter",
  loadWorkerPart,
  schemas: {
    scatter: scatterSchemaOf(nodeSchemaOf()),
    assets: assetsSchema,
    subgraphs: subgraphsSchema,
  },
  check(definition) {
    for (const key of ["assets", "scatter", "subgraphs"] as const) checkUniqueNames(definition[key], key);
  },
  plan(draft) {
    const { definition } = draft;
    const features: readonly Feature[] = draft.recipe.features;
    const built = findHook(features, ({ clusters }) => clusters)?.builtLayersOf(definition) ?? [];
    const plan = planScatter(
      {
        ...definition,
        scatter: [...definition.scatter, ...built],
        features,
      },
      draft.options.operators,
    );
    draft.recipe = { ...draft.recipe, plan };
    // The plan has the masks with a subgraph's parameters filled in.
    draft.parts.scatter = Object.fromEntries(
      plan.nodes.map(({ path, operator }) => [path, referringPartOf(operator)]),
    );
  },
  queries: {
    scatterIn: itemsIn,
    pointsIn: pointSetIn,
    scatterItem: findItem,
    removedScatter: itemsLost,
    changedScatter: itemsChanged,
  },
  edits: {
    addScatter: addItem,
    removeScatter: removeItem,
    restoreScatter: restoreItem,
    setScatterState: setItemState,
    paintScatter: paintItems,
    eraseScatter: eraseItems,
  },
  tables: { [ADDED]: additionSchema, [STATES]: stateSchema },
  pick: pickItem,
  addStreamLayers: addScatterLayers,
  afterEdit: uproot,
};
