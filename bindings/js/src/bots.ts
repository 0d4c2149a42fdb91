import ownFile from "../wasm/own/bots.js";
import ownNetwork from "../wasm/own/network.js";
import instantiate, * as native from "../wasm/bots.js";
import * as check from "./check.js";
import { download, Loader, once, type Source } from "./loader.js";
import { saved, type Game } from "./game.js";
import { Handle } from "./handle.js";

/** A bot's options, as the manual lists them. They replace those in the spec's text. */
export interface BotOptions {
  seed?: check.Seed;
  /** The bytes of a weights file. */
  weights?: Uint8Array | ArrayBuffer;
  depth?: number;
  cutoff?: number;
  highest?: number;
  width?: number;
  previews?: number;
  nodes?: number;
  goal?: "score" | "clear";
}

/** A whole game that `beam` found. */
export interface Solution {
  actions: number[];
  /** Whether no line does better by the bot's goal. */
  isProved: boolean;
}

/** Where a Tetris piece locks. */
export interface Landing {
  /** The piece's number. */
  piece: number;
  /** As [row, column], before any row clears. A row above the board is negative. */
  cells: [number, number][];
  /** The game's actions that put it there, if no time passes between them. */
  keys: number[];
  spin: "none" | "mini" | "full";
  /** Whether it is the piece that hold brings. */
  hold: boolean;
}

/** An action, or in Tetris all that is done with one piece. */
export interface Move {
  /** The action that it starts with. */
  action: number;
  value: number;
  landing?: Landing;
}

export interface Advice {
  /** The spec of the bot that judged. For `hint`, it is the one chosen for this game. */
  bot: string;
  /** The best first. A game that is over has none. */
  moves: Move[];
}

const MAX_WEIGHTS = 2 ** 30;
/** `play` makes so many moves at a time, which bounds the module's memory. */
const MOVES_A_CALL = 10_000;

const loader = new Loader("gridrules/bots", instantiate, native);

const supply = once(async (source) => {
  const [file] = await Promise.all([download(source), init()]);
  native.supply_network(check.bytes("the network", file, MAX_WEIGHTS));
});

/** Loads the bots, from the package unless you give a source. Await it before `makeBot`. */
export default function init(source?: Source): Promise<void> {
  return loader.load(source ?? ownFile);
}

export { init };

/** Loads the 5 MB network by which `hint`, and `ntuple` without weights, play 2048 on 4 × 4. */
export function loadNetwork(source?: Source): Promise<void> {
  return supply(source ?? ownNetwork);
}

/** Makes a bot from a name or a spec, such as `"expectimax(depth=3)"`. */
export function makeBot(spec: string, options: BotOptions = {}): Bot {
  const { weights, ...others } = check.record("options", options);
  const file = weights === undefined ? undefined : check.bytes("weights", weights, MAX_WEIGHTS);
  return new Bot(loader.exports.Bot.make(check.request(spec, others), file));
}

/** A player. It thinks on the calling thread, so a page should keep it in a worker. */
export class Bot extends Handle<native.Bot> {
  /** The name and every option. */
  get spec(): string {
    return this.native.spec();
  }

  /** Chooses an action without playing it. */
  act(game: Game): number {
    return this.native.act(saved(game));
  }

  /** Plays to the end or for `maxMoves`, and gives the actions. Tetris can last for hours. */
  play(game: Game, maxMoves = Infinity): number[] {
    if (maxMoves !== Infinity) check.whole("maxMoves", maxMoves, Number.MAX_SAFE_INTEGER);
    const played: number[] = [];
    do {
      const count = Math.min(MOVES_A_CALL, maxMoves - played.length);
      for (const action of this.native.play(saved(game), count)) {
        game.step(action);
        played.push(action);
      }
    } while (!game.isOver && played.length < maxMoves);
    return played;
  }

  /** Its value for each action. One that is not legal has minus infinity. */
  values(game: Game): Float64Array {
    return this.native.values(saved(game));
  }

  /**
   * Ranks the moves. `knownPieces` is how many Tetris pieces were given, the falling one included:
   * no other changes the advice, and 0 is an error. Without it, all that the game shows are known.
   */
  advise(game: Game, knownPieces?: number): Advice {
    if (knownPieces !== undefined) check.whole("knownPieces", knownPieces);
    return JSON.parse(this.native.advise(saved(game), knownPieces)) as Advice;
  }

  /** The whole line of `beam` or `hint`, in SameGame or Cross Clear. */
  solve(game: Game): Solution {
    return JSON.parse(this.native.solve(saved(game))) as Solution;
  }
}
