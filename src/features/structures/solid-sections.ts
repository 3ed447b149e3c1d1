/** The sections that are solid, because a source or a moving body holds them. */
import type { Ground } from "../../ground/ground.js";
import { distanceToArea, growArea, touches, type Area } from "../../base/geometry.js";
import type { SolidFixtures } from "../../streaming/fixtures.js";
import { Builds, type Section } from "./builds.js";
import { SectionIndex } from "./section-index.js";

/** A holder's sections are looked up again when an edge of its area has moved this far. */
const DRIFT = 4;
/** It keeps a section until that is this much further away, so that nothing thrashes. */
const SLACK = 12;

interface Hold {
  readonly area: Area;
  readonly sections: readonly Section[];
}

function isNear(a: Area, b: Area): boolean {
  const alongX = Math.max(Math.abs(a.minX - b.minX), Math.abs(a.maxX - b.maxX));
  return Math.max(alongX, Math.abs(a.minZ - b.minZ), Math.abs(a.maxZ - b.maxZ)) < DRIFT;
}

export class SolidSections implements SolidFixtures {
  readonly builds: Builds<Section>;
  urgentBuilds = 0;
  readonly #index = new SectionIndex<Section>();
  readonly #holds = new Map<object, Hold>();
  readonly #holders = new Map<Section, number>();
  #isEnabled = false;

  constructor(ground: () => Ground) {
    this.builds = new Builds(ground);
  }

  get pending(): number {
    return this.builds.pending;
  }

  add(sections: readonly Section[]): void {
    this.#index.add(sections);
    this.#lookUpAll();
  }

  remove(sections: readonly Section[]): void {
    this.#index.remove(sections);
    this.#lookUpAll();
    for (const section of sections) this.builds.drop(section);
  }

  setEnabled(isEnabled: boolean): void {
    this.#isEnabled = isEnabled;
    this.#lookUpAll();
    if (!isEnabled) this.builds.dropAll();
  }

  beginFrame(): void {
    this.builds.noteEdits();
  }

  markEdits(): () => boolean {
    return this.builds.markEdits();
  }

  hold(holder: object, area: Area): void {
    const hold = this.#holds.get(holder);
    if (!hold || !isNear(hold.area, area)) this.#lookUp(holder, area);
  }

  release(holder: object): void {
    this.#letGo(this.#holds.get(holder));
    this.#holds.delete(holder);
  }

  buildNow(holder: object, area: Area): boolean {
    if (!this.builds.hasStep) return false;
    const due = this.#missing(holder).filter((section) => touches(section.area, area));
    for (const section of due) this.builds.buildNow(section);
    this.urgentBuilds += due.length;
    return due.length > 0;
  }

  missingFrom(holder: object): number {
    return this.#missing(holder).length;
  }

  #missing(holder: object): Section[] {
    return (
      this.#holds.get(holder)?.sections.filter((section) => this.builds.levelOf(section) === undefined) ?? []
    );
  }

  #lookUpAll(): void {
    for (const [holder, { area }] of this.#holds) this.#lookUp(holder, area);
  }

  #lookUp(holder: object, area: Area): void {
    const before = this.#holds.get(holder);
    const needed = growArea(area, DRIFT);
    const sections = (this.#isEnabled ? this.#index.over(growArea(needed, SLACK)) : []).filter(
      (section) => touches(section.area, needed) || before?.sections.includes(section),
    );
    for (const section of sections) {
      const holders = this.#holders.get(section) ?? 0;
      this.#holders.set(section, holders + 1);
      const rank = distanceToArea((area.minX + area.maxX) / 2, (area.minZ + area.maxZ) / 2, section.area);
      if (holders === 0) this.builds.wish(section, { level: 0, rank });
    }
    this.#letGo(before);
    this.#holds.set(holder, { area, sections });
  }

  #letGo(hold: Hold | undefined): void {
    for (const section of hold?.sections ?? []) {
      const holders = (this.#holders.get(section) ?? 0) - 1;
      if (holders > 0) this.#holders.set(section, holders);
      else if (this.#holders.delete(section)) this.builds.wish(section, undefined);
    }
  }
}
