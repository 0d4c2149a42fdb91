// The list of a game's variants. An entry's value is a kind of game, and then any bot to play against.

import { make } from "gridrules";
import { entryOf, kindOf } from "./catalog";
import { element } from "./dom";
import { strengthOf, STRENGTHS } from "./match";
import { Play } from "./play";

const valueOf = (spec: string, bot = "") => `${kindOf(spec)} ${bot}`.trim();

/** Fills the list, and chooses the entry of this play. */
export function listVariants(list: HTMLSelectElement, { game, match }: Play): void {
  const { variants, matches = {} } = entryOf(game.name);
  const option = (label: string, spec: string, bot?: string) =>
    new Option(label, valueOf(make(spec).spec, bot));
  const against = Object.entries(matches).flatMap(([title, spec]) =>
    Object.keys(STRENGTHS).map((bot) => option(`${title} v ${bot} bot`, spec, bot)),
  );
  list.replaceChildren(...Object.entries(variants).map(([label, spec]) => option(label, spec)));
  if (against.length > 0)
    list.append(Object.assign(element("optgroup", "", ...against), { label: "Against the bot" }));

  const own = valueOf(game.spec, match?.state.bot);
  if (![...list.options].some(({ value }) => value === own))
    list.append(new Option("Your own", own));
  list.value = own;
}

/** A new deal of an entry's value, or of a spec. */
export function dealt(variant: string): Play {
  const [spec = "", bot] = variant.split(" ");
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  return Play.deal(spec, { seed }, bot === undefined ? undefined : strengthOf(bot));
}
