/** Keeps a changing set of sections built, in small steps, and builds them again where edits move the ground that they stand on. */
import type { Ground } from "../../ground/ground.js";
import type { Area } from "../../base/geometry.js";
import { finish } from "../../base/steps.js";
import type { FloorAt } from "../../generators/structures/recipe.js";
import type { Task } from "../../streaming/frame-budget.js";
import { Soundings } from "./soundings.js";

/** One way in which a stretch of a structure is in the scene: as a picture, or as a solid. */
export interface Section {
  readonly area: Area;
  /** Its last step puts it into the scene, in place of what was there. It may be given up at any pause. */
  build(floorAt: FloorAt, level: number): Generator<void>;
  /** Does nothing if it is not in the scene. */
  remove(): void;
}

export interface Wish {
  readonly level: number;
  /** Lower is built first. */
  readonly rank: number;
}

interface Built {
  readonly level: number;
  readonly soundings: Soundings;
  /** The latest state of the ground that it is known to fit. */
  epoch: number;
}

export class Builds<Kind extends Section> implements Task {
  readonly #ground: () => Ground;
  readonly #wishes = new Map<Kind, Wish>();
  readonly #built = new Map<Kind, Built>();
  /** Those that may not be as they are wished. */
  readonly #open = new Set<Kind>();
  #current: { readonly section: Kind; readonly steps: Generator<void> } | undefined;
  #seen: Ground;
  #epoch = 0;

  constructor(ground: () => Ground) {
    this.#ground = ground;
    this.#seen = ground();
  }

  get pending(): number {
    return this.#open.size + Number(this.#built.size > 0 && this.#seen !== this.#ground());
  }

  get hasStep(): boolean {
    return this.#open.size > 0;
  }

  get wished(): Kind[] {
    return [...this.#wishes.keys()];
  }

  wishOf(section: Kind): Wish | undefined {
    return this.#wishes.get(section);
  }

  levelOf(section: Kind): number | undefined {
    return this.#built.get(section)?.level;
  }

  /** Without a wish, the section is removed in a later step. */
  wish(section: Kind, wish: Wish | undefined): void {
    if (wish) this.#wishes.set(section, wish);
    else if (this.#wishes.delete(section)) this.#stop(section);
    this.#review(section);
  }

  /** Takes it out of the scene at once. */
  drop(section: Kind): void {
    this.#stop(section);
    this.#wishes.delete(section);
    this.#open.delete(section);
    this.#built.delete(section);
    section.remove();
  }

  dropAll(): void {
    for (const section of [...this.#wishes.keys(), ...this.#built.keys()]) this.drop(section);
  }

  noteEdits(): void {
    if (this.#seen === this.#ground()) return;
    this.#seen = this.#ground();
    this.#epoch++;
    for (const section of this.#built.keys()) this.#open.add(section);
  }

  markEdits(): () => boolean {
    this.noteEdits();
    const marked = this.#epoch;
    return () => [...this.#built.values()].every(({ epoch }) => epoch >= marked);
  }

  buildNow(section: Kind): void {
    const steps = this.#current?.section === section ? this.#current.steps : this.#update(section);
    if (this.#current?.section === section) this.#current = undefined;
    finish(steps);
  }

  step(): void {
    const current = this.#current ?? this.#begin();
    // A step may throw, or tell a listener that drops the section.
    this.#current = undefined;
    if (!current.steps.next().done) this.#current = current;
  }

  /** Removals go first, then what is missing, then what has waited longest: a stream of edits starves nothing. */
  #begin(): { section: Kind; steps: Generator<void> } {
    const ageOf = (section: Kind): number =>
      this.#wishes.has(section) ? (this.#built.get(section)?.epoch ?? -1) : -2;
    const rankOf = (section: Kind): number => this.#wishes.get(section)?.rank ?? 0;
    let [section] = this.#open;
    for (const other of this.#open)
      if ((ageOf(other) - ageOf(section) || rankOf(other) - rankOf(section)) < 0) section = other;
    return { section, steps: this.#update(section) };
  }

  *#update(section: Kind): Generator<void> {
    const wish = this.#wishes.get(section);
    if (!wish) return this.drop(section);
    this.noteEdits();
    const [built, ground, epoch] = [this.#built.get(section), this.#seen, this.#epoch];
    if (built?.level === wish.level && built.soundings.stillHold(ground)) {
      built.epoch = epoch;
    } else {
      const soundings = new Soundings(ground);
      yield* section.build(soundings.floorAt, wish.level);
      if (this.#wishes.has(section)) this.#built.set(section, { level: wish.level, soundings, epoch });
      else section.remove();
    }
    this.#review(section);
  }

  #review(section: Kind): void {
    const [wish, built] = [this.#wishes.get(section), this.#built.get(section)];
    const isDone = wish?.level === built?.level && (!built || built.epoch === this.#epoch);
    if (isDone && this.#current?.section !== section) this.#open.delete(section);
    else this.#open.add(section);
  }

  #stop(section: Kind): void {
    if (this.#current?.section !== section) return;
    this.#current.steps.return(undefined);
    this.#current = undefined;
  }
}
