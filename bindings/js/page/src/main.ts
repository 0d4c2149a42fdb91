import init from "gridrules";
import { causeOf, element } from "./dom";
import { loading } from "./faults";
import { Page } from "./page";

loading(init()).then(() => new Page().start(), offerRetry);

/** In place of the page, since none of its controls can work. */
function offerRetry(error: unknown): void {
  const cause = Object.assign(element("p", "", causeOf(error)), { role: "alert" });
  const retry = element("button", "primary", "Try again");
  retry.onclick = () => location.reload();
  const notice = element("dialog", "", element("h2", "", "The games did not load"), cause, retry);
  document.body.replaceChildren(notice);
  notice.show();
}
