/** What the page offers and says of one game. */
export interface Entry {
  title: string;
  rules: string;
  /** Specs by their titles. The first is the usual one. */
  variants: Record<string, string>;
  /** The specs in which the bot can be played against, by their titles. */
  matches?: Record<string, string>;
  /** What the numbers of a pasted board can mean, by their titles. */
  meanings: Record<string, string>;
  /** A board to show in the empty paste box, and how to write one. */
  example: string;
  notation: string;
  /** How many colours a board may have, if its tiles are colours. */
  colours?: number;
}

const COLOURS = { "Colours from 1": "from-1", "Colours from 0": "from-0" };
const LETTERS = "Write a line for each row, a letter or number for each colour, and . for empty.";

const CATALOG = new Map<string, Entry>([
  [
    "2048",
    {
      title: "2048",
      rules: "Slide the tiles. Two equal ones merge, and 2048 wins.",
      variants: {
        "4 × 4": "2048",
        "3 × 3": "2048(rows=3,cols=3)",
        "5 × 5": "2048(rows=5,cols=5)",
        "8 × 8": "2048(rows=8,cols=8)",
      },
      meanings: {
        "Numbers on the tiles": "tiles",
        Exponents: "exponents",
        "Hexadecimal, last cell first": "reversed",
      },
      example: "2 . . .\n4 2 . .\n16 8 2 .\n128 64 8 8",
      notation: "Write a line for each row, with spaces between the tiles, and . or 0 for empty.",
    },
  ],
  [
    "samegame",
    {
      title: "SameGame",
      rules: "Remove groups of two or more. Large ones score more, and an empty board wins.",
      variants: {
        "Basic, easy": "samegame",
        "Basic, medium": "samegame(rows=14,cols=14,colors=4)",
        "Basic, hard": "samegame(rows=18,cols=18,colors=5)",
        Standard: "samegame(preset=standard)",
      },
      meanings: COLOURS,
      example: "R G . . .\nR G B B .\nG R R B Y\nG B R Y Y",
      notation: LETTERS,
      colours: 9,
    },
  ],
  [
    "tetris",
    {
      title: "Tetris",
      rules: "Fill rows to clear them, and keep the stack low.",
      variants: {
        Modern: "tetris(preset=guideline)",
        League: "tetris(preset=guideline,rules=league)",
        Basic: "tetris",
        "Modern, no clock": "tetris(preset=placements)",
        Research: "tetris(preset=research)",
        "Research 10 × 10": "tetris(preset=research,rows=10)",
      },
      matches: {
        Modern: "tetris(preset=guideline)",
        League: "tetris(preset=guideline,rules=league)",
      },
      meanings: {},
      example: "XX......XX\nXXX...XXXX\nXXXX.XXXXX\nNext: T, I, O",
      notation: "Write the lowest rows at their full width, with X for a block and . for empty.",
    },
  ],
  [
    "crossclear",
    {
      title: "Cross Clear",
      rules:
        "Choose an empty cell. It sees the nearest tile in each direction, and those that match go. " +
        "Clear nine tenths in time.",
      variants: {
        Wide: "crossclear",
        Tall: "crossclear(rows=14,cols=11,colors=6)",
        Hard: "crossclear(colors=16)",
      },
      meanings: COLOURS,
      example: "R . G . B\n. Y . Y .\nR . G . B",
      notation: LETTERS,
      colours: 16,
    },
  ],
]);

export const MATCH_RULES = "Clear rows to send garbage, or to cancel yours.";

export const NAMES = [...CATALOG.keys()];

export function entryOf(name: string): Entry {
  const entry = CATALOG.get(name);
  if (!entry) throw new Error(`the page cannot show ${name}`);
  return entry;
}

export function usualSpec(name: string): string {
  const { variants } = entryOf(name);
  const isNarrow = matchMedia("(max-width: 46rem)").matches;
  return (isNarrow ? variants.Tall : undefined) ?? Object.values(variants)[0] ?? name;
}

/** A full spec without the deal, which games of one kind share. */
export function kindOf(spec: string): string {
  return spec.replace(/\b(seed|episode|queue)=\w+,?/g, "").replace(",)", ")");
}

export function optionOf(spec: string, name: string): string | undefined {
  return new RegExp(`[(,]${name}=([^,)]+)`).exec(spec)?.[1];
}
