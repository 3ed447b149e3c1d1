/** Height and chunk generation beside their peers, in alternating rounds. */
import { CreateGround, NullEngine, Scene, VertexBuffer, VertexData } from "@babylonjs/core";
import { createNoise2D } from "simplex-noise";
import { presets, World } from "../../src/core.ts";
import { SAMPLE_SIDE } from "../../src/features/surface/chunk-samples.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { groundOf } from "../../src/world/world.ts";
import { percentile } from "./flight.js";

const ROUNDS = 41;
const WARM_UP_ROUNDS = 6;
export const PRESET_LEVELS = [1, 4, 6];
const SIDE = 256;
const SPACING = 0.5;
const LAYER = { wavelength: 256, amplitude: 40, octaves: 6 };
const WARP = { wavelength: 128, amplitude: 30, octaves: 2 };

/** Median nanoseconds per call for each contender. Each call gets a number that no earlier one had. */
export function race(contenders, callsPerRound) {
  const times = contenders.map(() => []);
  let fresh = 0;
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    contenders.forEach((run, index) => {
      const start = performance.now();
      for (let call = 0; call < callsPerRound; call++) run(++fresh);
      if (round >= 0) times[index].push(((performance.now() - start) * 1e6) / callsPerRound);
    });
  }
  return times.map((values) => percentile(values, 0.5));
}

const simplex = createNoise2D();

function simplexFractal(x, z, { wavelength, amplitude, octaves }) {
  let sum = 0;
  for (let octave = 0, frequency = 1 / wavelength, scale = amplitude; octave < octaves; octave++) {
    sum += scale * simplex(x * frequency, z * frequency);
    frequency *= 2;
    scale /= 2;
  }
  return sum;
}

function fillPlain(into, firstX) {
  for (let row = 0, index = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      into[index++] = simplexFractal(firstX + column * SPACING, row * SPACING, LAYER);
    }
  }
}

function fillWarped(into, firstX) {
  for (let row = 0, index = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const x = firstX + column * SPACING;
      const z = row * SPACING;
      const warpedX = x + simplexFractal(x + 999, z, WARP);
      into[index++] = simplexFractal(warpedX, z + simplexFractal(x - 999, z, WARP), LAYER);
    }
  }
}

/** Adds one octave after another over the whole grid. `xs` and `zs` hold every sample's position. */
function addOctaves(into, xs, zs, { wavelength, amplitude, octaves }, shift = 0) {
  for (let octave = 0, frequency = 1 / wavelength, scale = amplitude; octave < octaves; octave++) {
    for (let index = 0; index < into.length; index++) {
      into[index] += scale * simplex(xs[index] * frequency + shift, zs[index] * frequency);
    }
    frequency *= 2;
    scale /= 2;
  }
}

async function raceNoise(warp) {
  const world = await World.create({ seed: 1, terrain: [{ op: "noise", ...LAYER, warp }] });
  const heights = new Float32Array(SIDE * SIDE);
  const [xs, zs, warpedXs, warpedZs] = [0, 1, 2, 3].map(() => new Float64Array(SIDE * SIDE));
  const ours = (fresh) =>
    world.sampleHeights(
      { x: fresh * SIDE * SPACING, z: 0, columns: SIDE, rows: SIDE, spacing: SPACING },
      heights,
    );
  const sampleBySample = (fresh) => (warp ? fillWarped : fillPlain)(heights, fresh * SIDE * SPACING);
  const octaveByOctave = (fresh) => {
    for (let index = 0; index < heights.length; index++) {
      xs[index] = warpedXs[index] = (fresh * SIDE + (index % SIDE)) * SPACING;
      zs[index] = warpedZs[index] = Math.floor(index / SIDE) * SPACING;
    }
    if (warp) addOctaves(warpedXs, xs, zs, warp, 99);
    if (warp) addOctaves(warpedZs, xs, zs, warp, -99);
    addOctaves(heights.fill(0), warpedXs, warpedZs, LAYER);
  };

  const [oursNs, ...peersNs] = race([ours, sampleBySample, octaveByOctave], 2);
  return { oursNs: oursNs / heights.length, peerNs: Math.min(...peersNs) / heights.length };
}

async function raceChunks() {
  const scene = new Scene(new NullEngine());
  const peer = (fresh) => {
    const mesh = CreateGround("ground", { width: 32, height: 32, subdivisions: 64, updatable: true }, scene);
    const positions = mesh.getVerticesData(VertexBuffer.PositionKind);
    const normals = mesh.getVerticesData(VertexBuffer.NormalKind);
    for (let at = 0; at < positions.length; at += 3) {
      positions[at + 1] = simplexFractal(positions[at] + fresh * 32, positions[at + 2], LAYER);
    }
    VertexData.ComputeNormals(positions, mesh.getIndices(), normals);
    mesh.updateVerticesData(VertexBuffer.PositionKind, positions);
    mesh.updateVerticesData(VertexBuffer.NormalKind, normals);
    made.push(mesh);
  };
  const made = [];
  const tidyUp = () => made.pop().dispose();
  const chunksOf = async (definition, level) => {
    const { terrain } = groundOf(await World.create(definition));
    let spare;
    return (fresh) => (spare = bufferOf(buildChunkNow(terrain, { level, x: fresh, z: 3 }, { spare })));
  };

  const ours = await chunksOf({ seed: 1, terrain: [{ op: "noise", ...LAYER }] }, 1);
  const [oursNs, peerNs] = race([ours, peer, tidyUp], 8);
  const ofPresets = {};
  for (const [name, preset] of Object.entries(presets)) {
    const levels = await Promise.all(PRESET_LEVELS.map((level) => chunksOf(preset(), level)));
    const [ownPeerNs, , ...times] = race([peer, tidyUp, ...levels], 2);
    ofPresets[name] = { times, peerNs: (ownPeerNs * SAMPLE_SIDE ** 2) / 65 ** 2 };
  }
  scene.getEngine().dispose();
  return { oursNs, oursSamples: SAMPLE_SIDE ** 2, peerNs, peerSamples: 65 ** 2, ofPresets };
}

async function timeQueries() {
  const world = await World.create(presets.temperate({ seed: 7 }));
  const down = { x: 0.7, y: -0.7, z: 0.1 };
  const [nearNs, freshNs, rayNs] = race(
    [
      (fresh) => world.heightAt((fresh * 0.37) % 30, (fresh * 0.11) % 30),
      (fresh) => world.heightAt(fresh * 50, 0),
      (fresh) => world.raycast({ x: (fresh * 0.37) % 30, y: world.heightAt(15, 0) + 20, z: 0 }, down),
    ],
    500,
  );
  return { nearNs, freshNs, rayNs };
}

export async function measureGeneration() {
  return {
    plain: await raceNoise(),
    warped: await raceNoise(WARP),
    chunk: await raceChunks(),
    queries: await timeQueries(),
  };
}
