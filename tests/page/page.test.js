// The review page in headless Chromium. scripts/check-page.sh runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const MARKUP = "</script><!--<img src=x onerror=alert(1)>&amp;";
const GAMES = `[Black "${MARKUP}"]
[White "Bo"]
1. e6 {${MARKUP}} f4 (1... d6 2. c5) 2. e3 f6 3. g5 d6 4. e7 f5 5. c5 *
[GameType "21"]
[FEN "B:W32,14:B27,9"]
1. 9x18 32x14 *
[GameType "20"]
1. 32-28 19-24 2. 28-23 18x29 3. 34x23 24-29 *
`;
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

let folder;
let browser;

before(async () => {
  folder = mkdtempSync(join(tmpdir(), "negaply-"));
  const flags = ["review", "-", "--all", "--level", "4", "--html", join(folder, "page.html")];
  const env = { ...process.env, NEGAPLY_HOME: folder };
  execFileSync(process.env.NEGAPLY, flags, { input: GAMES, env });
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

// Whatever a test does, the page must raise no error and ask for nothing but itself.
function onPage(name, options, steps) {
  test(name, async () => {
    const [page, faults] = [await browser.newPage(options), []];
    const address = pathToFileURL(join(folder, "page.html")).href;
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url() === address || faults.push(request.url()));
    page.setDefaultTimeout(15_000);
    await page.goto(address);
    await steps(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

const pieces = (page) => Promise.all(["b", "w"].map((it) => page.locator(`#board .${it}`).count()));
const says = async (page, pattern) => assert.match(await page.textContent("#verdict"), pattern);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

onPage("keys step through the game and stop at its ends", {}, async (page) => {
  await press(page, "ArrowLeft");
  assert.deepEqual(await pieces(page), [2, 2]);
  await press(page, "ArrowRight");
  assert.deepEqual(await pieces(page), [4, 1]);
  await press(page, "End", "ArrowRight");
  assert.deepEqual(await pieces(page), [13, 0]);
  await press(page, "ArrowLeft", "ArrowLeft");
  await says(page, /^Ply 8: white plays f5\?\? \(-64\.00\) and loses/);
  await press(page, "Home", "m");
  await says(page, /\?+ \(/);
});

onPage("the better line and the file's own can be played", {}, async (page) => {
  await page.click("#moves button:nth-child(8)");
  const best = await page.getAttribute("#board .best[data-move]", "data-move");
  assert.equal(await page.textContent("#board .worse[data-move=f5]"), "-64.0");
  await page.click(`#board [data-move=${best}]`);
  await press(page, "ArrowRight");
  await says(page, new RegExp(`^Instead of ply 8: ${best} \\w+ Back`));
  const [black, white] = await pieces(page);
  assert.equal(black + white, 13);
  await press(page, "Escape");
  await says(page, /^Ply 8/);
  await press(page, "Home", "ArrowRight", "4", "ArrowRight", "ArrowRight");
  await says(page, /^Instead of ply 2: d6 c5 Back/);
});

onPage("the graph and the board can be clicked", {}, async (page) => {
  const { width } = await page.locator("#graph").boundingBox();
  await page.click("#graph", { position: { x: (width * 4) / 9, y: 30 } });
  await says(page, /^Ply 5/);
  await page.click("#board", { position: { x: 20, y: 20 } });
  await says(page, /^Ply 4/);
});

onPage("users' text stays text", {}, async (page) => {
  assert.equal(await page.title(), `${MARKUP} (black) against Bo (white)`);
  assert.equal(await page.textContent("#comments"), MARKUP);
  assert.ok((await page.textContent("#standings")).includes(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
});

onPage("each game has its own board, and the keyboard reaches the list", {}, async (page) => {
  await press(page, "Tab", "ArrowDown");
  assert.equal(await page.locator("#board .square").count(), 32);
  await press(page, "End");
  assert.deepEqual(await pieces(page), [0, 1]);
  await press(page, "n");
  assert.equal(await page.locator("#board .square").count(), 50);
  const top = async () => Number(await page.locator("#board .label").first().getAttribute("y"));
  assert.ok((await top()) < 40);
  await press(page, "f");
  assert.ok((await top()) > 360);
});

onPage(
  "it fits a dark phone, and follows a swipe",
  { ...PHONE, colorScheme: "dark" },
  async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const paper = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.ok(paper.match(/\d+/g).every((channel) => channel < 64));
    const { y } = await page.locator("#board").boundingBox();
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints });
    // It ends on the left half, where a tap would go back.
    await touch("touchStart", { x: 300, y: y + 20 });
    await touch("touchMove", { x: 60, y: y + 20 });
    await touch("touchEnd");
    await page.locator("#verdict", { hasText: "Ply 2" }).waitFor();
  },
);
