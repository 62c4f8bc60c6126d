// Draws the report.

showTotals();
if (totals.posts + totals.reposts) {
  showTimeline();
  showRising();
  showTogether();
  showCompare();
  showNotes();
  showControls();
  narrow();
} else {
  fill(document.querySelector("main"), el("p", { id: "nothing", class: "card" }, "There is nothing to report. Check the posts that were tagged, and any filters."));
}
