import assert from "node:assert/strict";
import { after } from "node:test";
import init, { loadReplay } from "gridrules";
import { chromium } from "playwright-core";
import { ADDRESS, program } from "./host.js";

export const DESKTOP = { viewport: { width: 1100, height: 720 } };
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

export const CHROMIUM =
  process.env.CHROMIUM ??
  program(["chromium", "chromium-browser", "google-chrome"], "Chromium, or set CHROMIUM");

await init();
export const browser = await chromium.launch({ executablePath: CHROMIUM });
after(() => browser.close());
export { ADDRESS };

/** A new visitor's page. The test fails on any error in it, and on any request to another host. */
export async function visit(t, fields = {}, device = DESKTOP) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(20_000);
  const [faults, requests] = [[], []];
  context.on("request", (request) => requests.push(request.url()));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual([...faults, ...requests.filter((url) => !url.includes(ADDRESS))], []);
  });
  return Object.assign(await openTab(context, fields), { requests });
}

export async function openTab(context, fields = {}) {
  const page = await context.newPage();
  await page.goto(`${ADDRESS}#${new URLSearchParams(fields)}`);
  await page.locator("#cells .cell").first().waitFor();
  return page;
}

export async function reload(page) {
  await page.reload();
  await page.locator("#cells .cell").first().waitFor();
}

export const ARROWS = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"];
/** Those of modern Tetris, by a hint's words. */
export const KEYS = {
  left: "ArrowLeft",
  right: "ArrowRight",
  turn: "ArrowUp",
  "turn back": "z",
  down: "ArrowDown",
  drop: "Space",
  hold: "c",
};

/** A top row on an empty board, large enough for the next level of Cross Clear to have moves. */
export const boardWith = (row) =>
  JSON.stringify([[...row, ...Array(9 - row.length).fill(0)], ...Array(8).fill(Array(9).fill(0))]);

export const labels = (page) => page.locator("#cells .tile").allTextContents();
export const cell = (page, index) => page.locator("#cells .cell").nth(index);
export const click = (page, name) =>
  page.getByRole("button", { name, exact: true }).first().click();
export const message = (page, pattern) =>
  page.locator("#message").filter({ hasText: pattern }).waitFor();

export async function figure(page, name) {
  const text = await page.locator(`#figures div:has(dt:text-is("${name}")) dd`).textContent();
  return Number(text.replaceAll(",", ""));
}

export async function assertShows(page, game) {
  assert.deepEqual(
    await labels(page),
    game.tiles().map(({ label }) => label),
  );
  assert.equal(await figure(page, "Score"), game.score);
}

/** The replay that the page keeps, once it has been told that it is closing. */
export async function keptReplay(page, name) {
  const text = await page.evaluate((key) => {
    dispatchEvent(new Event("pagehide"));
    return localStorage.getItem(key);
  }, `gridrules.game.${name}`);
  return loadReplay(text);
}

export async function drop(page, name, text) {
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    },
    [name, text],
  );
}

export async function paste(page, text) {
  await page.getByLabel("Paste a board").fill(text);
  await click(page, "Find the best move");
}

export async function swipe(page, across, down) {
  const { x, y, width, height } = await page.locator("#cells").boundingBox();
  const screen = await page.context().newCDPSession(page);
  const touch = (type, share) => {
    const point = { x: x + width / 2 + across * share, y: y + height / 2 + down * share };
    return screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: type === "touchEnd" ? [] : [point],
    });
  };
  await touch("touchStart", 0);
  for (const share of [0.25, 0.5, 0.75, 1]) await touch("touchMove", share);
  await touch("touchEnd");
}
