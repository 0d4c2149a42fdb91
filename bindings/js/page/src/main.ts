import init from "gridrules";
import { causeOf, say } from "./dom";
import { Page } from "./page";

init().then(
  () => new Page().start(),
  (error: unknown) => say(`The games could not be loaded: ${causeOf(error)}`),
);
