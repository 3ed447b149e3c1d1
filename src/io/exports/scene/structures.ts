import type { Area } from "../../../base/geometry.js";
import type { Progress } from "../../../base/steps.js";
import { squaresUnder } from "../../../features/scatter/scatter.js";
import { Soundings } from "../../../features/structures/soundings.js";
import { GENERATED_SQUARE, Structures } from "../../../features/structures/structures.js";
import { lookOf } from "../../../generators/structures/looks.js";
import type { SurfaceName } from "../../../generators/structures/recipe.js";
import { drawSection } from "../../../generators/structures/structure.js";
import { finishOf, paintSurface, SURFACE_ALBEDO } from "../../../generators/structures/surfaces.js";
import type { Ground } from "../../../ground/ground.js";
import type { GlbWriter } from "../../formats/write-glb.js";
import { standingAt } from "../job.js";
import { clipTo } from "../mesh-parts.js";
import { GreyTexture, withBacks } from "./colors.js";

function* textureOf(surface: SurfaceName): Generator<void, GreyTexture> {
  const { width, height, texels } = yield* paintSurface(surface);
  return new GreyTexture(surface, {
    size: width,
    rows: height,
    albedo: texels,
    isCutOut: surface === "leaves",
    ...finishOf(surface),
  });
}

/** Returns a node for each structure, whose children are its sections. */
export function* addStructures(glb: GlbWriter, ground: Ground, area: Area): Progress<number[]> {
  const structures = Structures.of(ground);
  // Each square takes long, and is then cached.
  for (const square of structures.hasGenerated ? squaresUnder(area, GENERATED_SQUARE) : []) {
    structures.generatedIn(...square);
    yield 0;
  }
  const sections = structures.over(ground, area);
  // Their order in the index depends on what was asked before.
  const keys = new Map(
    sections.map((one) => [one, `${one.structure.id} ${String(one.plan.firstBay).padStart(9)}`]),
  );
  sections.sort((a, b) => ((keys.get(a) as string) < (keys.get(b) as string) ? -1 : 1));
  const textures = new Map<SurfaceName, GreyTexture>();
  const parts = new Map(sections.map(({ structure }): [typeof structure, number[]] => [structure, []]));
  for (const [index, { structure, plan }] of sections.entries()) {
    const { layout, id } = structure;
    const [{ surface }, done] = [layout.recipe, index / sections.length];
    const state = { layout, plan, floors: new Soundings(ground), gaps: structure.gapsOn(ground, plan) };
    const mesh = clipTo(area, yield* standingAt(done, drawSection(state, true, lookOf(layout.recipe))));
    if (mesh.indices.length === 0) continue;
    const texture = textures.get(surface) ?? (yield* standingAt(done, textureOf(surface)));
    textures.set(surface, texture);
    const painted = texture.apply(
      surface === "leaves" ? withBacks(mesh) : mesh,
      Array(3).fill(1 / SURFACE_ALBEDO) as number[],
    );
    parts.get(structure)?.push(yield* standingAt(done, glb.addObject(`${id} ${plan.firstBay}`, painted)));
  }
  return [...parts]
    .filter(([, children]) => children.length > 0)
    .map(([{ id = "", type }, children]) => glb.addNode({ name: id, children, metadata: { id, type } }));
}
