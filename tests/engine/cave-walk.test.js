import { Vector3 } from "@babylonjs/core";
import { expect, it } from "vitest";
import { createStage } from "../support/stage.js";

it.each(["cavern", "tunnel"])(
  "a character walks from the mouth of a generated %s to the end of its main passage",
  async (style) => {
    const stage = await createStage({
      seed: 2,
      terrain: [{ op: "noise", wavelength: 180, amplitude: 20, octaves: 3 }],
      volumes: [{ op: "caves", entrance: { x: 3, z: -7 }, length: 70, style }],
    });
    const { world, stream } = stage;
    const [{ entrance, passages }] = world.caves;
    const character = stage.addCharacter(
      new Vector3(entrance.x, world.heightAt(entrance.x, entrance.z, entrance.y) + 1, entrance.z),
    );
    await stream.addSource(character, { viewRadius: 0 }).whenReady();

    const ahead = [...passages[0].points];
    for (let step = 0; step < 2400 && ahead.length > 0; step++) {
      const { x, z } = character.getPosition();
      const way = new Vector3(ahead[0].x - x, 0, ahead[0].z - z);
      if (way.length() < 1) ahead.shift();
      way.normalize().scaleInPlace(4);
      stage.step();
      stage.walk(character, way.x, way.z);
    }
    const end = character.getPosition();
    expect(ahead).toEqual([]);
    expect(end.y - world.heightAt(end.x, end.z, end.y)).toBeCloseTo(1, 0);
    expect(world.heightAt(end.x, end.z)).toBeGreaterThan(end.y + 3);
  },
);
