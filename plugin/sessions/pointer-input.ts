/** The canvas's own pointer events. Babylon's observable reports a cancelled pointer as a released one. */
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { ScreenPoint } from "./aim.js";

export interface PointerTool {
  /** Undefined where the pointer has left, or a finger has lifted. */
  point(at: ScreenPoint | undefined): void;
  /** Returns whether the tool takes this press. */
  press(button: number): boolean;
  release(): void;
  cancel(): void;
  /** Whether the cameras and the scene are kept from seeing the pointer just now. */
  isExclusive(): boolean;
}

/** Returns the function that stops listening. */
export function listenToPointer(scene: Scene, tool: PointerTool): () => void {
  const canvas = scene.getEngine().getInputElement();
  if (!canvas?.addEventListener) return () => undefined;
  let held: { readonly pointerId: number; readonly button: number } | undefined;
  const isOurs = ({ pointerId }: PointerEvent): boolean => !held || held.pointerId === pointerId;
  const track = ({ clientX, clientY }: PointerEvent): void => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (width > 0 && height > 0) tool.point({ x: (clientX - left) / width, y: (clientY - top) / height });
  };
  const end = (action: "release" | "cancel"): void => {
    if (!held) return;
    held = undefined;
    tool[action]();
  };

  // A button that goes down or up while another is held comes as a move.
  const onChange = (event: PointerEvent): void => {
    if (!isOurs(event)) return;
    track(event);
    const isDown =
      event.button >= 0 && (event.buttons & ([1, 4, 2][event.button] ?? 1 << event.button)) !== 0;
    if (held) {
      if (event.type === "pointerup" || (event.button === held.button && !isDown)) end("release");
    } else if ((isDown || event.type === "pointerdown") && tool.press(event.button)) {
      held = { pointerId: event.pointerId, button: event.button };
      try {
        canvas.setPointerCapture(event.pointerId);
      } catch {
        // A locked pointer cannot be captured, and needs no capture.
      }
    }
  };

  const stop = new AbortController();
  // Capturing puts these ahead of Babylon's listeners.
  const options = { capture: true, signal: stop.signal };
  for (const type of ["pointerdown", "pointermove", "pointerup"] as const)
    canvas.addEventListener(type, onChange, options);
  canvas.addEventListener("pointercancel", (event) => isOurs(event) && end("cancel"), options);
  canvas.addEventListener("pointerleave", () => held ?? tool.point(undefined), options);
  canvas.ownerDocument.defaultView?.addEventListener("blur", () => end("release"), { signal: stop.signal });
  const observer = scene.onPrePointerObservable.add((info) => {
    if (held && tool.isExclusive()) info.skipOnPointerObservable = true;
  });
  return () => {
    stop.abort();
    observer.remove(true);
  };
}
