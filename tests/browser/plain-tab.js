/** A tab that can be hidden. Playwright keeps its pages visible and their timers fast, so this speaks to Chromium itself. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHROMIUM_FLAGS, findChromium } from "../../scripts/chromium.mjs";

/** Messages of the DevTools protocol are JSON, each ended by a zero byte. Returns the function that sends one. */
function connect([, , , input, output], onEvent) {
  const calls = [];
  let rest = "";
  output.setEncoding("utf8").on("data", (text) => {
    const messages = (rest + text).split("\0");
    rest = messages.pop();
    for (const { id, result, error, method, params } of messages.map((message) => JSON.parse(message))) {
      if (method) onEvent(method, params);
      else if (error) calls[id].reject(new Error(error.message));
      else calls[id].resolve(result);
    }
  });
  return (method, params, sessionId) =>
    new Promise((resolve, reject) => {
      const id = calls.push({ resolve, reject }) - 1;
      input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
}

/** `problems` gathers the page's warnings, errors and uncaught exceptions. */
async function openTab(browser, url) {
  const problems = [];
  const send = connect(browser.stdio, (method, { type, args, exceptionDetails }) => {
    if (method === "Runtime.exceptionThrown") problems.push(exceptionDetails.exception.description);
    if (method === "Runtime.consoleAPICalled" && ["warning", "error"].includes(type))
      problems.push(args[0].value);
  });
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  const tell = (method, params) => send(method, params, sessionId);
  await tell("Runtime.enable");
  await tell("Page.navigate", { url });
  return {
    problems,
    async evaluate(action, argument) {
      const expression = `(${action})(${JSON.stringify(argument)})`;
      const { result, exceptionDetails } = await tell("Runtime.evaluate", {
        expression,
        awaitPromise: true,
        returnByValue: true,
      });
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    },
    hide: () => send("Target.createTarget", { url: "about:blank" }),
    freeze: () => tell("Page.setWebLifecycleState", { state: "frozen" }),
    show: () => tell("Page.bringToFront"),
  };
}

/** A Playwright fixture: the test page, in a browser of its own. */
// eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
export async function plainTab({}, use) {
  const profile = await mkdtemp(join(tmpdir(), "worldstream-"));
  const flags = ["--headless", "--no-sandbox", "--remote-debugging-pipe", `--user-data-dir=${profile}`];
  const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
  const browser = spawn(findChromium(), [...CHROMIUM_FLAGS, ...flags, "about:blank"], { stdio });
  const exit = once(browser, "exit");
  try {
    await use(await openTab(browser, process.env.TEST_PAGE_URL));
  } finally {
    browser.kill();
    await exit;
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}
