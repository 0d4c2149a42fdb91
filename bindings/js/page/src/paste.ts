import { make } from "gridrules";
import init, { readBoard, type ReadOptions } from "gridrules/notation";
import { kindOf, optionOf } from "./catalog";
import { LETTERS } from "./pieces";
import { Session } from "./session";

/** Far more than it takes to meet any two pieces. */
const MAX_EPISODES = 2000;

/** A game like that of `spec` on a pasted board, with the warnings of its reading. */
export async function pasted(
  spec: string,
  text: string,
  cells: ReadOptions["cells"],
  pieces: string,
): Promise<[Session, string[]]> {
  await init();
  const [name = ""] = spec.split("(");
  // A stack does not say how high its well is. Any other board gives its own size and colours.
  const kind = name === "tetris" ? kindOf(spec) : name;
  const preset = optionOf(spec, "preset");
  const { board, warnings } = readBoard(text, kind, { preset, cells });
  if (warnings.some((warning) => warning.includes("--cells"))) {
    throw new Error("These numbers can be read in two ways, so choose what they mean.");
  }
  const hasQueue = preset === "guideline" || preset === "placements";
  const deal = !pieces ? {} : hasQueue ? { queue: pieces } : { episode: episodeWith(kind, pieces) };
  return [Session.deal(kind, { preset, board, ...deal }), warnings];
}

/** The presets without a queue have to be dealt until they start with the pieces. */
function episodeWith(spec: string, pieces: string): number {
  const wanted = pieces.toUpperCase().replace(/[\s,]/g, "");
  for (let episode = 0; episode < MAX_EPISODES; episode++) {
    const { piece, nextPiece } = make(spec, { episode }).values();
    const shown = [piece, nextPiece].map((one) => LETTERS[one ?? -1]).join("");
    if (shown.startsWith(wanted.slice(0, shown.length))) return episode;
  }
  throw new Error(`The pieces are ${LETTERS}.`);
}
