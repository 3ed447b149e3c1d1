/** The ids of a world's structures. */
import { Digest } from "../../base/digest.js";
import { describe, WorldError } from "../../base/errors.js";
import type { SplineSubject } from "../../base/splines/pieces.js";
import type { StructureDefinition } from "../../generators/structures/definition.js";

export function shortHash(text: string): string {
  return new Digest().addText(text).toString().slice(0, 10);
}

/** Its own, or else one that stays the same while its type and its path do. */
export function idFor(
  { id, type, path }: StructureDefinition,
  subject: SplineSubject,
  isTaken: (id: string) => boolean,
): string {
  if (id === undefined) {
    const made = `${type}:${shortHash(JSON.stringify(path))}`;
    let copy = 0;
    while (isTaken(copy ? `${made}:${copy}` : made)) copy++;
    return copy ? `${made}:${copy}` : made;
  }
  const fault = id.includes("@")
    ? 'must have no "@"'
    : isTaken(id) && "must differ from that of every other structure";
  if (fault) throw new WorldError(subject.code, `${subject.path}.id ${fault}, got ${describe(id)}.`);
  return id;
}

/** A generated structure's id ends in the square that it starts in, so that it can be found again. */
export function generatedId(id: string, x: number, z: number): string {
  return `${id}@${x},${z}`;
}

export function squareInId(id: string): [x: number, z: number] | undefined {
  const [, x, z] = /@(-?\d{1,6}),(-?\d{1,6})$/.exec(id) ?? [];
  return x === undefined ? undefined : [Number(x), Number(z)];
}
