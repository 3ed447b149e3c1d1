/** The items that edits have added: by id from their table, and by place from an index of it. */
import type { Area } from "../../../base/geometry.js";
import { streamKey } from "../../../base/hash.js";
import { NO_ROTATION, type Rotation } from "../../../base/solids.js";
import type { Ground } from "../../../ground/ground.js";
import { followFooting } from "../footing.js";
import { Stand } from "../items.js";
import type { Kin } from "../../clusters/kin.js";
import { Points } from "../points.js";
import { Scatter } from "../scatter.js";
import { derived } from "./derived.js";
import { SquareIndex, type Indexed } from "./square-index.js";
import { ADDED, type AdditionRow } from "./addition-row.js";

interface Addition extends Indexed {
  readonly row: AdditionRow;
  /** A hash of its id. */
  readonly key: number;
  /** These two count those of the plan. */
  readonly layer: number;
  readonly asset: number;
}

/** Undefined while the definition lacks its layer. An asset that the layer no longer places gives way to the layer's first. */
function readAddition({ plan }: Scatter, id: string, text: string | undefined): Addition | undefined {
  if (text === undefined) return undefined;
  const row = JSON.parse(text) as AdditionRow;
  const layer = plan.layers.findIndex(({ name }) => name === row.layer);
  if (layer < 0) return undefined;
  const { assets } = plan.layers[layer];
  const asset = assets.find((asset) => plan.assets[asset].name === row.asset) ?? assets[0];
  const [x, , z] = row.position;
  return { id, x, z, row, key: streamKey(0, id), layer, asset };
}

interface Additions {
  readonly layers: readonly SquareIndex<Addition>[];
  /** These three are bounds, which may be wider than the present items need. */
  readonly largestScale: number;
  readonly largestFootprint: number;
  /** Whether anything solid does not stand on a floor. */
  readonly isAnyAloft: boolean;
}

export const additionsOf = /* @__PURE__ */ derived<Additions>(
  ({ plan }) => ({
    layers: plan.layers.map(() => new SquareIndex()),
    largestScale: 1,
    largestFootprint: 0,
    isAnyAloft: false,
  }),
  (additions, before, { edits, terrain }) => {
    const [now, was] = [edits.table(ADDED), before.table(ADDED)];
    if (now === was) return additions;
    const scatter = Scatter.of(terrain);
    const changes = additions.layers.map(() => ({ gone: [] as Addition[], come: [] as Addition[] }));
    let { largestScale, largestFootprint, isAnyAloft } = additions;
    for (const [id, text] of now.changesFrom(was)) {
      const [gone, come] = [readAddition(scatter, id, was.get(id)), readAddition(scatter, id, text)];
      if (gone) changes[gone.layer].gone.push(gone);
      if (!come) continue;
      changes[come.layer].come.push(come);
      const { scale = 1, footing } = come.row;
      largestScale = Math.max(largestScale, scale);
      largestFootprint = Math.max(largestFootprint, footing?.radius ?? 0);
      isAnyAloft ||= !footing && scatter.plan.assets[come.asset].collider !== undefined;
    }
    const layers = additions.layers.map((index, layer) =>
      index.with(changes[layer].gone, changes[layer].come),
    );
    return { layers, largestScale, largestFootprint, isAnyAloft };
  },
);

function pointsOf(additions: readonly Addition[]): Points {
  const column = (valueOf: (addition: Addition) => number): Float64Array =>
    Float64Array.from(additions, valueOf);
  const unnamed = column(() => NaN);
  return new Points({
    origin: unnamed,
    cellX: unnamed,
    cellZ: unnamed,
    ordinal: unnamed,
    x: column(({ x }) => x),
    z: column(({ z }) => z),
    height: column(({ row }) => row.position[1]),
    key: column(({ key }) => key),
    rank: column(({ row }) => row.rank ?? 0),
    scale: column(({ row }) => row.scale ?? 1),
    asset: column(({ asset }) => asset),
  });
}

/** Some added items of one layer. */
class AddedStand extends Stand {
  readonly #additions: readonly Addition[];

  constructor(scatter: Scatter, additions: readonly Addition[]) {
    super(scatter, additions[0].layer, pointsOf(additions));
    this.#additions = additions;
  }

  override idOf(at: number): string {
    return this.#additions[at].id;
  }

  override rotationOf(at: number): Rotation {
    const { rotation } = this.#additions[at].row;
    return rotation ? { x: rotation[0], y: rotation[1], z: rotation[2], w: rotation[3] } : { ...NO_ROTATION };
  }

  protected override kinOf(): Kin {
    return {};
  }

  protected override seatOn(ground: Ground, at: number): number {
    const { x, z, row } = this.#additions[at];
    const [, y] = row.position;
    return row.footing ? y + followFooting(ground, { x, z }, this.assetOf(at), row.footing) : y;
  }
}

/** No stand where a layer has no added items in the area, and else one. It includes those that have been removed. */
export function addedStandsIn(ground: Ground, layer: number, area: Area): Stand[] {
  const additions = additionsOf(ground).layers[layer].entriesIn(area);
  return additions.length > 0 ? [new AddedStand(Scatter.of(ground.terrain), additions)] : [];
}

/** A stand of that one item, if it has been added to one of the definition's layers. */
export function addedStandOf({ terrain, edits }: Ground, id: string): Stand | undefined {
  const scatter = Scatter.of(terrain);
  const addition = readAddition(scatter, id, edits.table(ADDED).get(id));
  return addition && new AddedStand(scatter, [addition]);
}
