// The reader numbers R, G and B alphabetically, and a tile's colour goes by its number. So the page
// numbers them anew, which then holds in storage, links and downloads.

/** The number of the colour that each letter is short for. K is black, M magenta and N brown. */
// prettier-ignore
const COLOURS: Record<string, number> = {
  R: 1, B: 2, Y: 3, G: 4, P: 5, V: 5, O: 6, C: 7, M: 8, L: 9, N: 10, W: 11, T: 12, I: 13, K: 15,
};

/** The board that was read from `text`, with any initials as their own colours, up to `highest`. */
export function recoloured(board: number[][], text: string, highest: number): number[][] {
  const letters = lettersOf(board.flat().filter(Boolean), text);
  if (!letters || !areInitials(letters)) return board;

  const free = new Set(Array.from({ length: highest }, (_, index) => index + 1));
  const colours = new Map<number, number>();
  for (const [cell, letter] of letters) {
    const own = COLOURS[letter] ?? 0;
    if (free.delete(own)) colours.set(cell, own);
  }
  // The others take the last colours, which are the least like those that have initials.
  const spare = [...free];
  for (const cell of letters.keys()) if (!colours.has(cell)) colours.set(cell, spare.pop() ?? cell);
  return board.map((row) => row.map((cell) => colours.get(cell) ?? 0));
}

/** Our own letters count from A, and a few of those, such as B and C, are no sign of initials. */
function areInitials(letters: Map<number, string>): boolean {
  const all = [...letters.values()];
  const isRenumbered = [...letters].some(([cell, letter]) => cell !== letter.charCodeAt(0) - 64);
  return isRenumbered || (all.every((one) => one in COLOURS) && all.some((one) => one > "F"));
}

/** Finds the run of letters that spells these cells, and gives each cell's letter. */
function lettersOf(cells: number[], text: string): Map<number, string> | undefined {
  // A board's letters have one case, and a word before a colon is a label.
  for (const words of [/\b[A-Z]+\b(?! ?\d*:)/g, /\b[a-z]+\b(?! ?\d*:)/g]) {
    const run = (text.match(words) ?? []).join("").toUpperCase();
    for (let start = run.length - cells.length; start >= 0; start--) {
      const letters = new Map<number, string>();
      const isSpelt = cells.every((cell, index) => {
        const letter = run.charAt(start + index);
        if (!letters.has(cell)) letters.set(cell, letter);
        return letters.get(cell) === letter;
      });
      if (isSpelt && isAlphabetical(letters)) return letters;
    }
  }
  return undefined;
}

function isAlphabetical(letters: Map<number, string>): boolean {
  const sorted = [...letters].sort(([one], [other]) => one - other).map(([, letter]) => letter);
  return sorted.every((letter, index) => letter > (sorted[index - 1] ?? ""));
}
