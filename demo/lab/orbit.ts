/** An orbit around a point on the ground: drag to turn, right-drag or shift-drag to slide, and the wheel to zoom. */
import type { Vec2, Vec3, World } from "babylon-worldstream/core";

const RADIANS_PER_PIXEL = 0.005;
const LEAST_CLEARANCE = 2;

const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

function surfaceAt(world: World, x: number, z: number): number {
  return world.waterLevelAt(x, z) ?? world.heightAt(x, z);
}

export class Orbit {
  x = 0;
  z = 0;
  /** As a camera's `rotation.y`. */
  yaw = 0.55;
  distance = 1500;
  #pitch = 0.42;
  readonly #onMove: () => void;

  constructor(canvas: HTMLCanvasElement, onMove: () => void) {
    this.#onMove = onMove;
    let last: PointerEvent | undefined;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => canvas.setPointerCapture((last = event).pointerId);
    canvas.onlostpointercapture = () => (last = undefined);
    canvas.onpointermove = (event) => {
      if (event.pointerId !== last?.pointerId) return;
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      last = event;
      if (event.shiftKey || event.buttons > 1)
        this.#slide(right / canvas.clientHeight, down / canvas.clientHeight);
      else this.#turn(right, down);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.distance = clamp(this.distance * 1.002 ** clamp(event.deltaY, -100, 100), 8, 12_000);
      onMove();
    };
  }

  moveTo({ x, z }: Vec2): void {
    Object.assign(this, { x, z });
    this.#onMove();
  }

  /** The eye rides up over ground that is in its way. */
  viewOf(world: World): { eye: Vec3; target: Vec3 } {
    const target = { x: this.x, y: surfaceAt(world, this.x, this.z), z: this.z };
    const back = this.distance * Math.cos(this.#pitch);
    const [x, z] = [this.x - back * Math.sin(this.yaw), this.z - back * Math.cos(this.yaw)];
    const least = surfaceAt(world, x, z) + Math.max(LEAST_CLEARANCE, this.distance / 20);
    return { eye: { x, y: Math.max(target.y + this.distance * Math.sin(this.#pitch), least), z }, target };
  }

  #turn(rightPx: number, downPx: number): void {
    this.yaw += rightPx * RADIANS_PER_PIXEL;
    this.#pitch = clamp(this.#pitch + downPx * RADIANS_PER_PIXEL, 0.03, 1.5);
    this.#onMove();
  }

  /** By shares of the view's height, so that the ground follows the pointer. */
  #slide(right: number, down: number): void {
    const [sideways, forward] = [
      -right * this.distance,
      (down * this.distance) / Math.max(Math.sin(this.#pitch), 0.3),
    ];
    const [sine, cosine] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    this.moveTo({
      x: this.x + sideways * cosine + forward * sine,
      z: this.z - sideways * sine + forward * cosine,
    });
  }
}
