"""Loss curves: a figure for each experiment, a panel for each loss."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from commonwhy.files import atomic
from commonwhy.reporting.runs import Saved, load_rows


def draw(seeds: list[Saved], path: Path) -> None:
    curves = [saved.run.history.curve for saved in seeds]
    losses = list(curves[0][0].train)
    figure = Figure(figsize=(max(2.6 * len(losses), 5), 2.8), layout="constrained")
    panels = figure.subplots(1, len(losses), squeeze=False)[0]
    for panel, loss in zip(panels, losses, strict=True):
        for split, colour, line in (("train", "tab:purple", ":"), ("dev", "tab:orange", "-")):
            for number, curve in enumerate(curves):
                if values := {p.step: getattr(p, split)[loss] for p in curve if loss in getattr(p, split)}:
                    label = None if number else split
                    panel.plot(values.keys(), values.values(), line, c=colour, marker=".", label=label)
        panel.set(title="total" if loss == "loss" else loss, xlabel="step")
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    panels[0].set_ylabel("loss")
    panels[0].legend()
    figure.suptitle(f"{seeds[0].run.name}, a line for each seed")
    with atomic(path) as partial:
        figure.savefig(partial, dpi=90)


def draw_curves(records: list[Path], figures: list[Path]) -> None:
    rows = load_rows(records)
    for path in figures:
        draw(rows[path.stem], path)
