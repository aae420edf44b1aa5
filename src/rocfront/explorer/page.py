"""The explorer as a file, and in a notebook."""

import html
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from string import Template

from rocfront.comparison.comparison import ComparisonRecord
from rocfront.explorer.document import asset
from rocfront.explorer.packing import script_json
from rocfront.explorer.payload import Entry, page_payload
from rocfront.fronts.front import FrontRecord
from rocfront.io.writing.atomic import write_text
from rocfront.kernels.threads import serial_blas
from rocfront.views.comparison import comparison_table
from rocfront.views.facts import baseline_verdicts, features_used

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
    sources: Mapping[str, Sequence[str]] | None = None,
    comparison: ComparisonRecord | None = None,
    n_jobs: int | None = None,
) -> str:
    """Return the page for one front, or for several overlaid, each with its baseline fronts.

    For the commands that the page offers, ``front_files`` gives the path of each saved front, and
    ``sources`` the predictions file that it came from, followed by the flags for reading that.
    """
    saved, sources = front_files or {}, sources or {}
    shown = _with_baselines(
        {
            name: Entry(front, saved.get(name), sources.get(name, ()))
            for name, front in fronts.items()
        }
    )
    with serial_blas:
        payload = page_payload(shown, n_jobs)
    payload["title"] = title
    payload["warnings"] = _warnings(fronts, comparison)
    if len(fronts) == 1:
        (front,) = fronts.values()
        payload["features"], payload["verdicts"] = features_used(front), baseline_verdicts(front)
    if comparison is not None:
        wins = [comparison.win_share.get(name) for name in shown]
        payload["comparison"] = asdict(comparison_table(comparison)) | {"wins": wins}
    return Template(asset("report.html")).substitute(
        title=html.escape(title),
        style="\n".join(map(asset, _STYLE_SHEETS)),
        script=asset("explorer.min.js"),
        data=script_json(payload),
    )


def _with_baselines(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """Return every front to show, by its name on the page."""
    is_lone, shown = len(entries) == 1, dict(entries)
    for name, entry in entries.items():
        if is_lone and entry.front.baseline_fronts:
            # A lone front is named after its data, which its baselines share.
            shown = {_EVOLVED: entry}
        for key, baseline in entry.front.baseline_fronts.items():
            own = key.replace("_", " ")
            shown[own if is_lone else f"{name}: {own}"] = Entry(baseline, is_baseline=True)
    return shown


def _warnings(fronts: Mapping[str, FrontRecord], comparison: ComparisonRecord | None) -> list[str]:
    """List the warnings, and name the front only in those that the others do not share."""
    named = {f"{name}: {text}": text for name, front in fronts.items() for text in front.warnings}
    shared = set.intersection(*(set(front.warnings) for front in fronts.values()))
    lines = named if comparison is None else comparison.warnings
    return list(dict.fromkeys(named[line] if named.get(line) in shared else line for line in lines))
