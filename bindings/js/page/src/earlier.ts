// The dialog that lists the games which others have replaced.

import { entryOf } from "./catalog";
import { box, button, byId, causeOf, download, element, setText } from "./dom";
import type { Kept } from "./kept";
import { Play } from "./play";
import { LATEST, LONGEST, type Shelf } from "./shelf";
import type { Table } from "./table";

export function watchEarlier(table: Table, shelf: Shelf, begin: (play: Play) => void): void {
  const dialog = byId("shelf", HTMLDialogElement);

  const row = (kept: Kept) => {
    const [summary, detail] = described(kept);
    const get = element("button", "primary", kept.fault ? "Download" : "Open");
    const save = () => download(`${table.game.name}-stored.json`, kept.text);
    const open = () => {
      try {
        const play = shelf.open(kept);
        dialog.close();
        begin(play);
      } catch (error) {
        item.replaceWith(row({ ...kept, fault: causeOf(error) }));
      }
    };
    get.onclick = kept.fault ? save : open;
    const remove = element("button", "", "Delete");
    remove.onclick = () => {
      if (!confirm(`Delete this game for good?\n${summary}`)) return;
      shelf.delete(kept, table.game.name);
      list();
    };
    const words = element("p", "", element("b", "", summary), element("small", "", detail));
    const item: HTMLElement = element("li", kept.fault ? "unread" : "", words, get, remove);
    return item;
  };

  const list = () => {
    const games = shelf.beside(table.play);
    box("shelf-games").replaceChildren(...games.map(row));
    box("shelf-empty").hidden = games.length > 0;
  };

  setText(
    box("shelf-bound"),
    `A game that another replaces comes here. The latest ${LATEST} stay, ` +
      `and the ${LONGEST} longest of the rest, unfinished ones first.`,
  );
  button("earlier").onclick = () => {
    table.setPaused(true);
    table.store();
    setText(box("shelf-title"), `Earlier games of ${entryOf(table.game.name).title}`);
    list();
    dialog.showModal();
  };
}

function described({ score, moves, isFinished, time, place, fault }: Kept): [string, string] {
  if (fault) return ["Damaged, or from a later version", fault];
  const counted = (count: number, noun: string) =>
    `${count.toLocaleString("en")}\u00a0${noun}${count === 1 ? "" : "s"}`;
  const details = [
    new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    ...(isFinished ? ["finished"] : []),
    ...(place instanceof Play ? ["will not survive a reload"] : []),
  ];
  return [`${counted(score, "point")}, ${counted(moves, "move")}`, details.join(" · ")];
}
