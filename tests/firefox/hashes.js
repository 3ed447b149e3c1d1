/** All the hashes that another engine must agree on. It runs in Node and in a page. */
import { fingerprint, hashBytes } from "../support/fingerprint.js";
import { hashHeights, hashPlants, hashStages } from "../support/golden.js";
import { randomEdit } from "../support/random-edit.js";
import { FAMILIES, hashFamily } from "../support/released-bits.js";

/** `definitions` are further worlds, by name. */
export async function hashAll(core, definitions) {
  const hashes = { uses: {} };
  for (const family of Object.keys(FAMILIES)) hashes.uses[family] = await hashFamily(core, family);
  for (const [name, preset] of Object.entries(core.presets)) {
    const world = await core.World.create(preset({ seed: 7 }));
    hashes[name] = {
      heights: hashHeights(world),
      stages: await hashStages(core, name),
      plants: hashPlants(world),
    };
  }
  for (const [name, definition] of Object.entries(definitions)) {
    const world = await core.World.create(definition);
    let state = 1;
    const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    for (let count = 0; count < 100; count++) world.edit(randomEdit(world, random, 14));
    hashes[name] = {
      ...(await fingerprint(core, definition, { workers: 1 })),
      edited: world.checksum(),
      save: hashBytes(await world.save()),
    };
  }
  return hashes;
}
