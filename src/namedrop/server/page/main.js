import { startCatalog } from "./catalog.js";
import { startReview } from "./review.js";
import { byId, call, reporting } from "./service.js";
import { startTry } from "./try.js";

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
