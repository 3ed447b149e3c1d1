/** An iron gate that dents, and falls when it has had enough. */
import {
  CreateBox,
  DynamicTexture,
  PBRMaterial,
  PhysicsAggregate,
  PhysicsShapeType,
  type Mesh,
  type Scene,
} from "@babylonjs/core";
import { DeformSession, type ImpactSession, type Dents } from "babylon-worldstream";
import type { Stage } from "../stage.js";
import { PLACES } from "./ground.js";

export const GATE_SIZE = { width: 6, height: 5, depth: 0.3 };
export const BLOWS_TO_BREACH = 4;
const FALL_SECONDS = 1.2;

export interface GateState {
  blows: number;
  dents?: Dents;
}

function paintPlates(scene: Scene): DynamicTexture {
  const texture = new DynamicTexture("plates", 512, scene, true);
  const paint = texture.getContext() as CanvasRenderingContext2D;
  const fill = (color: string, ...rectangle: [number, number, number, number]): void => {
    paint.fillStyle = color;
    paint.fillRect(...rectangle);
  };
  for (let plate = 0; plate < 16; plate++) {
    const [left, top] = [128 * (plate % 4), 128 * (plate >> 2)];
    fill("#23272b", left, top, 128, 128);
    fill(`hsl(205 12% ${42 + ((plate * 7) % 5) * 1.5}%)`, left + 2, top + 2, 124, 124);
    for (let rivet = 0; rivet < 12; rivet++) {
      const [x, y] = [left + 9 + 21 * (rivet % 6), top + (rivet < 6 ? 8 : 114)];
      if (rivet < 6) fill("#7a452240", x, y, 5, 12 + (((plate + 3) * (rivet + 5) * 13) % 60));
      fill("#23272b", x, y + 1, 6, 6);
      fill("#aab3ba", x, y, 5, 5);
    }
  }
  texture.update();
  return texture;
}

export class Gate {
  readonly mesh: Mesh;
  readonly #state: GateState;
  readonly #dents: DeformSession;
  readonly #solid: PhysicsAggregate;
  /** From 0, standing, to 1. */
  #fallen = 0;

  /** It starts from `state`, and keeps that up to date. */
  constructor({ scene, shadows }: Stage, impacts: ImpactSession, state: GateState) {
    const mesh = (this.mesh = CreateBox("gate", GATE_SIZE, scene));
    mesh.material = Object.assign(new PBRMaterial("plates", scene), {
      albedoTexture: paintPlates(scene),
      metallic: 0.3,
      roughness: 0.4,
    });
    mesh.receiveShadows = true;
    shadows.addShadowCaster(mesh);
    this.#lean();
    this.#solid = new PhysicsAggregate(mesh, PhysicsShapeType.BOX, { mass: 0 }, scene);
    this.#dents = new DeformSession(mesh, { maxEdge: 0.22, maxDisplacement: 0.8, hardness: 0.5 });
    this.#state = state;
    if (state.dents) this.#dents.setDents(state.dents);

    impacts.addProp(this.#dents);
    impacts.onImpactObservable.add(({ prop }) => {
      if (prop) Object.assign(state, { blows: state.blows + 1, dents: prop.getDents() });
    });
  }

  step(seconds: number): void {
    if (this.#state.blows < BLOWS_TO_BREACH || this.#fallen === 1) return;
    if (this.#fallen === 0) {
      this.#dents.dispose();
      this.#solid.dispose();
    }
    this.#fallen = Math.min(this.#fallen + seconds / FALL_SECONDS, 1);
    this.#lean();
  }

  /** It tips over its lower edge. */
  #lean(): void {
    const { x, y, z } = PLACES.gate;
    const angle = (this.mesh.rotation.x = (Math.PI / 2) * this.#fallen ** 3);
    const half = GATE_SIZE.height / 2;
    this.mesh.position.set(x, y + half * Math.cos(angle), z + half * Math.sin(angle));
  }
}
