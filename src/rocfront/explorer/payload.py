"""Everything that the page holds: counts, rules and pictures, and never the user's rows."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from operator import call

import numpy as np

from rocfront.explorer.maps import shared_maps
from rocfront.explorer.packing import for_drawing, pack
from rocfront.explorer.pictures import front_pictures
from rocfront.explorer.pool import Shown, pool_of
from rocfront.fronts.front import FrontRecord
from rocfront.kernels.threads import map_threads
from rocfront.measures.rates import row_rates
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Json
from rocfront.views import palette
from rocfront.views.cloud import Cloud, cloud_of
from rocfront.views.facts import facts_of
from rocfront.views.parameters import parameters_of
from rocfront.views.roc import positive_class

# Past this, a front's rules stay out of the page, and the command is the way to get one.
_MOST_RULE_BYTES = 6_000_000


@dataclass(frozen=True)
class Entry:
    """A front to show, and what the page's commands need.

    Attributes
    ----------
    file : str or None
        Where the front is saved.
    source : sequence of str
        The arguments that make ``pick`` read the front's predictions: a file, and its flags.
    is_baseline : bool
    """

    front: FrontRecord
    file: str | None = None
    source: Sequence[str] = ()
    is_baseline: bool = False


def page_payload(entries: Mapping[str, Entry], n_jobs: int | None) -> Json:
    """Describe the fronts as one pool of members, front after front."""
    fronts = [entry.front for entry in entries.values()]
    for name, front in zip(entries, fronts, strict=True):
        if front.class_set.texts != fronts[0].class_set.texts:
            raise InputError(
                f"The front {name!r} has the classes {listing(front.classes)}, not "
                f"{listing(fronts[0].classes)}. Show fronts of the same classes, in one order."
            )
    pool = pool_of(fronts)
    parts: list[Callable[[], Json]] = [
        lambda: shared_maps([shown.part for shown in pool], n_jobs),
        lambda: _members(entries, pool),
    ]
    maps, members = map_threads(call, parts, n_jobs)
    return members | maps


def _members(entries: Mapping[str, Entry], pool: Sequence[Shown]) -> Json:
    first, parts = pool[0].whole, [shown.part for shown in pool]
    clouds, colours = list(map(cloud_of, parts)), palette.model_colours(len(pool))
    positive, records, start = positive_class(first), [], 0
    for name, shown, cloud, colour in zip(entries, pool, clouds, colours, strict=True):
        records.append(
            {"name": name, "colour": colour, "start": start, "size": len(shown.part)}
            | _figures(shown)
            | _rules(shown.part, entries[name])
            | front_pictures(cloud, shown.part, start, positive)
        )
        start += len(shown.part)
    fingerprints = " ".join(shown.whole.fingerprint for shown in pool)
    return {
        "classes": first.class_set.texts,
        "labels": parts[0].class_set.texts,
        "fingerprint": hashlib.sha256(fingerprints.encode()).hexdigest()[: len(first.fingerprint)],
        "positive": positive,
        "fronts": records,
        "selectionCounts": pack(np.concatenate([part.selection.counts for part in parts])),
        "shownCounts": pack(np.concatenate([part.reported.counts for part in parts])),
        "types": np.concatenate([cloud.types for cloud in clouds]),
        "allClasses": _all_classes(first) if len(pool) == 1 else None,
        **_key(clouds[0]),
    }


def _key(cloud: Cloud) -> Json:
    return {
        "errorNames": cloud.names,
        "errorColours": cloud.colours,
        "legend": [{"name": name, "colour": colour} for name, colour in cloud.legend],
        "legendTitle": f"{cloud.legend_title}:",
        "firstAxes": cloud.first_axes(),
        "largestError": cloud.by_size[0],
    }


def _all_classes(front: FrontRecord) -> Json | None:
    """Give argmax's counts on every class, where the front pools some of them."""
    if not front.class_set.pooled or front.overview is None or front.overview.confusion is None:
        return None
    return {"names": front.overview.classes.texts, "counts": front.overview.confusion}


def _figures(shown: Shown) -> Json:
    front, part = shown.whole, shown.part
    argmax = None if front.overview is None else front.overview.argmax
    is_expected = part.expected_counts is not None
    return {
        "fingerprint": front.fingerprint,
        "wholeSize": len(front),
        "numbers": shown.members if len(part) < len(front) else None,
        # Single precision holds these exactly, so the page and Python choose alike.
        "expectedErrors": part.planning.errors.T.astype(np.float32) if is_expected else None,
        "heldOut": front.held_out is not None,
        "reused": front.reused is not None,
        "priors": front.shares.tolist(),
        "shownShares": front.reported.shares.tolist(),
        "effectiveRows": front.reported.effective_rows.tolist(),
        "independent": front.reported.independent,
        "facts": [asdict(fact) for fact in facts_of(front)],
        "notes": front.notes,
        "argmax": None if argmax is None else {"counts": argmax, "rates": row_rates(argmax)},
    }


def _rules(part: FrontRecord, entry: Entry) -> Json:
    """Describe the rules, or say in ``ruleNote`` what to know before taking one."""
    record: Json = {"rules": None, "ruleNote": "", "file": entry.file, "parameters": []}
    if part.rules is None and entry.is_baseline:
        return record | {"ruleNote": "This model is here for comparison, and has no rule files."}
    if part.rules is None:
        note = "This front was made from counts alone, so it has no rules to download."
        return record | {"ruleNote": note, "file": None, "origins": part.source_index}
    if parameters := parameters_of(part):
        record["parameterHint"] = parameters.hint
        record["parameters"] = [
            {"name": name, "short": short, "values": for_drawing(values)}
            for name, short, values in zip(
                parameters.names, parameters.short_names, parameters.values.T, strict=True
            )
        ]
    if entry.front.class_set.pooled:
        record["ruleNote"] = (
            f"These rules decide “{entry.front.class_set.texts[-1]}” for all the pooled classes. "
            "For a rule on every class, give pick the predictions file."
        )
    elif part.overview is not None:
        record["source"] = list(entry.source or ["predictions.csv"])
        record["refitted"] = part.overview.refitted and part.overview.refitted.to_json()
    template = part.rules.template
    if not getattr(template.model, "savable", True):
        note = "Rules of your own model family have no file. Take one in Python, by its number."
        return record | {"ruleNote": note, "file": None}
    if template.model.holds_rows:
        note = "These rules contain training rows, so they stay out of the page. Use the command."
        return record | {"ruleNote": note}
    fields: list[Json] = [
        {"path": path.split("."), "shape": values.shape[1:], "values": pack(values)}
        for path, values in part.rules.fields.items()
    ]
    if sum(len(field["values"]["packed"]) for field in fields) > _MOST_RULE_BYTES:
        return record | {"ruleNote": "These rules are too large for the page. Use the command."}
    if list(part.rules.fields) == ["policy.cuts"]:
        record["scoreName"] = template.model.margin_name
    return record | {"rules": {"template": template.to_json(), "fields": fields}}
