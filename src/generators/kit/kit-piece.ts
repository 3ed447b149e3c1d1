/** From a piece's name and options to its mesh. */
import type { Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { oneOf, parseArgument } from "../../base/schema.js";
import { MeshBuilder } from "../meshes/mesh-builder.js";
import { clamp, vector } from "../vector.js";
import { drawShell } from "./draw-shell.js";
import { kitSchema, MAX_STEPS, type KitPieceOptions, type KitSettings } from "./options.js";
import type { Measures, Piece } from "./piece.js";
import { KIT_PIECES, PIECES } from "./pieces.js";
import type { Shell } from "./shell.js";

const COLORS = { body: "#b4b9c2", moving: "#e8862e" };
/** An opening leaves at least this share of the piece on each side. */
const MARGIN = 0.02;

function measuresOf({ size }: Piece, settings: KitSettings): Measures {
  const { width: w = size[0], height: h = size[1], depth: d = size[2], segments } = settings;
  return {
    ...{ w, h, d, segments },
    thickness: (usual, most) => Math.min(settings.thickness ?? usual, most),
    steps: (usual, least = 1) => clamp(settings.steps ?? Math.round(usual), least, MAX_STEPS),
    opening(width, height, sill, room = h) {
      const most = (1 - 2 * MARGIN) * room;
      // A usual size shrinks sooner than the user's, so that a small piece keeps its look.
      const tall = Math.min(settings.openingHeight ?? Math.min(height, (sill ? 0.6 : 0.9) * room), most);
      const wide = Math.min(settings.openingWidth ?? Math.min(width, 0.8 * w), (1 - 2 * MARGIN) * w);
      const highest = (1 - MARGIN) * room - tall;
      const bottom = sill
        ? clamp(settings.sillHeight ?? Math.min(sill, 0.7 * (room - tall)), MARGIN * room, highest)
        : 0;
      return { half: wide / 2, bottom, top: bottom + tall };
    },
  };
}

/** Moves the points of some shells so that they fill a box of this size, centred in x and z, on y = 0. */
function fitOf(shells: readonly Shell[], size: Vec3): (point: Vec3) => Vec3 {
  const points = shells.flatMap((shell) => shell.flatMap(({ triangles }) => triangles.flat()));
  const [fitX, fitY, fitZ] = (["x", "y", "z"] as const).map((axis) => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    const high = points.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    return (value: number) => ((value - low) / (high - low) - (axis === "y" ? 0 : 0.5)) * size[axis];
  });
  // Points that are one stay one, so that a face's triangles share their vertices.
  const moved = new Map<Vec3, Vec3>();
  return (point) => {
    const fitted = moved.get(point) ?? vector(fitX(point.x), fitY(point.y), fitZ(point.z));
    moved.set(point, fitted);
    return fitted;
  };
}

export function buildPiece(name: string, settings: KitSettings): MeshGeometry {
  const measures = measuresOf(PIECES[name], settings);
  const built = PIECES[name].build(measures);
  const shells = "body" in built ? [built.body, built.moving] : [built];
  const [width, height, depth] = [measures.w, measures.h, measures.d].map((side) => side * settings.scale);
  const fit = fitOf(shells, vector(width, height, depth));
  const mesh = new MeshBuilder();
  shells.forEach((shell, index) => {
    const group = index === 0 ? "body" : "moving";
    const fitted = shell.map((face) => ({
      ...face,
      triangles: face.triangles.map((points) => points.map(fit)),
    }));
    mesh.group(group, { color: COLORS[group] });
    drawShell(mesh, fitted, vector(-width / 2, 0, -depth / 2), settings.uvRepeat);
  });
  const joint = "body" in built && { motion: built.motion, axis: built.axis, pivot: { ...fit(built.pivot) } };
  return mesh.build({ piece: name, width, height, depth, ...joint });
}

/**
 * One of `KIT_PIECES`, as a closed solid of exactly the size asked for. It is centred in x and z, and rests on y = 0. Its triangles
 * are the group "body", and a part that can move is the group "moving".
 */
export function kitPiece(name: string, options: KitPieceOptions = {}): MeshGeometry {
  return buildPiece(
    parseArgument("name", oneOf(KIT_PIECES), name),
    parseArgument("options", kitSchema, options),
  );
}
