/** What a game writes to add an operator of its own. */
import { checkFunction, checkInteger, checkObject, invalidArgument } from "../../base/arguments.js";
import { quoted } from "../../base/spelling.js";
import type { OperatorTools } from "../../features/operators/tools.js";

export const MAX_VERSION = 1_000_000;
export const MAX_NAME_LENGTH = 64;
const KINDS = ["height", "mask", "point"];

/** One fault that a Standard Schema has found. */
interface SchemaIssue {
  /** What is wrong. */
  readonly message: string;
  /** The keys that lead to it. */
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** What a Standard Schema says of a value. */
type Verdict =
  { readonly value: unknown; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

/** The part of a Standard Schema (standardschema.dev) that is used, which valibot, zod and others implement. */
export interface ParamsSchema<Params> {
  /** Its `validate` must be synchronous. */
  readonly "~standard": {
    readonly validate: (value: unknown) => Verdict | Promise<Verdict>;
    readonly types?: { readonly output: Params } | undefined;
  };
}

/** What a "height" operator's `create` returns. */
export interface HeightRule {
  /** The most metres by which it raises or lowers the ground. */
  readonly reach: number;
  /** Features that coarse samples could miss: the width of the narrowest, and the height of the tallest. */
  readonly detail?: { readonly width: number; readonly height: number };
  /** The new height. `below` is that of the layers before it. */
  heightAt(x: number, z: number, below: number): number;
}

/** What a "mask" operator's `create` returns. */
export interface MaskRule {
  /** The measure that the mask's `from` and `to` turn into a weight. */
  measureAt(x: number, z: number, height: number): number;
}

/** A point as a "point" operator visits it. One object stands for each in turn, so it must not be kept. */
export interface OperatorPoint {
  x: number;
  z: number;
  /** Of the generated ground, where the point stood before this operator. */
  readonly height: number;
  /** It multiplies the asset's size. */
  scale: number;
  /** Radians around the upright. */
  yaw: number;
  /** The chance with which a later `thin` node keeps it. */
  density: number;
  /** False drops the point. */
  keep: boolean;
  /** The game's own values, by name. */
  readonly attributes: Record<string, number | string | boolean | undefined>;
  /** The point's own next random number, from 0 up to 1. */
  random(): number;
}

/** What a "point" operator's `create` returns. */
export interface PointRule {
  /** The most metres by which it moves a point. Default 0. */
  readonly reach?: number;
  /** Those that it adds, each with its type or with the texts that it can be. */
  readonly attributes?: Readonly<Record<string, "number" | "boolean" | readonly string[]>>;
  /** Changes the point in place. */
  visit(point: OperatorPoint): void;
}

/** What `create` returns, by the operator's kind. */
export interface Rules {
  /** For a terrain layer or an effect. */
  height: HeightRule;
  /** For a `where` list. */
  mask: MaskRule;
  /** For a scatter node. */
  point: PointRule;
}

/** Where in a definition an operator can stand. */
export type OperatorKind = keyof Rules;

/** A custom operator of one kind. */
interface OperatorOf<Kind extends OperatorKind, Params> {
  /** Where in a definition it can stand. */
  readonly kind: Kind;
  /** What a definition gives as `operator`. */
  readonly name: string;
  /** A whole number from 1. Other results need another version. */
  readonly version: number;
  /** Checks a definition's `params`, and fills in their defaults. Without one it takes none. */
  readonly schema?: ParamsSchema<Params>;
  /** Called for each use in a definition, on every thread, and perhaps more than once. */
  create(params: Params, tools: OperatorTools): Rules[Kind];
}

/** A height layer, mask or scatter node of the game's own. */
export type CustomOperator<Params = unknown> =
  OperatorOf<"height", Params> | OperatorOf<"mask", Params> | OperatorOf<"point", Params>;

/** `path` says where it was found, for errors. */
export function checkOperator(operator: CustomOperator, path: string): void {
  const { kind, name, version, schema } = checkObject(
    path,
    operator,
    "an operator, from `defineOperator(…)`",
  );
  const { create } = operator as { create: unknown };
  if (!KINDS.includes(kind)) throw invalidArgument(`${path}.kind`, `one of ${quoted(KINDS)}`, kind);
  if (typeof name !== "string" || name.length === 0 || name.length > MAX_NAME_LENGTH)
    throw invalidArgument(`${path}.name`, `a text of 1 to ${MAX_NAME_LENGTH} characters`, name);
  checkInteger(`${path}.version`, version, 1, MAX_VERSION);
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function")
    throw invalidArgument(`${path}.schema`, "a Standard Schema, such as one of valibot or zod", schema);
  checkFunction(`${path}.create`, create);
}

/** Checks an operator and infers the type of its parameters. It registers nothing: pass the result as one of `operators`. */
export function defineOperator<Params = Record<string, never>>(
  operator: CustomOperator<Params>,
): CustomOperator<Params> {
  checkOperator(operator, "operator");
  return Object.freeze({ ...operator });
}
