// The dialog for pasted boards, links and files.

import type { ReadOptions } from "gridrules/notation";
import { entryOf } from "./catalog";
import { box, button, byId, causeOf, download, setText } from "./dom";
import { linkTo } from "./link";
import { pasted } from "./paste";
import type { Play } from "./play";
import type { Table } from "./table";

interface Page {
  begin(play: Play): void;
  open(file: File): Promise<void>;
}

export function watchMenu(table: Table, page: Page): void {
  const menu = byId("menu", HTMLDialogElement);
  const [link, file] = [byId("link", HTMLInputElement), byId("file", HTMLInputElement)];
  const [meaning, queue] = [byId("meaning", HTMLSelectElement), byId("queue", HTMLInputElement)];
  const fumenPage = byId("fumen-page", HTMLInputElement);
  const tell = (text: string) => setText(box("menu-message"), text);
  const reporting = (work: () => unknown) => async () => {
    try {
      await work();
    } catch (error) {
      tell(causeOf(error));
    }
  };

  button("more").onclick = () => {
    const { game, opening } = table.play;
    const { rules, meanings } = entryOf(game.name);
    const options = Object.entries(meanings).map(([title, value]) => new Option(title, value));
    meaning.replaceChildren(new Option("Guess what numbers mean", ""), ...options);
    meaning.hidden = options.length === 0;
    queue.hidden = fumenPage.hidden = game.name !== "tetris";
    link.value = opening ? linkTo(opening) : "A game from a save has no link.";
    button("copy").disabled = !opening;
    button("download-save").disabled = table.isAway;
    button("download-replay").disabled = table.isAway || !opening;
    setText(box("rules"), rules);
    tell("");
    table.setPaused(true);
    menu.showModal();
  };

  button("read").onclick = reporting(async () => {
    const text = byId("pasted", HTMLTextAreaElement).value;
    const cells = (meaning.value || undefined) as ReadOptions["cells"];
    const pieces = queue.hidden ? "" : queue.value.replaceAll(",", "").trim();
    const play = await pasted(table.game.spec, text, {
      cells,
      queue: pieces || undefined,
      page: fumenPage.hidden || !fumenPage.value ? undefined : Number(fumenPage.value),
    });
    menu.close();
    page.begin(play);
    return table.hint();
  });

  button("copy").onclick = reporting(async () => {
    link.select();
    await navigator.clipboard.writeText(link.value);
    tell("The link is copied.");
  });

  file.onchange = reporting(async () => {
    const chosen = file.files?.[0];
    file.value = "";
    menu.close();
    if (chosen) await page.open(chosen);
  });

  const downloading = (kind: string, text: () => string) =>
    reporting(() => download(`${table.game.name}-${table.game.seed}-${kind}.json`, text()));
  button("download-save").onclick = downloading("save", () => table.game.save());
  button("download-replay").onclick = downloading("replay", () => table.session.save());
}
