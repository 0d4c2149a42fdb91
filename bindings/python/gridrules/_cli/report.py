"""Sums up a match as the object that `--json` prints, and lays that out as a table."""

import statistics
from dataclasses import asdict
from typing import Any

from gridrules._cli.interval import interval95
from gridrules._cli.playing import Match, Result
from gridrules._cli.terminal import table

Report = dict[str, Any]


def summarize(match: Match, results: list[Result], seconds: float, by_position: bool) -> Report:
    moves = sum(result.moves for result in results)
    report: Report = {
        "game": match.first.spec,
        "bot": match.bot.spec,
        "games": len(results),
        "score": _spread([result.score for result in results]),
        "moves": _spread([result.moves for result in results]),
        "cut_short": sum(result.cut_short for result in results),
        "seconds": seconds,
        "seconds_per_move": sum(result.seconds for result in results) / moves if moves else None,
    }
    if rows := [result.rows for result in results if result.rows is not None]:
        report["rows"] = _spread(rows)
        if match.max_rows is not None:
            report["max_rows"] = match.max_rows
            report["reached_max_rows"] = sum(cleared >= match.max_rows for cleared in rows)
    else:
        report["wins"] = sum(result.won for result in results)
    if tiles := [result.top_tile for result in results if result.top_tile is not None]:
        powers = range(min(tiles).bit_length() - 1, max(tiles).bit_length())
        report["reached_tile"] = {1 << n: sum(top >= 1 << n for top in tiles) for n in powers}
    if by_position:
        starts = range(0, len(results), match.games)
        report["positions"] = [[one.score for one in results[i : i + match.games]] for i in starts]
    report["results"] = [_entry(match.episode(i), result) for i, result in enumerate(results)]
    return report


def _spread(values: list[int]) -> Report:
    return {
        "mean": statistics.fmean(values),
        "interval95": interval95(values),
        "min": min(values),
        "median": statistics.median(values),
        "max": max(values),
        "total": sum(values),
    }


def _entry(episode: int, result: Result) -> Report:
    figures = {name: value for name, value in asdict(result).items() if value is not None}
    # An episode is text, as in a save, since many readers of JSON would round it.
    return {"episode": str(episode), **figures}


def as_table(report: Report) -> str:
    games = report["games"]

    def share(count: int) -> str:
        return f"{count:,} of {games:,} ({count / games:.1%})"

    lines = {"game": report["game"], "bot": report["bot"], "games": f"{games:,}"}
    lines |= _position_lines(report.get("positions", []))
    lines |= _spread_lines("score", report["score"])
    if "rows" in report:
        lines |= _spread_lines("rows", report["rows"])
    if "max_rows" in report:
        reached = f"{report['reached_max_rows']:,} of {games:,} games"
        lines["reached"] = f"{report['max_rows']:,} rows in {reached}"
    for tile, count in report.get("reached_tile", {}).items():
        lines[f"reached {tile}"] = share(count)
    if "wins" in report:
        lines["wins"] = share(report["wins"])
    if report["cut_short"] or "rows" in report:
        lines["cut short"] = share(report["cut_short"])
    moves = "clicks" if report["game"].startswith(("samegame", "crossclear")) else "moves"
    lines[moves] = f"{report['moves']['total']:,}, or {report['moves']['mean']:,.1f} a game"
    lines["wall time"] = _duration(report["seconds"])
    if report["seconds_per_move"] is not None:
        lines["time a move"] = _duration(report["seconds_per_move"])
    return table(lines)


def _position_lines(positions: list[list[int]]) -> dict[str, str]:
    lines = {
        f"position {number}": "  ".join(f"{score:,}" for score in scores)
        for number, scores in enumerate(positions, 1)
    }
    if positions and len(positions[0]) > 1:
        lines["sum of means"] = f"{sum(map(statistics.fmean, positions)):,.1f}"
        lines["sum of bests"] = f"{sum(map(max, positions)):,}"
    return lines


def _spread_lines(name: str, spread: Report) -> dict[str, str]:
    interval = "one game has no interval"
    if spread["interval95"]:
        interval = "95% interval {:,.1f} to {:,.1f}, by Student's t".format(*spread["interval95"])
    median = f"{spread['median']:,.1f}".removesuffix(".0")
    return {
        f"mean {name}": f"{spread['mean']:,.1f} ({interval})",
        f"range of {name}": f"min {spread['min']:,}, median {median}, max {spread['max']:,}",
        f"total {name}": f"{spread['total']:,}",
    }


def _duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.2f} us"
    return f"{seconds * 1e3:.2f} ms" if seconds < 1 else f"{seconds:,.2f} s"
