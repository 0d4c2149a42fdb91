// The module of the bots and their matches.

import instantiate, * as native from "../wasm/bots.js";
import { Loader } from "./loader.js";

export const loader = new Loader("gridrules/bots", instantiate, native);
