import { expect, it } from "vitest";
import { FrameBudget } from "../../src/streaming/frame-budget.ts";
import { PRIORITY } from "../../src/streaming/job-queue.ts";

/** A budget of 2 ms on a clock that only steps move. */
function createBudget() {
  let now = 0;
  const budget = new FrameBudget(2, () => now);
  const addTask = (priority, costs) => {
    const task = {
      priority,
      costs,
      get hasStep() {
        return task.costs.length > 0;
      },
      step: () => void (now += task.costs.shift()),
    };
    budget.addTasks(task);
    return task;
  };
  const frame = () => (budget.charge(() => budget.runTasks()), budget.endFrame(), budget.frameMs);
  return { addTask, frame };
}

it("does urgent work at once, although the last steps were slow and other work is starved", () => {
  const { addTask, frame } = createBudget();
  const urgent = addTask(PRIORITY.urgent, Array(12).fill(10));
  addTask(PRIORITY.rest, Array(100).fill(1.6));
  while (urgent.hasStep) frame();
  for (let count = 0; count < 8; count++) {
    urgent.costs = [0.3, 0.3, 0.3];
    frame();
    // The other task gets a turn every 13 frames at the latest.
    if (urgent.hasStep) frame();
    expect(urgent.hasStep).toBe(false);
  }
});

it("lets other work move on under endless urgent work", () => {
  const { addTask, frame } = createBudget();
  addTask(PRIORITY.urgent, Array(1000).fill(0.2));
  const other = addTask(PRIORITY.rest, Array(4).fill(0.5));
  for (let count = 0; count < 4 * 13; count++) frame();
  expect(other.hasStep).toBe(false);
});

it("spreads work that can wait, and gives it more while it stays behind", () => {
  const { addTask, frame } = createBudget();
  addTask(PRIORITY.inView, Array(2000).fill(0.1));
  const times = Array.from({ length: 80 }, frame);
  expect(times[0]).toBeLessThan(0.8);
  expect(times.at(-1)).toBeGreaterThan(1.5);
  expect(Math.max(...times)).toBeLessThanOrEqual(2);
});
