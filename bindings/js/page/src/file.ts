// A file that was dropped or chosen.

import { open, type Game, type Replay } from "gridrules";
import initBots, { loadVersus } from "gridrules/bots";
import { explained, loading } from "./faults";
import { pastedFile } from "./paste";
import { Play } from "./play";

const MAX_BYTES = 64 * 2 ** 20;
const MAX_BOARD_LENGTH = 2 ** 20;
const CHOOSE = "Choose a save, a replay, or a board in a UTF-8 text file.";
/** Even one that is cut short says what it is. */
const OUR_FORMAT = /^\s*\{[^]*"format"\s*:\s*"gridrules/;
const MATCH_FORMAT = /"format"\s*:\s*"gridrules-versus"/;

/** A save, a replay or a match, or else a board for a game like this one. An error says what to do. */
export async function readFile(file: File, like: Game): Promise<Game | Replay | Play> {
  if (file.size > MAX_BYTES) throw new Error(`it has over 64 MiB. ${CHOOSE}`);
  const text = await file.text().catch((cause: unknown) => {
    throw new Error(`it cannot be read. ${CHOOSE}`, { cause });
  });
  if (OUR_FORMAT.test(text)) return opened(text);
  if (!text.trim()) throw new Error(`it is empty. ${CHOOSE}`);
  if (text.includes("\0")) throw new Error(`it is not plain text. ${CHOOSE}`);
  if (text.length > MAX_BOARD_LENGTH) throw new Error(`it is too long for a board. ${CHOOSE}`);
  return pastedFile(like, text).catch((cause: unknown) => {
    throw new Error(explained(cause, "It is under More."), { cause });
  });
}

async function opened(text: string): Promise<Game | Replay | Play> {
  const isMatch = MATCH_FORMAT.test(text);
  if (isMatch) await loading(initBots());
  try {
    return isMatch ? Play.ofMatch(loadVersus(text)) : open(text);
  } catch (cause) {
    const advice = "Get a whole copy of the file, or open it where it was made.";
    throw new Error(explained(cause, advice), { cause });
  }
}
