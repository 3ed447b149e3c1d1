/** Layers, masks and scatter nodes that name one of the game's own operators. */
import { staged } from "../../terrain/staged.js";
import { loadWorkerPart } from "../../jobs/embedded/operators.generated.js";
import type { Feature } from "../feature.js";
import { withoutEffects } from "../../world/references.js";
import { customSchema } from "./custom.js";
import { operatorsFor } from "./uses.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  layerSchemas: [staged(customSchema)],
  plan({ definition: { scatter, seed }, options: { operators } }) {
    // Scatter's plan knows a node only by its name, so those outside subgraphs are checked first, under their paths.
    operatorsFor({ scatter }, { seed, operators });
  },
  prepare(draft) {
    const given = { seed: draft.definition.seed, operators: draft.options.operators };
    draft.recipe = { ...draft.recipe, operators: operatorsFor(withoutEffects(draft.parts), given) };
  },
};
