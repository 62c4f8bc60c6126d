"""Draw the learning curve as the paper does: F1 as a line, over bars for the number of tweets."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure


def plot_curve(sizes: Sequence[int], scores: Sequence[float], path: Path) -> None:
    shares = [round(100 * size / sizes[-1]) for size in sizes]
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    bars = figure.subplots()
    bars.bar(shares, sizes, width=7, color="#c9d6e3")
    bars.set(xlabel="Share of the Spanish training tweets (%)", ylabel="Tweets (bars)", xticks=shares)
    line = bars.twinx()
    line.plot(shares, scores, "o-", color="black")
    line.set(ylabel="F1 (line)")
    path.parent.mkdir(parents=True, exist_ok=True)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "namedrop"}):  # the same scores give the same file
        figure.savefig(path, metadata={"Date": None, "Creator": None})
