// The form for a board of the player's own.

import type { Game, GridrulesError } from "gridrules";
import init, { readGame, type ReadOptions } from "gridrules/notation";
import { entryOf, optionOf } from "./catalog";
import { box, byId, causeOf, setText } from "./dom";
import { loading } from "./faults";
import { recoloured } from "./initials";
import { Play } from "./play";

const text = byId("pasted", HTMLTextAreaElement);
const meaning = byId("meaning", HTMLSelectElement);
const queue = byId("queue", HTMLInputElement);
const hold = byId("hold", HTMLInputElement);
const fumenPage = byId("fumen-page", HTMLInputElement);
/** The game of which the box holds a sound board. That should not hide another's example. */
let readAs: string | undefined;

/** Shows the fields and the example that suit a game. */
export function offerPaste(game: Game): void {
  const { meanings, example, notation } = entryOf(game.name);
  const options = Object.entries(meanings).map(([title, value]) => new Option(title, value));
  meaning.replaceChildren(new Option("Guess what numbers mean", ""), ...options);
  meaning.hidden = options.length === 0;
  queue.hidden = fumenPage.hidden = game.name !== "tetris";
  hold.hidden = game.values().heldPiece === undefined;
  box("read-clear").hidden = game.name !== "tetris";
  if (readAs !== undefined && readAs !== game.name) [text.value, readAs] = ["", undefined];
  text.placeholder = example;
  setText(box("notation"), notation);
}

/** A game like this one, in the form's position. An error says what to do. */
export function pasted(game: Game): Promise<Play> {
  return read(game, text.value, {
    cells: filled(meaning) as ReadOptions["cells"],
    queue: filled(queue),
    hold: filled(hold),
    page: filled(fumenPage) === undefined ? undefined : Number(fumenPage.value),
  });
}

/** The same from a file's text, which is left in the form to be mended. */
export function pastedFile(game: Game, content: string): Promise<Play> {
  text.value = content;
  queue.value = hold.value = fumenPage.value = "";
  return read(game, content, {});
}

function filled(field: HTMLInputElement | HTMLSelectElement): string | undefined {
  return (!field.hidden && field.value.replace(/[\s,]/g, "")) || undefined;
}

async function read(like: Game, content: string, given: ReadOptions): Promise<Play> {
  readAs = undefined;
  if (!content.trim())
    throw new Error("There is no board yet. Paste or type one like the example.");
  await loading(init());
  const { name } = like;
  let game;
  try {
    game = readGame(content, name, { ...keptOptions(like), ...given });
  } catch (cause) {
    throw new Error(explanation(cause, name), { cause });
  }
  if (name === "tetris" && optionOf(game.spec, "queue") === undefined) {
    throw new Error("Give the falling piece, and any that you know will follow it.");
  }
  const { colours } = entryOf(name);
  const board = colours ? recoloured(game.board, content, colours) : game.board;
  readAs = name;
  return Play.deal(game.spec, { board });
}

function keptOptions({ spec, rows, cols }: Game): ReadOptions {
  const preset = optionOf(spec, "preset") as ReadOptions["preset"];
  return {
    // The default preset gives way to one that the text names.
    preset: preset === "basic" ? undefined : preset,
    // A stack does not say how high its well is. Any other board gives its own size and colours.
    ...(preset === "research" && { rows, cols }),
    rules: optionOf(spec, "rules") as ReadOptions["rules"],
    kicks: optionOf(spec, "kicks") as ReadOptions["kicks"],
    halfTurns: optionOf(spec, "half_turns") === "true" || undefined,
  };
}

function explanation(error: unknown, name: string): string {
  // Where the reader asks for an argument, the form has a field.
  const [cause = "", argument] = causeOf(error).split(/(?:\. If it is no slip)?: \w+ [\w ]*--/);
  const { option } = error as GridrulesError;
  if (argument?.startsWith("cells"))
    return `${cause}. If that is no slip, choose what numbers mean.`;
  if (/\bpages?\b/.test(cause)) return `${cause}. Give a fumen's page from 1, or else none.`;
  if (option === "queue" || option === "hold") return `${cause}. Mend that field.`;
  return `${cause}. Mend the board, or choose its game if that is not ${entryOf(name).title}.`;
}
