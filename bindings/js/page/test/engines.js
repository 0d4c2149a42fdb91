// Firefox and WebKit, through WebDriver: Playwright drives only its own builds of them.
// With SCREENSHOTS set to a folder, this leaves a picture of each game there.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import init, { make } from "gridrules";
import { Builder, Key } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import remote from "selenium-webdriver/remote/index.js";
import { ADDRESS, PLAIN_ADDRESS, PLAIN_HOST, program } from "./host.js";

/** A deal, the keys of one move, and a board to paste with its number of tiles. */
const GAMES = [
  ["2048(seed=7)", [Key.ARROW_DOWN], "2 2\n4 8", 4],
  ["samegame(seed=7)", undefined, "RRG\nBBG", 6],
  ["tetris(preset=guideline,seed=7)", [Key.ARROW_LEFT, Key.SPACE], "XXXX..XXXX\nNext: O", 16],
  ["crossclear(seed=7)", undefined, "R.R\nG.G", 4],
];

await init();

async function startFirefox(t, preferences = {}) {
  const options = new firefox.Options()
    .setBinary(program(["firefox-esr", "firefox"], "Debian's firefox-esr"))
    .addArguments("--headless");
  for (const entry of Object.entries(preferences)) options.setPreference(...entry);
  const service = new firefox.ServiceBuilder(program(["geckodriver"], "conda-forge's geckodriver"));
  const driver = firefox.Driver.createSession(options, service.build());
  t.after(() => driver.quit());
  return driver;
}

async function startWebKit(t) {
  const path = program(["WebKitWebDriver"], "Debian's webkit2gtk-driver");
  const screen = spawn(program(["Xvfb"], "Debian's xvfb"), ["-displayfd", "1"]);
  let service, driver;
  t.after(async () => {
    await driver?.quit().catch(() => {});
    await service?.kill();
    screen.kill();
  });
  const [display] = await once(screen.stdout, "data");
  service = new remote.DriverService.Builder(path)
    .setLoopback(true)
    .setEnvironment({ ...process.env, DISPLAY: `:${Number(display)}` })
    .build();
  const server = await service.start();
  driver = await new Builder().usingServer(server).forBrowser("MiniBrowser").build();
  return driver;
}

async function playEveryGame(t, driver, address, isStored) {
  const find = (css) => driver.findElement({ css });
  const texts = (css) =>
    driver.executeScript(
      (css) => [...document.querySelectorAll(css)].map((one) => one.textContent),
      css,
    );
  const until = (what, check) => driver.wait(check, 60_000, `no sign of ${what}`, 50);
  const labels = () => texts("#cells .tile");
  const shows = (wanted) =>
    until("the board", async () => isDeepStrictEqual(await labels(), wanted));
  const tiles = async () => (await labels()).filter(Boolean).length;
  const hinted = () => until("a hint", async () => /Best move/.test(await texts("#message")));
  const press = (...keys) =>
    driver
      .actions()
      .sendKeys(...keys)
      .perform();

  await driver.manage().window().setRect({ width: 1100, height: 820 });
  for (const [spec, keys, board, count] of GAMES) {
    const game = make(spec);
    await driver.get("about:blank");
    await driver.get(`${address}#game=${spec}`);
    await until("a deal", tiles);
    const dealt = await labels();
    const move = async () => {
      if (await find("#banner-action").isDisplayed()) await find("#banner-action").click();
      const origin = !keys && (await find(`#cells .cell:nth-child(${game.legalActions()[0] + 1})`));
      await (keys ? press(...keys) : driver.actions().move({ origin }).click().perform());
      await until("a move", () => find("#undo").isEnabled());
    };

    await move();
    assert.notDeepEqual(await labels(), dealt);
    await press("u");
    await shows(dealt);
    await move();
    await find("#hint").click();
    await hinted();
    const played = await labels();
    const folder = process.env.SCREENSHOTS;
    if (folder)
      await writeFile(
        `${folder}/${t.name} ${game.name}.png`,
        await driver.takeScreenshot(),
        "base64",
      );

    if (isStored) {
      await driver.navigate().refresh();
      await shows(played);
    }
    await find("#more").click();
    await find("#copy").click();
    assert.match(String(await texts("dialog[open]")), /The link is copied/);
    await find("#pasted").clear();
    await find("#pasted").sendKeys(board.replaceAll("\n", Key.ENTER));
    assert.equal(await find("#pasted").getProperty("value"), board);
    if (folder)
      await writeFile(
        `${folder}/${t.name} ${game.name} more.png`,
        await driver.takeScreenshot(),
        "base64",
      );
    await find("#read").click();
    await until("the pasted board", async () => (await tiles()) === count);
    await hinted();
  }

  await driver.get("about:blank");
  await driver.get(`${address}#game=tetris(preset=guideline,rules=league)&bot=medium`);
  await until("a match", tiles);
  await press(Key.ARROW_DOWN, Key.SPACE);
  await until("the bot's piece", async () => (await texts("#rival-cells .tile")).some(Boolean));
}

test("Firefox", async (t) => playEveryGame(t, await startFirefox(t), ADDRESS, true));

test("Firefox on plain http without storage", async (t) => {
  const blocksStorage = { "network.cookie.cookieBehavior": 2 };
  const driver = await startFirefox(t, {
    "network.dns.localDomains": PLAIN_HOST,
    ...blocksStorage,
  });
  await playEveryGame(t, driver, PLAIN_ADDRESS, false);
  assert.equal(await driver.executeScript("return isSecureContext"), false);
  await assert.rejects(driver.executeScript("return localStorage.length"), /insecure|Security/);
});

test("WebKit", async (t) => playEveryGame(t, await startWebKit(t), ADDRESS, true));
