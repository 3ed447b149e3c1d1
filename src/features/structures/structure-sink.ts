import type { MeshGeometry } from "../../base/mesh-geometry.js";
import type { SectionSolid } from "../../generators/structures/structure.js";
import type { Steps } from "../../streaming/stream-layer.js";
import type { Section } from "./placed-structure.js";

/** Puts sections into a scene. Steps may be given up at any pause, and return the function that swaps the new for the old. */
export interface StructureSink {
  draw(section: Section, geometry: MeshGeometry): Steps<() => void>;
  erase(section: Section): void;
  /** Whether all that it has in the scene can be drawn. */
  isReady(): boolean;
  /** These steps never wait, so physics can run them on the spot. */
  solidify(section: Section, solid: SectionSolid): Steps<() => void>;
  dissolve(section: Section): void;
}
