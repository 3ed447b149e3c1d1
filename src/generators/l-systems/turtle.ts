/** Reads a word as the moves of a turtle in three dimensions. */
import { cross, dot, type Vec3 } from "../../base/geometry.js";
import { checkCount } from "../trees/limits.js";
import type { Node } from "../trees/nodes.js";
import { add, clamp, createRandom, ORIGIN, sideOf, unit } from "../vector.js";
import type { LSystem } from "./presets.js";

const MAX_STEPS = 50_000;
const MAX_LEAVES = 100_000;
/** What "!" does to the radius, and '"' to the step. */
const THINNER = 0.8;
const SHORTER = 0.88;

/** Its `radius` is a share of the first limb's. */
export interface Step extends Node {
  point: Vec3;
  readonly children: Step[];
  /** How many brackets are open around it. */
  readonly depth: number;
}

export interface Leaf {
  point: Vec3;
  readonly heading: Vec3;
  readonly side: Vec3;
  /** How much '"' has shortened the step. */
  readonly scale: number;
}

export interface Drawing {
  /** Where the turtle began to draw: at the origin, and after each move without drawing. */
  readonly roots: Step[];
  /** With the roots. Each comes after its parent. */
  readonly steps: Step[];
  readonly leaves: Leaf[];
}

interface Turtle {
  point: Vec3;
  heading: Vec3;
  /** To its right. */
  side: Vec3;
  step: number;
  scale: number;
  radius: number;
  last?: Step;
}

/** `from`, turned toward `to`, which is at a right angle to it. */
const turned = (from: Vec3, to: Vec3, angle: number) =>
  add(add(ORIGIN, from, Math.cos(angle)), to, Math.sin(angle));

function turn(turtle: Turtle, symbol: string, angle: number): void {
  const { heading, side } = turtle;
  const up = cross(heading, side);
  if (symbol === "+" || symbol === "-") {
    turtle.heading = turned(heading, side, symbol === "+" ? -angle : angle);
    turtle.side = turned(side, heading, symbol === "+" ? angle : -angle);
  } else if (symbol === "&" || symbol === "^")
    turtle.heading = turned(heading, up, symbol === "&" ? -angle : angle);
  else turtle.side = turned(side, up, symbol === "/" ? -angle : angle);
}

export function* walk(word: string, system: LSystem): Generator<void, Drawing> {
  const { angle, angleVariation, tropism, leafSymbols } = system;
  const random = createRandom(system.seed, "turns");
  const pull = unit(system.tropismDirection);
  const drawing: Drawing = { roots: [], steps: [], leaves: [] };
  const { roots, steps, leaves } = drawing;
  const stack: Turtle[] = [];
  const heading = unit(system.heading);
  let turtle: Turtle = {
    point: ORIGIN,
    heading,
    side: sideOf(heading),
    step: system.step,
    scale: 1,
    radius: 1,
  };
  const addStep = (siblings: Step[]): Step => {
    const step = { point: turtle.point, radius: turtle.radius, depth: stack.length, children: [] };
    siblings.push(step);
    steps.push(step);
    return step;
  };

  for (let index = 0; index < word.length; index++) {
    const symbol = word[index];
    if (symbol === "F" || symbol === "G" || symbol === "f") {
      const from = symbol === "f" ? undefined : (turtle.last ?? addStep(roots));
      // Brackets that were opened before anything was drawn start here too, and so does what follows them.
      for (
        let open = stack.length - 1;
        from && open >= 0 && !stack[open].last && stack[open].point === turtle.point;
        open--
      )
        stack[open].last = from;
      turtle.point = add(
        turtle.point,
        turtle.heading,
        clamp(turtle.step * turtle.scale, 1e-3 * system.step, 1e3 * system.step),
      );
      turtle.last = from && addStep(from.children);
      checkCount(steps.length - roots.length, MAX_STEPS, "steps", "iterations");
      turtle.heading = unit(add(turtle.heading, pull, tropism));
      const side = add(turtle.side, turtle.heading, -dot(turtle.side, turtle.heading));
      turtle.side = dot(side, side) > 1e-9 ? unit(side) : sideOf(turtle.heading);
    } else if ("+-&^/\\".includes(symbol)) turn(turtle, symbol, angle + random(-1, 1) * angleVariation);
    else if (symbol === "|") turn(turtle, "+", Math.PI);
    else if (symbol === "$") turtle.side = sideOf(turtle.heading);
    else if (symbol === "!") turtle.radius *= THINNER;
    else if (symbol === '"') turtle.scale *= SHORTER;
    else if (symbol === "[") {
      stack.push(turtle);
      turtle = {
        ...turtle,
        step: turtle.step * system.stepFalloff,
        radius: turtle.radius * system.radiusFalloff,
      };
    } else if (symbol === "]") turtle = stack.pop() ?? turtle;
    if (leafSymbols.includes(symbol)) {
      leaves.push({ point: turtle.point, heading: turtle.heading, side: turtle.side, scale: turtle.scale });
      checkCount(leaves.length, MAX_LEAVES, "leaves", "iterations, or the number of leafSymbols");
    }
    if (index % 256 === 0) yield;
  }
  return drawing;
}
