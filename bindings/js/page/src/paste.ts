import init, { readGame, type ReadOptions } from "gridrules/notation";
import { optionOf } from "./catalog";
import { Play } from "./play";

/** A game like that of `spec` in a pasted position. */
export async function pasted(spec: string, text: string, given: ReadOptions): Promise<Play> {
  await init();
  const [name = ""] = spec.split("(");
  const preset = optionOf(spec, "preset") as ReadOptions["preset"];
  const game = readGame(text, name, {
    // The default preset gives way to one that the text names.
    preset: preset === "basic" ? undefined : preset,
    // A stack does not say how high its well is. Any other board gives its own size and colours.
    ...(preset === "research" && { rows: side(spec, "rows"), cols: side(spec, "cols") }),
    ...given,
  });
  if (name === "tetris" && optionOf(game.spec, "queue") === undefined) {
    throw new Error("Give the falling piece, and any that you know will follow it.");
  }
  return Play.deal(game.spec, { board: game.board });
}

function side(spec: string, name: string): number {
  return Number(optionOf(spec, name));
}
