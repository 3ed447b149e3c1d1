import { describe, expect, it } from "vitest";
import { addCar } from "../support/car.js";
import { PAVED, place } from "../support/roads.js";
import { createStage } from "../support/stage.js";
import { ROUGH } from "../support/worlds.js";

const SPEED = 50;

const HIGHWAY = {
  ...ROUGH,
  materials: PAVED,
  roads: [
    {
      points: [
        place(0, 0),
        place(10, 200),
        place(60, 400),
        place(70, 600, { tunnel: true }),
        place(62, 680),
        place(20, 900),
      ],
      width: 8,
      maxGrade: 0.08,
      verticalRadius: 800,
    },
  ],
};

describe("a Havok vehicle at 50 m/s", () => {
  it("stays on a road through rough hills and a tunnel, with every wheel on the ground", async () => {
    const stage = await createStage(HIGHWAY);
    const { spline, tunnels } = stage.world.roads[0];
    expect(tunnels).toHaveLength(1);
    const car = addCar(stage, spline.frameAt(5));
    // This step takes the rotation to Havok.
    stage.step();
    car.body.disablePreStep = true;
    car.body.setLinearVelocity(car.node.forward.scale(SPEED));

    const [loads, offsets, speeds] = [[], [], []];
    let frame = spline.closestTo(car.node.position);
    for (let step = 0; step < 1200 && frame.distance < spline.length - 25; step++) {
      loads.push(...car.drive(spline.pointAt(frame.distance + 20), SPEED));
      stage.step();
      frame = spline.closestTo(car.node.position);
      offsets.push(
        Math.hypot(car.node.position.x - frame.position.x, car.node.position.z - frame.position.z),
      );
      speeds.push(car.body.getLinearVelocity().length());
    }
    expect(frame.distance).toBeGreaterThan(880);
    expect(Math.min(...speeds)).toBeGreaterThanOrEqual(SPEED - 0.01);
    expect(Math.max(...offsets)).toBeLessThan(3);
    expect(Math.min(...loads)).toBeGreaterThan(0);
    expect(car.scrapes).toBe(0);
  });
});
