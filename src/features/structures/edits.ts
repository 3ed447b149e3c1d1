/** The edits that add, remove and breach structures. */
import { describe, WorldError } from "../../base/errors.js";
import { areaAround, growBox, joinBoxes, type Box, type Vec3 } from "../../base/geometry.js";
import type { StructureDefinition } from "../../generators/structures/definition.js";
import { gapsInBall, joinGaps } from "../../generators/structures/gaps.js";
import type { Bay, Gap } from "../../generators/structures/recipe.js";
import { checkStructure } from "../../generators/structures/structure.js";
import { checkPoint } from "../../ground/edit-limits.js";
import type { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { mayChangeAt } from "../../terrain/zones.js";
import type { EditOutcome } from "../feature.js";
import { idFor } from "./ids.js";
import { PlacedStructure, type Section } from "./placed-structure.js";
import { BREACHES, REMOVED, STRUCTURES, type AddedRow } from "./rows.js";
import { floorsOf } from "./soundings.js";
import { Structures } from "./structures.js";

const MAX_ADDED_LENGTH = 2000;
const MAX_BREACH_RADIUS = 64;
const MAX_GAPS = 4096;

function* baysOf(ground: Ground, { structure: { layout }, plan }: Section): Generator<Bay> {
  const floors = floorsOf(ground);
  for (let index = plan.firstBay; index < plan.endBay; index++) yield layout.bayAt(index, floors);
}

/** From the ground under a bay to its top, with room for ramps and broken ends. */
function boundsOf(bay: Bay, { layout: { recipe, style } }: PlacedStructure): Box {
  const points = [bay.from, bay.to].flatMap(({ position }) => [
    position,
    { ...position, y: bay.floorUnder(position) },
  ]);
  const box = points.map((point): Box => ({ min: point, max: point })).reduce(joinBoxes);
  return growBox(box, bay.from.width + style.height + recipe.overhang(style));
}

/** Made out here, so that it keeps no ground alive. */
function measurementOf(boxes: readonly Box[], materials: number): EditOutcome["measurement"] {
  const nothing = new Array<number>(materials).fill(0);
  return { bounds: boxes.reduce(joinBoxes), amounts: () => ({ removed: nothing, added: nothing }) };
}

function outcomeOf(ground: Ground, edits: EditTree, boxes: readonly Box[]): EditOutcome {
  return {
    ground: ground.with(edits),
    measurement: measurementOf(boxes, ground.terrain.recipe.materials.length),
  };
}

/** Nothing where any of the structure lies on ground that edits may not reach. */
function replaceWhole(ground: Ground, structure: PlacedStructure, id: string, row: string | undefined) {
  const boxes: Box[] = [];
  for (const section of structure.sections) {
    for (const bay of baysOf(ground, section)) {
      if (!mayChange(ground, bay)) return undefined;
      boxes.push(boundsOf(bay, structure));
    }
  }
  const edits = ground.edits.withRows(STRUCTURES, [[id, row]]).withRows(BREACHES, [[id, undefined]]);
  return outcomeOf(ground, edits, boxes);
}

function mayChange({ terrain }: Ground, { from, to }: Bay): boolean {
  return mayChangeAt(terrain.recipe, from.position) && mayChangeAt(terrain.recipe, to.position);
}

export function addStructure(
  ground: Ground,
  { structure: definition }: { structure: StructureDefinition },
  path: string,
): EditOutcome | undefined {
  const subject = { code: "invalid-edit", path: `${path}.structure` } as const;
  const spline = checkStructure(definition, subject, MAX_ADDED_LENGTH);
  spline.definition.points.forEach(({ x, y = 0, z }, index) =>
    checkPoint(`${subject.path}.path.points[${index}]`, { x, y, z }, false),
  );
  const structures = Structures.of(ground);
  const id = idFor(definition, subject, (id) => structures.find(ground, id) !== undefined);
  const placing = { id, name: id, subject, place: floorsOf(ground) };
  const structure = new PlacedStructure({ ...definition, path: spline }, placing);
  const row: AddedRow = { definition, ...structure.seating };
  return replaceWhole(ground, structure, id, JSON.stringify(row));
}

export function removeStructure(ground: Ground, { id }: { id: string }): EditOutcome | undefined {
  const structures = Structures.of(ground);
  const structure = structures.find(ground, id);
  return structure && replaceWhole(ground, structure, id, structures.isOriginal(id) ? REMOVED : undefined);
}

export function breachStructure(
  ground: Ground,
  { center, radius, id: only }: { center: Vec3; radius: number; id?: string },
  path: string,
): EditOutcome | undefined {
  checkPoint(`${path}.center`, center, false);
  if (radius > MAX_BREACH_RADIUS) {
    throw new WorldError(
      "limit-exceeded",
      `${path}.radius must be at most ${MAX_BREACH_RADIUS} m (use several edits for more), got ${radius}.`,
    );
  }
  const struck = new Map<string, { structure: PlacedStructure; gaps: Gap[]; boxes: Box[] }>();
  for (const section of Structures.of(ground).over(ground, areaAround(center.x, center.z, radius))) {
    const { structure } = section;
    const { id = "", layout } = structure;
    if (only !== undefined && id !== only) continue;
    const hit = struck.get(id) ?? { structure, gaps: [], boxes: [] };
    for (const bay of baysOf(ground, section)) {
      const gaps = gapsInBall(layout, bay, center, radius);
      if (gaps.length === 0 || !mayChange(ground, bay)) continue;
      hit.gaps.push(...gaps);
      // The whole span of a rope falls.
      const span = layout.recipe.hangs
        ? layout.path.distances[bay.piece + 1] - layout.path.distances[bay.piece]
        : 0;
      hit.boxes.push(growBox(boundsOf(bay, structure), span));
      struck.set(id, hit);
    }
  }

  let { edits } = ground;
  const boxes = [...struck].flatMap(([id, { structure, gaps, boxes }]) => {
    const joined = joinGaps(structure.layout, [...structure.gapsOn(ground), ...gaps]);
    if (joined.length > MAX_GAPS) {
      throw new WorldError(
        "limit-exceeded",
        `${path} would give the structure ${describe(id)} more than ${MAX_GAPS} gaps. Make several structures of it.`,
      );
    }
    const row = JSON.stringify(joined);
    if (row === edits.table(BREACHES).get(id)) return [];
    edits = edits.withRows(BREACHES, [[id, row]]);
    return boxes;
  });
  return boxes.length > 0 ? outcomeOf(ground, edits, boxes) : undefined;
}
