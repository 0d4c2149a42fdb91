// The dialog for pasted boards, links and files.

import { make, type Game } from "gridrules";
import { entryOf, MATCH_RULES } from "./catalog";
import { box, button, byId, causeOf, download, setText } from "./dom";
import { linkTo } from "./link";
import { offerPaste, pasted } from "./paste";
import { canPlan, isModern } from "./plan";
import type { Play } from "./play";
import type { Table } from "./table";

interface Page {
  begin(play: Play): void;
  open(file: File): Promise<void>;
}

export function watchMenu(table: Table, page: Page): void {
  const menu = byId("menu", HTMLDialogElement);
  const [link, file] = [byId("link", HTMLInputElement), byId("file", HTMLInputElement)];
  const tell = (text: string) => {
    setText(box("menu-message"), text);
    // The message takes room from the fields, and must not hide what it answers.
    if (text) document.activeElement?.scrollIntoView({ block: "nearest" });
  };
  const reporting = (work: () => unknown) => async () => {
    try {
      await work();
    } catch (error) {
      tell(causeOf(error));
    }
  };

  button("more").onclick = () => {
    const { game, opening, match } = table.play;
    const address = linkTo(table.play);
    offerPaste(game);
    link.value = address ?? "A game from a save has no link.";
    button("copy").disabled = !address;
    button("download-save").disabled = table.isAway;
    button("download-replay").disabled = table.isAway || !opening;
    button("perfect").hidden = table.isAway || game.isOver || !canPlan(table.play);
    button("download-match").hidden = !match;
    setText(box("rules"), match ? MATCH_RULES : entryOf(game.name).rules);
    tell("");
    table.setPaused(true);
    menu.showModal();
  };

  const read = async (like: Game, help: () => Promise<void>) => {
    const play = await pasted(like);
    // While the reader loaded, the player may have closed the dialog or pressed again.
    if (!menu.open) return;
    menu.close();
    page.begin(play);
    await help();
  };
  const modern = () => (isModern(table.game) ? table.game : make("tetris(preset=guideline)"));
  button("read").onclick = reporting(() => read(table.game, () => table.hint()));
  button("read-clear").onclick = reporting(() => read(modern(), () => table.findClear()));
  button("perfect").onclick = () => {
    menu.close();
    table.board.root.focus({ preventScroll: true });
    void table.findClear();
  };

  button("copy").onclick = () => {
    link.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- plain http has no other way
    const isCopied = document.execCommand("copy");
    tell(isCopied ? "The link is copied." : "The link is selected, for you to copy.");
  };

  file.onchange = reporting(async () => {
    const chosen = file.files?.[0];
    file.value = "";
    menu.close();
    if (chosen) await page.open(chosen);
  });

  const downloading = (kind: string, text: () => string | Promise<string>) =>
    reporting(async () =>
      download(`${table.game.name}-${table.game.seed}-${kind}.json`, await text()),
    );
  button("download-save").onclick = downloading("save", () => table.game.save());
  button("download-replay").onclick = downloading("replay", () => table.session.save());
  button("download-match").onclick = downloading(
    "match",
    async () => (await table.play.match?.open())?.save() ?? "",
  );
}
