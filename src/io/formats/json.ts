/** JSON as people save it: with a byte-order mark, comments and trailing commas. jsonc-parser reads the syntax. */
import { printParseErrorCode, visit } from "jsonc-parser";
import { describe, WorldError, type WorldErrorCode } from "../../base/errors.js";

const MAX_LENGTH = 1 << 26;
/** The parser recurses. */
const MAX_DEPTH = 64;

/** By the parser's name for a fault. Any other is a value that cannot be read. */
const EXPECTED: Readonly<Record<string, string>> = {
  PropertyNameExpected: "a key in double quotes",
  ColonExpected: "a colon",
  CommaExpected: "a comma or a closing bracket",
  CloseBraceExpected: "a closing }",
  CloseBracketExpected: "a closing ]",
  EndOfFileExpected: "nothing more",
  UnexpectedEndOfComment: "a comment that ends with */",
  UnexpectedEndOfString: "a text that ends on its line",
  UnexpectedEndOfNumber: "digits to the end of a number",
  InvalidUnicode: "four hexadecimal digits after \\u",
  InvalidEscapeCharacter: "a text whose backslashes are doubled",
  InvalidCharacter: "a text without tabs or control characters",
  InvalidSymbol: "a number, true, false, or a text or key in double quotes",
};

export interface JsonSubject {
  /** For messages. */
  readonly name: string;
  readonly code: WorldErrorCode;
}

/** Without a mark, UTF-16 shows by the zero byte of its first character, which is ASCII. */
export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? "utf-16be" : "utf-8";
}

/** Whether a file starts as a JSON object or a comment does. */
export function looksLikeJson(file: Uint8Array): boolean {
  return /^\s*(\{|\/[/*])/.test(new TextDecoder(encodingOf(file)).decode(file.subarray(0, 1024)));
}

export function isTextOrBytes(input: unknown): input is string | ArrayBufferView {
  return typeof input === "string" || ArrayBuffer.isView(input);
}

/** Without its byte-order mark. */
export function textOf(input: string | ArrayBufferView, name: string): string {
  if ((typeof input === "string" ? input.length : input.byteLength) > MAX_LENGTH)
    throw new WorldError("limit-exceeded", `${name} is larger than the limit of 64 MB for JSON.`);
  if (typeof input === "string") return input.replace(/^\ufeff/, "");
  const bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** The parser counts from 0, and editors from 1. */
function placeOf(line: number, column: number): string {
  return `line ${line + 1}, column ${column + 1}`;
}

/** Throws for the first fault. A key that is given twice is one, since either value could be the one meant. */
export function parseJson(text: string, { name, code }: JsonSubject): unknown {
  if (/^\s*</.test(text))
    throw new WorldError(code, `${name} is an HTML or XML page, as a server sends for a missing file.`);
  const faultAt = (line: number, column: number, fault: string): WorldError =>
    new WorldError(code, `${name}, ${placeOf(line, column)}: ${fault}.`);
  const root: unknown[] = [];
  const open: object[] = [root];
  let key = "";

  const add = (value: unknown): void => {
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    // An assignment to "__proto__" would set the prototype.
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: object, line: number, column: number): void => {
    add(container);
    if (open.push(container) > MAX_DEPTH + 1)
      throw faultAt(line, column, `it nests deeper than the limit of ${MAX_DEPTH}`);
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, column) => begin({}, line, column),
      onArrayBegin: (_offset, _length, line, column) => begin([], line, column),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue: add,
      onObjectProperty(property, _offset, _length, line, column) {
        if (Object.hasOwn(open[open.length - 1], property))
          throw faultAt(line, column, `the key ${describe(property)} is given twice. Remove one`);
        key = property;
      },
      onError(error, offset, length, line, column) {
        const found = length > 0 ? describe(text.slice(offset, offset + length)) : "the end of the file";
        throw faultAt(
          line,
          column,
          `expected ${EXPECTED[printParseErrorCode(error)] ?? "a value"}, got ${found}`,
        );
      },
    },
    { allowTrailingComma: true },
  );
  return root[0];
}

/** Where a path such as `terrain[1].wavelength` lies in sound JSON, or else the nearest thing that would hold it. */
export function findPlace(text: string, path: string): string | undefined {
  let place: string | undefined;
  const consider = (steps: (string | number)[], line: number, column: number): void => {
    const here = steps.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
    if (here && [".", "["].some((next) => `.${path}.`.startsWith(here + next))) place = placeOf(line, column);
  };
  visit(
    text,
    {
      onObjectProperty: (key, _offset, _length, line, column, steps) =>
        consider([...steps(), key], line, column),
      onObjectBegin: (_offset, _length, line, column, steps) => consider(steps(), line, column),
    },
    { allowTrailingComma: true },
  );
  return place;
}
