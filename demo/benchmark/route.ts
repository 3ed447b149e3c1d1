/** Where the camera goes and what is dug. Both follow the clock, so a slow machine does the same work as a fast one. */
import { Vector3, type TargetCamera } from "@babylonjs/core";
import type { Landscape } from "../landscapes.js";

export interface Phase {
  readonly name: string;
  /** Starts it, and returns what brings the camera and the ground up to a time. */
  begin(): (seconds: number) => void;
}

interface Digging {
  readonly radius: number;
  readonly bitesPerSecond: number;
  /** Of the middle of its figure of eight, from the camera. */
  readonly ahead: number;
  /** Half of that figure's width. */
  readonly sweep: number;
}

const SMALL_BRUSH: Digging = { radius: 1, bitesPerSecond: 20, ahead: 12, sweep: 6 };
const LARGE_BRUSH: Digging = { radius: 4, bitesPerSecond: 4, ahead: 27, sweep: 17 };
const SWEEP_SECONDS = 6;
const EYE_HEIGHT = 4;
const ORBIT = { radius: 90, height: 45, lapSeconds: 15, climbSeconds: 3 };

export class Route {
  readonly standing: Phase = { name: "standing", begin: () => () => this.stand() };
  readonly phases: readonly Phase[] = [
    this.standing,
    { name: "small brush", begin: () => this.#dig(SMALL_BRUSH) },
    { name: "large brush", begin: () => this.#dig(LARGE_BRUSH) },
    { name: "orbit", begin: () => (seconds) => this.#orbit(seconds) },
  ];
  readonly #landscape: Landscape;
  readonly #camera: TargetCamera;
  readonly #eye: Vector3;
  readonly #focus: Vector3;

  constructor(landscape: Landscape, camera: TargetCamera) {
    this.#landscape = landscape;
    this.#camera = camera;
    this.#eye = this.#onGround(0, 0).addInPlaceFromFloats(0, EYE_HEIGHT, 0);
    this.#focus = this.#onGround(LARGE_BRUSH.ahead, 0);
    this.stand();
  }

  stand(): void {
    this.#look(this.#eye);
  }

  #look(from: Vector3): void {
    this.#camera.position.copyFrom(from);
    this.#camera.setTarget(this.#focus);
  }

  /** Counted from the spawn, as it faces. */
  #onGround(ahead: number, right: number): Vector3 {
    const { world, spawn } = this.#landscape;
    const x = spawn.x + ahead * Math.sin(spawn.yaw) + right * Math.cos(spawn.yaw);
    const z = spawn.z + ahead * Math.cos(spawn.yaw) - right * Math.sin(spawn.yaw);
    return new Vector3(x, world.heightAt(x, z), z);
  }

  #dig({ radius, bitesPerSecond, ahead, sweep }: Digging): (seconds: number) => void {
    let bites = 0;
    return (seconds) => {
      for (; bites <= seconds * bitesPerSecond; bites++) {
        const angle = (2 * Math.PI * bites) / (bitesPerSecond * SWEEP_SECONDS);
        const place = this.#onGround(ahead + 0.3 * sweep * Math.sin(2 * angle), sweep * Math.sin(angle));
        // Engines differ in a sine's last bit, and the ground's checksum should not.
        const [x, y, z] = place.asArray().map((part) => Math.round(part * 64) / 64);
        this.#landscape.world.edit({ op: "dig", center: { x, y: y + radius / 2, z }, radius });
      }
    };
  }

  /** It spirals out from where it stood, since a jump would measure loading instead of travel. */
  #orbit(seconds: number): void {
    const share = Math.min(seconds / ORBIT.climbSeconds, 1);
    const eased = share * share * (3 - 2 * share);
    const radius = LARGE_BRUSH.ahead + eased * (ORBIT.radius - LARGE_BRUSH.ahead);
    const angle = (2 * Math.PI * seconds) / ORBIT.lapSeconds;
    const place = this.#onGround(LARGE_BRUSH.ahead - radius * Math.cos(angle), radius * Math.sin(angle));
    place.y = Math.max(this.#eye.y + eased * ORBIT.height, place.y + (eased * ORBIT.height) / 2);
    this.#look(place);
  }
}
