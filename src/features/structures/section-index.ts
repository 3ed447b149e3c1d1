import { joinAreas, touches, type Area } from "../../base/geometry.js";

const RUN_LENGTH = 32;

/** Finds sections by place. Those of a structure follow each other, so runs of them have tight bounds. */
export class SectionIndex<Kind extends { readonly area: Area }> {
  #runs: { readonly of: readonly Kind[]; readonly sections: readonly Kind[]; readonly area: Area }[] = [];

  add(all: readonly Kind[]): void {
    for (let start = 0; start < all.length; start += RUN_LENGTH) {
      const sections = all.slice(start, start + RUN_LENGTH);
      this.#runs.push({ of: all, sections, area: sections.map(({ area }) => area).reduce(joinAreas) });
    }
  }

  /** Takes the very list that was added. */
  remove(all: readonly Kind[]): void {
    this.#runs = this.#runs.filter(({ of }) => of !== all);
  }

  over(area: Area): Kind[] {
    const found: Kind[] = [];
    for (const run of this.#runs) {
      if (!touches(run.area, area)) continue;
      for (const section of run.sections) if (touches(section.area, area)) found.push(section);
    }
    return found;
  }
}
