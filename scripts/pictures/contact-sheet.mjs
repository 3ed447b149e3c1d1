import { chromium } from "@playwright/test";
import { encode } from "fast-png";
import { ensureChromium } from "../chromium.mjs";

/** Writes pictures with their captions into one image. A cell is `{ label, size, texels }`, and all are shown as large as the first. */
export async function writeContactSheet(path, cells, columns) {
  const figures = cells.map(({ label, size, texels }) => {
    const png = Buffer.from(encode({ width: size, height: size, data: texels })).toString("base64");
    return `<div><img width="${cells[0].size}" src="data:image/png;base64,${png}"><br>${label}</div>`;
  });
  const style = `display:inline-grid;grid-template-columns:repeat(${columns},${cells[0].size}px);gap:6px;padding:6px;font:12px sans-serif;text-align:center`;
  const browser = await chromium.launch({ executablePath: ensureChromium(), args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage();
    await page.setContent(`<main style="${style}">${figures.join("")}</main>`);
    await page.locator("main").screenshot({ path, ...(path.endsWith(".jpg") && { quality: 82 }) });
  } finally {
    await browser.close();
  }
}
