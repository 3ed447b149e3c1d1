/** Runs work that can pause, without pausing. */
export function finish<Result>(steps: Generator<void, Result>): Result {
  let progress = steps.next();
  while (!progress.done) progress = steps.next();
  return progress.value;
}
