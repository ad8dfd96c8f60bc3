"""The data and chart specifications behind the explorer page."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert

from fairroll.abilities import SYSTEMS, parse_method
from fairroll.abilities.search import NEAR
from fairroll.distribution import Distribution
from fairroll.files import write_text
from fairroll.narrative.rules import DIFFICULTIES
from fairroll.pipeline.studies.abilities import USUAL
from fairroll.pipeline.studies.narrative import CHARACTERISTICS, GRID, SKILLS, TYPICAL
from fairroll.report import style
from fairroll.report.chapters import methods
from fairroll.report.results import load

_FEWEST = 10
_SIDES = ("Cheaper", "The same", "Dearer")
_RESULTS = ("Failure", "Success")


def write_explorer(static: Path, version: str) -> None:
    """Write the page's data, and the chart library, as scripts: `file://` forbids fetching."""
    data = json.dumps({**explorer_data(), "version": version}, separators=(",", ":"))
    # Parsed as JSON, so that a user's name can never act as a special key.
    write_text(static / "explorer-data.js", f"const explorerData = JSON.parse({json.dumps(data)});")
    bundle = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    # In a function of its own, as its short names clash with Sphinx's.
    write_text(static / "explorer-vega.js", f"(() => {{\n{bundle}\n}})();")


def explorer_data() -> dict[str, Any]:
    """Everything that the page can show."""
    check = dict(zip(("characteristic", "skill", "difficulty"), TYPICAL, strict=True))
    shown = {"edition": "5e", "budget": SYSTEMS["5e"].budgets[0], "rolled": USUAL}
    return {
        "defaults": {**shown, "methods": ["1", USUAL, "mercer"], **check},
        "choices": {
            "characteristic": [(n, n) for n in CHARACTERISTICS],
            "skill": [(n, n) for n in SKILLS],
            "difficulty": [(n, f"{name} ({n})") for n, name in enumerate(DIFFICULTIES)],
        },
        "systems": [
            {"key": key, "title": p.title, "table": p.table, "offset": p.offset}
            | {"budgets": p.budgets, "official": (p.official[0], p.official[-1])}
            for key, p in methods.systems().items()
        ],
        "methods": [_method(key) for key in load("abilities").jobs],
        "checks": {",".join(map(str, check)): _check(check) for check in GRID},
        **_search(),
        "near": NEAR,
        "fewest": _FEWEST,
        "sides": _SIDES,
        "results": _RESULTS,
        "specs": _specs(),
    }


def _method(key: str) -> dict[str, Any]:
    return {
        "key": key,
        "name": methods.name(key),
        "scores": parse_method(load("abilities").jobs[key].rule).keep,
        "systems": {
            system: {s: _outcomes(methods.result(key, s, system)) for s in ("point_buy", "total")}
            for system in methods.systems(key)
        },
    }


def _check(check: tuple[int, int, int]) -> dict[str, Any]:
    def exact(statistic: str) -> Distribution:
        return load("narrative").exact(str(GRID[check]), "check", statistic)

    chances = {name: _short(exact(name).mean) for name in ("success", "net_positive", "triumph")}
    return {
        "pool": GRID[check].reading,
        "net_successes": _outcomes(exact("net_successes")),
    } | chances


def _search() -> dict[str, Any]:
    """A row per method and edition, which points into one list of titles."""
    study, titles = load("search"), dict[str, int]()
    rows: dict[str, list[Any]] = {system: [] for system in study.jobs}
    for (rule, system, statistic), cost in study.stored.exact.items():
        if statistic == "point_buy":
            title = titles.setdefault(_title(rule), len(titles))
            figures = map(_short, methods.spread(cost).values())
            rows[system].append([title, *figures, study.exact(rule, system, "simplicity").mean])
    return {"search": rows, "titles": list(titles)}


@cache
def _title(rule: str) -> str:
    return parse_method(rule).title


def _outcomes(found: Distribution) -> dict[str, Any]:
    return {
        "values": found.values.tolist(),
        "chances": [_short(chance) for chance in found.probabilities.tolist()],
        "mean": _short(found.mean),
        "samples": found.samples,
    }


def _short(value: float) -> float:
    return float(f"{value:.10g}")


def _specs() -> dict[str, Any]:
    """Vega-Lite specifications. The page fills in their data and the title of the x axis."""
    base = alt.Chart(alt.NamedData("rows"), width="container", height=260).encode(
        x=alt.X("value:Q", axis=alt.Axis(tickMinStep=1, format="d"), scale=alt.Scale(zero=False)),
        y=alt.Y("chance:Q", title="Chance", axis=alt.Axis(format="~%")),
        tooltip=["value:Q", alt.Tooltip("chance:Q", format=".2%")],
    )
    lines = [style.series(index) for index in range(6)]
    blue = lines[1]["color"]

    def bars(field: str, names: tuple[str, ...], colours: list[str]) -> Any:
        scale = alt.Scale(domain=names, range=colours)
        edges = {"left": "datum.value - 0.42", "right": "datum.value + 0.42"}
        return (
            base.transform_calculate(**edges)
            .mark_rect()
            .encode(
                x=alt.X("left:Q", axis=alt.Axis(tickMinStep=1, format="d")),
                x2="right:Q",
                y2=alt.datum(0),
                color=alt.Color(f"{field}:N", scale=scale, title=None),
            )
        )

    shades = alt.Scale(range=[line["color"] for line in lines])
    stacked = alt.Legend(direction="vertical", symbolType="stroke", symbolSize=600)
    charts = {
        "overlay": base.mark_line().encode(
            color=alt.Color("method:N", scale=shades, title=None, legend=stacked, sort=None),
            strokeDash=alt.StrokeDash("method:N", title=None, legend=stacked, sort=None),
        ),
        "luck": bars("side", _SIDES, [style.PLAIN, style.TARGET, blue]),
        "narrative": bars("result", _RESULTS, [style.PLAIN, blue]),
    }
    return {
        name: chart.configure_axis(labelFontSize=12, titleFontSize=13, titleFontWeight="normal")
        .configure_legend(orient="bottom", labelFontSize=12, labelLimit=270)
        .to_dict()
        for name, chart in charts.items()
    }
