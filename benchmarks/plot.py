"""Draw F1 against speed from the tables in docs/figures.md."""

from pathlib import Path
from statistics import mean

import matplotlib.pyplot as plt

DOCS = Path(__file__).parents[1] / "docs"
ENGLISH = ("tweebank", "wnut17", "wnut16")
SPEED_ROWS = {"default": "`tag`", "accurate": "`tag --model accurate`"}


def table_after(heading: str) -> dict[str, dict[str, str]]:
    lines = (DOCS / "figures.md").read_text(encoding="utf-8").split(heading + "\n")[1].split("\n#")[0].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("|"))
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows if len(row) == len(header)}


def main() -> None:
    scores, speeds = table_after("## Open entities"), table_after("## Speed")
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "namedrop"})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for system in scores[ENGLISH[0]]:
        if speed := speeds.get(SPEED_ROWS.get(system, system)):
            point = (
                float(speed["posts a second"].replace(",", "")),
                mean(float(scores[name][system]) for name in ENGLISH),
            )
            is_ours = system in SPEED_ROWS
            axes.scatter(*point, s=60, color="#3557d4" if is_ours else "#7a8190")
            axes.annotate(
                f"namedrop {system}" if is_ours else system, point, (0, 8), textcoords="offset points", ha="center"
            )
    axes.set(xscale="log", xlabel="posts a second, on one core", ylabel="mean F1 on three English test sets")
    axes.margins(0.12)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images/f1-and-speed.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
