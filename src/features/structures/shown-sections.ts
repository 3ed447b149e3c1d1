/** The sections that are drawn, because they are within sight of a source. */
import type { Ground } from "../../ground/ground.js";
import { distanceToArea, growArea } from "../../base/geometry.js";
import { keepRadius, type Anchor } from "../surface/demand.js";
import type { ShownFixtures } from "../../streaming/fixtures.js";
import { Builds, type Section, type Wish } from "./builds.js";
import { SectionIndex } from "./section-index.js";

export const NEAR_LEVEL = 0;
const FAR_LEVEL = 1;
const NEAR_DISTANCE = 50;

export interface ShownSection extends Section {
  viewDistance(): number;
  /** Whether what is in the scene can be drawn. */
  isDrawable(): boolean;
}

function reachOf(section: ShownSection, anchor: Anchor): number {
  return Math.min(section.viewDistance(), anchor.viewRadius);
}

export class ShownSections implements ShownFixtures {
  readonly builds: Builds<ShownSection>;
  readonly #index = new SectionIndex<ShownSection>();
  readonly #anchors: () => readonly Anchor[];
  #isStale = false;

  constructor(ground: () => Ground, anchors: () => readonly Anchor[]) {
    this.builds = new Builds(ground);
    this.#anchors = anchors;
  }

  get pending(): number {
    return this.builds.pending + Number(this.#isStale);
  }

  add(sections: readonly ShownSection[]): void {
    this.#index.add(sections);
    this.invalidate();
  }

  remove(sections: readonly ShownSection[]): void {
    this.#index.remove(sections);
    for (const section of sections) this.builds.drop(section);
  }

  invalidate(): void {
    this.#isStale = true;
  }

  beginFrame(): void {
    this.builds.noteEdits();
    if (!this.#isStale) return;
    this.#isStale = false;
    const wishes = new Map<ShownSection, Wish>();
    for (const anchor of this.#anchors()) {
      for (const section of this.#around(anchor)) {
        const [wish, other] = [this.#wishFor(section, anchor), wishes.get(section)];
        if (wish && (!other || wish.rank < other.rank)) wishes.set(section, wish);
      }
    }
    for (const section of this.builds.wished) if (!wishes.has(section)) this.builds.wish(section, undefined);
    for (const [section, wish] of wishes) this.builds.wish(section, wish);
  }

  markEdits(): () => boolean {
    return this.builds.markEdits();
  }

  readinessOf(anchor: Anchor): { done: number; missing: number } {
    const count = { done: 0, missing: 0 };
    for (const section of this.#around(anchor)) {
      const distance = distanceToArea(anchor.x, anchor.z, section.area);
      if (distance >= reachOf(section, anchor)) continue;
      const level = this.builds.levelOf(section) ?? Infinity;
      const isDone = level <= (distance < NEAR_DISTANCE ? NEAR_LEVEL : FAR_LEVEL) && section.isDrawable();
      count[isDone ? "done" : "missing"]++;
    }
    return count;
  }

  isReady(): boolean {
    return this.builds.wished.every((section) => section.isDrawable());
  }

  dispose(): void {
    this.builds.dropAll();
  }

  #around({ x, z, viewRadius }: Anchor): ShownSection[] {
    return this.#index.over(growArea({ minX: x, minZ: z, maxX: x, maxZ: z }, keepRadius(viewRadius)));
  }

  /** What a section has, it keeps a little further out. */
  #wishFor(section: ShownSection, anchor: Anchor): Wish | undefined {
    const distance = distanceToArea(anchor.x, anchor.z, section.area);
    const level = this.builds.wishOf(section)?.level;
    const reach = reachOf(section, anchor);
    if (distance >= (level === undefined || reach === 0 ? reach : keepRadius(reach))) return undefined;
    const isNear = distance < (level === NEAR_LEVEL ? keepRadius(NEAR_DISTANCE) : NEAR_DISTANCE);
    return { level: isNear ? NEAR_LEVEL : FAR_LEVEL, rank: distance };
  }
}
