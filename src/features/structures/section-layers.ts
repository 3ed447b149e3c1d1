/** The sections of structures as stream layers: those that are drawn, and those that are solid. */
import { areaAround, distanceToArea, squareOf, type Area } from "../../base/geometry.js";
import type { FloorAt } from "../../generators/structures/recipe.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import { keepRadius, type SourceState } from "../../streaming/source.js";
import { nearness } from "../../streaming/square-tiles.js";
import type { OwnLayer, Steps, StreamTile } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import type { SolidLayer } from "../colliders/held-layer.js";
import { SectionIndex } from "./section-index.js";
import { Soundings } from "./soundings.js";

export const NEAR_LEVEL = 0;
const FAR_LEVEL = 1;
const NEAR_DISTANCE = 50;

/** One way in which a stretch of a structure is in the scene: as a picture, or as a solid. */
export interface Section {
  readonly name: string;
  readonly area: Area;
  /** Returns the function that puts it into the scene, in place of what was there. It may be given up at any pause. */
  build(floorAt: FloorAt, level: number): Steps<() => void>;
  remove(): void;
}

export interface ShownSection extends Section {
  viewDistance(): number;
  /** Whether what is in the scene can be drawn. */
  isDrawable(): boolean;
}

interface SectionTile<Kind> extends StreamTile {
  readonly section: Kind;
}

interface Built {
  readonly level: number;
  readonly soundings: Soundings;
  show: (() => void) | undefined;
}

abstract class SectionLayer<Kind extends Section> implements OwnLayer<SectionTile<Kind>, Built> {
  readonly index = new SectionIndex<Kind>();
  /** The levels of those in the scene. */
  protected readonly levels = new Map<Kind, number>();

  *build(
    { section, level = NEAR_LEVEL }: SectionTile<Kind>,
    { ground, shown }: TileBuild<Built>,
  ): Steps<Built> {
    if (shown?.level === level && shown.soundings.stillHold(ground)) return shown;
    const soundings = new Soundings(ground);
    return { level, soundings, show: yield* section.build(soundings.floorAt, level) };
  }

  commit({ section }: SectionTile<Kind>, built: Built): void {
    const { level, show } = built;
    built.show = undefined;
    this.levels.set(section, level);
    show?.();
  }

  free({ section }: SectionTile<Kind>): void {
    this.levels.delete(section);
    section.remove();
  }
}

/** Those within sight of a source. */
export class ShownSections extends SectionLayer<ShownSection> {
  readonly isDrawn = true;
  readonly refreshPriority = PRIORITY.near;

  /** What a section has, it keeps a little further out. */
  *tilesFor({ x, z, viewRadius }: SourceState): Generator<SectionTile<ShownSection>> {
    for (const section of this.index.over(areaAround(x, z, keepRadius(viewRadius)))) {
      const { name: key, area } = section;
      const [distance, reach] = [distanceToArea(x, z, area), Math.min(section.viewDistance(), viewRadius)];
      if (reach === 0 || distance >= keepRadius(reach)) continue;
      const isNear =
        distance < (this.levels.get(section) === NEAR_LEVEL ? keepRadius(NEAR_DISTANCE) : NEAR_DISTANCE);
      const priority = (isNear ? PRIORITY.near : PRIORITY.inView) + nearness(distance);
      yield {
        key,
        area,
        priority,
        level: isNear ? NEAR_LEVEL : FAR_LEVEL,
        isOptional: distance >= reach,
        section,
      };
    }
  }

  isReady(): boolean {
    return [...this.levels.keys()].every((section) => section.isDrawable());
  }
}

/** Those that a source or a moving body holds. */
export class SolidSections extends SectionLayer<Section> implements SolidLayer<SectionTile<Section>, Built> {
  readonly size = 32;
  /** A bridge may lie at any height. */
  readonly height = Infinity;
  readonly overhang = 0;
  readonly maxReach = Infinity;

  tilesIn(x: number, z: number, nearness: number): SectionTile<Section>[] {
    const priority = PRIORITY.near + nearness;
    return this.index
      .over(squareOf(x, z, this.size))
      .map((section) => ({ key: section.name, area: section.area, priority, section }));
  }
}
