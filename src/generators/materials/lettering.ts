/** The few capitals and digits that the blockout textures are labelled with. */
import type { Point } from "./layouts/piece.js";

/** Each stroke is a run of points, as two digits each, on a grid that is 4 wide and 6 high. */
const GLYPHS: Record<string, string> = {
  A: "002640 1232",
  B: "00063645443303 3342413000",
  C: "4536160501103041",
  D: "00063645413000",
  I: "1030 2026 1636",
  N: "00064046",
  O: "100105163645413010",
  R: "00063645443303 2340",
  S: "453616050413334241301001",
  T: "0646 2620",
  W: "0610243046",
  1: "152620 1030",
  2: "05163645440040",
  3: "05163645443323 334241301001",
  4: "30360242",
};

/** The lines of a text whose middle is at a point. */
export function linesOf(text: string, [u, v]: Point, height: number): Point[][] {
  const step = height / 6;
  const left = u - (6 * text.length - 2) * (step / 2);
  return [...text].flatMap((letter, place) =>
    GLYPHS[letter]
      .split(" ")
      .map((run) =>
        Array.from({ length: run.length / 2 }, (_, at): Point => [
          left + (6 * place + Number(run[2 * at])) * step,
          v + (Number(run[2 * at + 1]) - 3) * step,
        ]),
      ),
  );
}
