import { describe, expect, it } from "vitest";
import { percentilesOf, reportOf, toCsv, toJson } from "../../demo/benchmark/report.ts";
import { seededRandom } from "../support/worlds.js";

const framesOf = (times) => times.map((frameMs) => ({ frameMs, cpuMs: frameMs / 3, editMs: 0, streamMs: 1 }));
const phaseOf = (name, times) => ({ name, frames: framesOf(times), overruns: 2 });
const HUNDRED = Array.from({ length: 100 }, (_, at) => 100 - at);

describe("the benchmark's percentiles", () => {
  it("are by nearest rank, and are not there for no frames", () => {
    expect(percentilesOf(HUNDRED)).toEqual({ p50: 50, p95: 95, p99: 99, max: 100 });
    expect(percentilesOf([100, 9, 20])).toEqual({ p50: 20, p95: 100, p99: 100, max: 100 });
    expect(percentilesOf([])).toBeNull();
  });

  it("are the least times that their share of the frames stays within", () => {
    const random = seededRandom(3);
    for (let count = 1; count <= 220; count++) {
      const times = Array.from({ length: count }, () => Math.round(400 * random() ** 4) / 4);
      for (const percent of [50, 95, 99]) {
        const holds = (limit) => 100 * times.filter((time) => time <= limit).length >= percent * count;
        expect(percentilesOf(times)[`p${percent}`]).toBe(Math.min(...times.filter(holds)));
      }
    }
  });
});

describe("the benchmark's report", () => {
  it("keeps phases apart, and takes GPU times from the frames that have one", () => {
    const orbit = phaseOf("orbit", [10, 40, 20]);
    orbit.frames[1].gpuMs = 7;
    const { phases, frames } = JSON.parse(toJson(reportOf({}, [phaseOf("standing", HUNDRED), orbit])));
    expect(phases).toMatchObject([
      { name: "standing", frames: 100, seconds: 5.05, frameMs: { p95: 95 }, gpuMs: null },
      { name: "orbit", frames: 3, overruns: 2, cpuMs: { p50: 6.667 }, gpuMs: { p50: 7, max: 7 } },
    ]);
    expect(frames.orbit.map(({ frameMs }) => frameMs)).toEqual([10, 40, 20]);
  });

  it("cautions against software, a cold start, a pause and too few frames", () => {
    const long = phaseOf("standing", HUNDRED);
    expect(reportOf({ gpu: "Apple M2", warmUpSeconds: 8 }, [long]).cautions).toEqual([]);
    const { cautions } = reportOf({ gpu: "llvmpipe", warmUpSeconds: 0 }, [
      long,
      phaseOf("orbit", [5, 4000, 5]),
    ]);
    expect(cautions.join(" ")).toMatch(/in software.*no warm-up.*slept, in: orbit\..*frames in: orbit\.$/);
  });

  it("writes CSV with a row for each phase, and quotes a GPU's name", () => {
    const report = reportOf({ gpu: 'ANGLE (A, "B")', size: "8x4" }, [phaseOf("standing", HUNDRED)]);
    const [head, row, end] = toCsv(report).split("\r\n");
    expect(head).toMatch(
      /^phase,frames,seconds,overruns,frameMs\.p50,frameMs\.p95,.*\.max,gpu,size,cautions$/,
    );
    expect(row).toBe(
      'standing,100,5.05,2,50,95,99,100,16.667,31.667,33,33.333,,,,,0,0,0,0,1,1,1,1,"ANGLE (A, ""B"")",8x4,',
    );
    expect(end).toBe("");
  });
});
