"""The explorer as a file, and in a notebook."""

import html
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from string import Template

from rocfront.comparison.comparison import ComparisonRecord
from rocfront.explorer.packing import script_json
from rocfront.explorer.payload import page_payload
from rocfront.fronts.front import FrontRecord
from rocfront.io.writing.atomic import write_text
from rocfront.kernels.threads import serial_blas
from rocfront.views.comparison import comparison_table

_EVOLVED = "evolved front"
_NOTEBOOK_HEIGHT = 820
_STYLE_SHEETS = ("base.css", "rule.css", "views.css")


@dataclass(frozen=True)
class Explorer:
    """An interactive page about a front. A notebook shows it; it needs no network.

    Attributes
    ----------
    html : str
        The whole page.
    """

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page as one HTML file, whole or not at all."""
        write_text(path, self.html)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles, scripts and state apart from the notebook's.
        return (
            f'<iframe title="rocfront explorer" srcdoc="{html.escape(self.html)}" '
            f'sandbox="allow-scripts allow-downloads" allow="clipboard-write" '
            f'style="width: 100%; height: {_NOTEBOOK_HEIGHT}px; border: 0"></iframe>'
        )


def explore(front: FrontRecord) -> Explorer:
    """Return the explorer of one front. Its commands suppose ``front.save("front.npz")``."""
    page = render_report({"front": front}, title="Explorer", front_files={"front": "front.npz"})
    return Explorer(page)


def render_report(
    fronts: Mapping[str, FrontRecord],
    *,
    title: str,
    front_files: Mapping[str, str] | None = None,
    comparison: ComparisonRecord | None = None,
    n_jobs: int | None = None,
) -> str:
    """Return the page for one front, or for several overlaid, each with its baseline fronts.

    ``front_files`` gives the path of each saved front, for the commands that the page offers.
    """
    shown, saved = _with_baselines(fronts, front_files or {})
    with serial_blas:
        payload = page_payload(shown, saved, n_jobs)
    payload["title"] = title
    payload["warnings"] = _warnings(fronts, comparison)
    if comparison is not None:
        wins = [comparison.win_share.get(name) for name in shown]
        payload["comparison"] = asdict(comparison_table(comparison)) | {"wins": wins}
    return Template(_asset("report.html")).substitute(
        title=html.escape(title),
        style="\n".join(map(_asset, _STYLE_SHEETS)),
        script=_asset("explorer.min.js"),
        data=script_json(payload),
    )


def _with_baselines(
    fronts: Mapping[str, FrontRecord], saved: Mapping[str, str]
) -> tuple[dict[str, FrontRecord], dict[str, str]]:
    """Return every front to show, and the files of those that have one, by their names there."""
    if len(fronts) == 1:
        # A lone front is named after its data, which its baselines share.
        ((name, front),) = fronts.items()
        if front.baseline_fronts:
            baselines = {key.replace("_", " "): each for key, each in front.baseline_fronts.items()}
            return {_EVOLVED: front} | baselines, {_EVOLVED: saved[name]} if name in saved else {}
    shown = dict(fronts)
    for name, front in fronts.items():
        for key, baseline in front.baseline_fronts.items():
            shown[f"{name}: {key.replace('_', ' ')}"] = baseline
    return shown, dict(saved)


def _warnings(fronts: Mapping[str, FrontRecord], comparison: ComparisonRecord | None) -> list[str]:
    """List the warnings, and name the front only in those that the others do not share."""
    named = {f"{name}: {text}": text for name, front in fronts.items() for text in front.warnings}
    shared = set.intersection(*(set(front.warnings) for front in fronts.values()))
    lines = named if comparison is None else comparison.warnings
    return list(dict.fromkeys(named[line] if named.get(line) in shared else line for line in lines))


def _asset(name: str) -> str:
    return files("rocfront.explorer").joinpath("assets", name).read_text(encoding="utf-8")
