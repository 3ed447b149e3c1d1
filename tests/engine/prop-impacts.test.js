import { Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { ImpactSession } from "../../plugin/index.ts";
import { createGate, FRONT } from "../support/props.js";

async function range(options, impactOptions) {
  const stage = await createGate(options, { stream: { viewDistance: 0 } });
  stage.scene.getPhysicsEngine().setGravity(Vector3.Zero());
  const impacts = new ImpactSession(stage.stream, impactOptions);
  impacts.addProp(stage.session);
  const heard = [];
  impacts.onImpactObservable.add((impact) => heard.push(impact));
  /** A ball of 12 kg and 30 cm. */
  const fire = (speed, { x = 0, y = 0, from = -4, energy } = {}) => {
    const ball = stage.addBall(new Vector3(x, FRONT.y + y, from), 0.15);
    ball.setMassProperties({ mass: 12 });
    ball.setLinearVelocity(new Vector3(0, 0, -Math.sign(from) * speed));
    impacts.add(ball, { energy });
    return ball;
  };
  return { ...stage, impacts, heard, fire };
}

describe("an ImpactSession with a prop", () => {
  it.each([-4, 4])("dents it where a ball from z = %i hits, and tells of that once", async (from) => {
    const { fire, step, heard, session, havokDepth, drawnDepth } = await range();
    const ball = fire(55, { from, energy: 60_000 });
    step(30);
    expect(heard).toHaveLength(1);
    const [{ body, prop, point, normal, speed, energy, radius, dent, result }] = heard;
    expect([body === ball, prop === session, result]).toEqual([true, true, null]);
    expect(point.z).toBeCloseTo(0.15 * Math.sign(from), 2);
    expect([speed, energy, radius]).toEqual([55, 60_000 + (12 * 55 ** 2) / 2, dent.radius]);
    expect(normal.z).toBeCloseTo(Math.sign(from), 3);
    expect(drawnDepth()).toBeCloseTo(-Math.sign(from) * dent.depth, 2);
    expect(havokDepth()).toBeCloseTo(drawnDepth(), 2);
  });
});
