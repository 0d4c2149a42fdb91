import instantiate, * as native from "../wasm/rules.js";
import { Loader, type Source } from "./loader.js";

export const loader = new Loader("gridrules", instantiate, native);

/** Loads the rules, from beside the package unless you give a source. Await it before any other call. */
export function init(source?: Source): Promise<void> {
  return loader.load(source ?? new URL("../wasm/rules_bg.wasm", import.meta.url));
}
