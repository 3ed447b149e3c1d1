/** The controls for values that fit on one line. Each is labelled with its path in the definition. */
import { make, menu } from "../dom.js";
import { keepNote, keptNote } from "../notes.js";
import { itemSlot, type Slot } from "./draft.js";
import { messageOf } from "./format.js";
import { isColor, isPair, resolve, type Schema } from "./schema.js";

/** A slider over a wider range could not be set finely enough. */
const WIDEST_SLIDER = 20;
const SLIDER_STEPS = 200;
export const NAMES_LIST = "names";

/** Most ranges only keep out the absurd, so a wide one's slider reaches a few times the present value. */
function sliderRange({ minimum = -Infinity, maximum = Infinity, type }: Schema, value: number) {
  const reach =
    maximum - minimum <= WIDEST_SLIDER ? Infinity : Number((Math.abs(value) * 3 || 10).toPrecision(1));
  const min = Math.max(minimum, value > 0 && reach < Infinity ? 0 : -reach);
  const max = Math.min(maximum, Math.max(reach, min + 1e-3));
  const step = Math.max(10 ** Math.floor(Math.log10((max - min) / SLIDER_STEPS)), type === "integer" ? 1 : 0);
  // A slider's values are its least plus whole steps.
  return { min: (Math.ceil(min / step) * step).toPrecision(10), max: String(max), step: String(step) };
}

function numberField(schema: Schema, slot: Slot): HTMLInputElement {
  const step = schema.type === "integer" ? "1" : "any";
  const field = make("input", { type: "number", step, ariaLabel: slot.path, value: String(slot.get()) });
  if (schema.minimum !== undefined) field.title = `From ${schema.minimum} to ${schema.maximum}`;
  // One that is out of range is taken too: the world's refusal says what is allowed.
  field.addEventListener("change", () => {
    if (Number.isFinite(field.valueAsNumber)) slot.set(field.valueAsNumber);
    else field.value = String(slot.get());
  });
  return field;
}

function numberInput(schema: Schema, slot: Slot): HTMLElement[] {
  const field = numberField(schema, slot);
  const slider = make("input", { type: "range", ariaLabel: `${slot.path} slider`, tabIndex: -1 });
  const placeSlider = (): void => {
    Object.assign(slider, sliderRange(schema, field.valueAsNumber), { value: field.value });
  };
  placeSlider();
  field.addEventListener("change", () => {
    const share = (field.valueAsNumber - Number(slider.min)) / (Number(slider.max) - Number(slider.min));
    // Its range changes only near an end, so that the thumb mostly stays where it is let go.
    if (share > 0.05 && share < 0.95) slider.value = field.value;
    else placeSlider();
  });
  slider.oninput = () => (field.value = slider.value);
  slider.onchange = () => field.dispatchEvent(new Event("change"));
  return [slider, field];
}

function colorInput(slot: Slot): HTMLElement[] {
  const picker = make("input", { type: "color", ariaLabel: slot.path, value: String(slot.get()) });
  picker.onchange = () => slot.set(picker.value);
  return [picker];
}

function textInput(slot: Slot): HTMLElement[] {
  const field = make("input", { ariaLabel: slot.path, value: String(slot.get()), spellcheck: false });
  if (slot.key !== "name") field.setAttribute("list", NAMES_LIST);
  field.onchange = () => slot.set(field.value);
  return [field];
}

function flagInput(slot: Slot): HTMLElement[] {
  const box = make("input", { type: "checkbox", ariaLabel: slot.path, checked: slot.get() === true });
  box.onchange = () => slot.set(box.checked);
  return [box];
}

/** For what the schema leaves open, and for a value that is not what it asks for. Text with an error stays in the field. */
export function jsonInput(slot: Slot, onSet: () => void): HTMLElement[] {
  const value = JSON.stringify(slot.get()) ?? "";
  const note = `lab field ${slot.path}`;
  const [typedOver, typed] = (keptNote(note, "this tab") ?? []) as string[];
  const field = make("input", {
    className: "json",
    ariaLabel: slot.path,
    value: typedOver === value ? typed : value,
    placeholder: "JSON",
    spellcheck: false,
  });
  const check = (): void => {
    try {
      JSON.parse(field.value);
      field.setCustomValidity("");
    } catch (error) {
      field.setCustomValidity(messageOf(error));
    }
  };
  if (field.value !== value) check();
  field.oninput = () => {
    check();
    keepNote(note, field.validity.valid ? undefined : [value, field.value]);
  };
  field.onchange = () => {
    if (!field.reportValidity()) return;
    slot.set(JSON.parse(field.value));
    onSet();
  };
  return [field];
}

/** The slot's value must have the schema's shape. Undefined if it takes more than a line. */
export function inputsFor(schema: Schema, slot: Slot): HTMLElement[] | undefined {
  const { enum: options, type } = schema;
  if (schema.const !== undefined) return [];
  if (options)
    return [menu(slot.path, options, options.indexOf(slot.get() as string), (at) => slot.set(options[at]))];
  if (type === "number" || type === "integer") return numberInput(schema, slot);
  if (type === "string") return isColor(schema) ? colorInput(slot) : textInput(slot);
  if (type === "boolean") return flagInput(slot);
  if (!isPair(schema)) return undefined;
  // Without their sliders, for which there is no room.
  return [0, 1].flatMap((end) => inputsFor(resolve(schema.items), itemSlot(slot, end))?.slice(-1) ?? []);
}
