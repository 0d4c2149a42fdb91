"""Draws a learning curve. It needs the extra `plot`."""

import io
from itertools import accumulate

from matplotlib.figure import Figure

from gridrules.bots import Trainer


def learning_curve(trainer: Trainer) -> bytes:
    """A PNG of the mean score against the games played."""
    curve = trainer.curve
    games = list(accumulate(point.games for point in curve))
    figure = Figure(figsize=(8, 4.5), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.plot(games, [point.points / point.games for point in curve], marker=".", markersize=4)
    axes.set(xlabel="games of training", ylabel="mean score", xlim=0, ylim=0)
    axes.set_title(trainer.spec.replace(",", ", "), fontsize="medium", wrap=True)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:,.10g}")
    axes.grid(alpha=0.3)
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
