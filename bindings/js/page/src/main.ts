import init from "gridrules";
import { box, causeOf, element, say } from "./dom";
import { loading } from "./faults";
import { Page } from "./page";

loading(init()).then(
  () => new Page().start(),
  (error: unknown) => {
    say(causeOf(error));
    const retry = element("button", "primary", "Try again");
    retry.onclick = () => location.reload();
    // No other control can work.
    box("controls").replaceChildren(box("message"), retry);
  },
);
