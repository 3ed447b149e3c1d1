import { expect, it } from "vitest";
import { OtherBodies } from "../../plugin/colliders/other-bodies.ts";
import { seededRandom } from "../support/worlds.js";

it("finds the game's bodies in a list to which bodies of both kinds come and go", () => {
  const random = seededRandom(3);
  const [bodies, others] = [[], new OtherBodies(({ isOurs }) => isOurs)];
  for (let id = 0; id < 5000; id++) {
    if (random() < 0.52) bodies.push({ id, isOurs: random() < 0.8 });
    else
      for (const body of bodies.splice(Math.floor(random() * bodies.length), 1))
        if (body.isOurs) others.noteRemoved(body);
    if (random() < 0.3) expect(others.among(bodies)).toEqual(bodies.filter(({ isOurs }) => !isOurs));
  }
});
