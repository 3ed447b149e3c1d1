/** Runs work that can pause, without pausing. */
export function finish<Result>(steps: Generator<unknown, Result>): Result {
  let progress = steps.next();
  while (!progress.done) progress = steps.next();
  return progress.value;
}

/** Work that pauses with the fraction done. */
export type Progress<Result = void> = Generator<number, Result>;

/** Runs work as part `index` of `count` equal parts of a larger one. */
export function* asPart<Result>(steps: Progress<Result>, index: number, count: number): Progress<Result> {
  let progress = steps.next();
  for (; !progress.done; progress = steps.next()) yield (index + progress.value) / count;
  return progress.value;
}
