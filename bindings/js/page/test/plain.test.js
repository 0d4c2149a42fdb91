// A host that is no secure context, in a browser that refuses storage.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { PLAIN_ADDRESS, PLAIN_HOST } from "./host.js";
import { CHROMIUM, click, message, paste } from "./support.js";

test("hints, pasted boards, links and downloads need neither https nor storage", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "gridrules-"));
  const blocksStorage = { profile: { default_content_setting_values: { cookies: 2 } } };
  await mkdir(join(folder, "Default"));
  await writeFile(join(folder, "Default", "Preferences"), JSON.stringify(blocksStorage));
  const context = await chromium.launchPersistentContext(folder, {
    executablePath: CHROMIUM,
    args: [`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`, "--no-proxy-server"],
  });
  t.after(() => context.close().then(() => rm(folder, { recursive: true })));
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(PLAIN_ADDRESS);
  assert.equal(await page.evaluate("isSecureContext"), false);
  await assert.rejects(page.evaluate("localStorage"), /SecurityError/);

  for (const title of ["2048", "Tetris", "Cross Clear", "SameGame"]) {
    await click(page, title);
    await click(page, "Hint");
    await message(page, "Best move");
  }
  await click(page, "More");
  await paste(page, "RRG");
  await message(page, /Best move: row 1/);
  await click(page, "More");
  await Promise.all([page.waitForEvent("download"), click(page, "Download the replay")]);
  await click(page, "Copy");
  await page.locator("#pasted").clear();
  await page.locator("#pasted").press("ControlOrMeta+v");
  assert.match(await page.locator("#pasted").inputValue(), /games\.test.*#game=samegame/);
  assert.deepEqual(faults, []);
});
