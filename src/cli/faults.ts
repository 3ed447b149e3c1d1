/** Errors as the command reports them. */
import { messageOf, WorldError } from "../base/errors.js";
import { UsageError } from "./flags.js";

/** The library's way out is an option of a function, and here it is a flag. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/pass sampleType, or width and height/, "pass --sample-type, or --width and --height"],
  [/Pass its true width and height/, "Pass its true --width and --height"],
  [
    /pass a name that ends in (.*), or its width and height/,
    "end its name in $1, or pass --width and --height",
  ],
  [/, or pass it in options\.companions/, ""],
  [/with \{ readAs: "0\.1" \}/, "with --read-as 0.1"],
  [/Create the world from readSaveInfo\(bytes\)\.definition/, "Name the save itself as the world"],
  [/load it with \{ onDifferentGround: "keep-edits" \}/, "pass --keep-edits"],
  [
    /and pass it in the options as \{ operators: .*/,
    "export it among a module's `operators`, and pass --operators FILE.",
  ],
  [/\boptions\.(area|size|channel|width|height|precision|entry)\b/g, "--$1"],
  [/^options\.spacing\b/, "The spacing"],
  [/^options\.heightRange\S*/, "The height range"],
];

export interface Fault {
  /** A `WorldError`'s, "usage", or "failed" for anything else. */
  readonly code: string;
  readonly message: string;
}

export function faultOf(error: unknown): Fault {
  const message = REWORDINGS.reduce((text, [words, flag]) => text.replace(words, flag), messageOf(error));
  return {
    code: error instanceof UsageError ? "usage" : error instanceof WorldError ? error.code : "failed",
    message,
  };
}
