import { at, LAYERED } from "./worlds.js";

export const LEGS = [-5, 5];

/** An arch of rock on flat ground, with its crown 6 m above the origin. */
export const ARCH = {
  ...LAYERED,
  volumes: [
    { op: "arch", from: at(LEGS[0], 0, 0), to: at(LEGS[1], 0, 0), height: 6, radius: 0.9, material: "rock" },
  ],
  collapse: {},
};

export const cutLeg = (x) => ({ op: "dig", center: at(x, 1, 0), radius: 2 });
