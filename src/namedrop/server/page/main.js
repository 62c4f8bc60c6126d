import { startCatalog } from "./catalog.js";
import { startReview } from "./review.js";
import { byId, call, reporting } from "./service.js";
import { startTry } from "./try.js";

// A click puts another post or row under the pointer, so the second half of a double click would act on it unseen.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not(.repeats)")) return;
  event.stopPropagation();
  event.preventDefault();
}

addEventListener("click", ignoreSecondClick, { capture: true });
byId("fault").addEventListener("click", () => (byId("fault").hidden = true));

reporting(async () => {
  const settings = await call("GET", "settings");

  function showTab() {
    const tab = ["#try", "#review"].includes(location.hash) ? location.hash : settings.review ? "#review" : "#try";
    const shown = tab === "#try" ? "try" : settings.review ? "review" : "no-review";
    for (const main of document.querySelectorAll("main")) main.hidden = main.id !== shown;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === tab ? "page" : null;
    byId("desk").focus({ preventScroll: true });
  }
  addEventListener("hashchange", showTab);
  showTab();

  const tagAgain = startTry(settings);
  await Promise.all([tagAgain(), startCatalog(settings, tagAgain), settings.review && startReview()]);
})();
