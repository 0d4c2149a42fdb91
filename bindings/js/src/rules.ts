import ownFile from "../wasm/own/rules.js";
import instantiate, * as native from "../wasm/rules.js";
import { Loader, type Source } from "./loader.js";

export const loader = new Loader("gridrules", instantiate, native);

/** Loads the rules, from the package unless you give a source. Await it before any other call. */
export function init(source?: Source): Promise<void> {
  return loader.load(source ?? ownFile);
}
