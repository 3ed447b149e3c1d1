/** Checks that Firefox generates the golden bits, and edits and saves as Node does. `FIREFOX_PATH` may name the browser. */
import { deepStrictEqual } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import * as core from "babylon-worldstream/core";
import { hashAll } from "../tests/firefox/hashes.js";
import { GOLDEN, GOLDEN_PLANTS, GOLDEN_STAGES } from "../tests/support/golden.js";
import { RELEASED } from "../tests/support/released-bits.js";
import { CAVERNOUS, ERODED, HIGHLANDS, RIVERS } from "../tests/support/worlds.js";
import { findProgram } from "./chromium.mjs";

const PATIENCE_MS = 600_000;
const points = [{ x: -1600, z: 1100 }, { x: -1500, z: 1215 }, { x: -1300, z: 1180 }]; // prettier-ignore
const WORLDS = {
  CAVERNOUS,
  ERODED,
  HIGHLANDS,
  RIVERS,
  ROAD: { ...core.presets.temperate({ seed: 7 }), roads: [{ points }] },
};
const PAGE = `<!doctype html><script type="module">
  import * as core from "/dist/browser/core.js";
  import { hashAll } from "/tests/firefox/hashes.js";
  const hashes = await hashAll(core, ${JSON.stringify(WORLDS)}).catch((error) => String(error));
  await fetch("/", { method: "POST", body: JSON.stringify({ hashes, agent: navigator.userAgent }) });
</script>`;

const firefox = process.env.FIREFOX_PATH || findProgram(["firefox-esr", "firefox", "firefox.exe"]);
if (!firefox)
  throw new Error("No Firefox was found. Install one, such as Debian's firefox-esr, or set FIREFOX_PATH.");

const server = createServer(async (request, response) => {
  const { url, method } = request;
  if (url === "/" && method === "POST") {
    server.emit("report", await json(request));
    response.end();
  } else if (url === "/") {
    response.setHeader("Content-Type", "text/html").end(PAGE);
  } else if (/^\/(dist|tests)(\/[\w-]+)+\.js$/.test(url)) {
    response.setHeader("Content-Type", "text/javascript").end(readFileSync(`.${url}`));
  } else {
    response.writeHead(404).end();
  }
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address();

// With this server for a proxy, which forwards nothing, the browser's own traffic goes nowhere.
const preferences = {
  "network.proxy.type": 1,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": port,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": port,
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
  "network.connectivity-service.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
};
const profile = mkdtempSync(join(tmpdir(), "worldstream-firefox-"));
const lines = Object.entries(preferences).map(
  ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
);
writeFileSync(join(profile, "user.js"), lines.join("\n"));

const flags = ["--headless", "--no-remote", "--profile", profile, `http://127.0.0.1:${port}/`];
const browser = spawn(firefox, flags, { stdio: "ignore" });
const ended = once(browser, "exit");
try {
  const [{ hashes, agent }] = await Promise.race([
    once(server, "report", { signal: AbortSignal.timeout(PATIENCE_MS) }),
    ended.then(([code]) => Promise.reject(new Error(`${firefox} ended with ${code}.`))),
  ]);
  deepStrictEqual(hashes, await hashAll(core, WORLDS));
  deepStrictEqual(hashes.uses, RELEASED);
  for (const [name, { heights }] of Object.entries(GOLDEN))
    deepStrictEqual(hashes[name], { heights, stages: GOLDEN_STAGES[name], plants: GOLDEN_PLANTS[name] });
  console.log(
    `Every operator, every preset and ${Object.keys(WORLDS).length} edited worlds have the same bits in ${agent}`,
  );
} finally {
  browser.kill();
  await ended;
  server.close().closeAllConnections();
  rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
}
