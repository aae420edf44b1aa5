"""Everything that the page holds: counts, rules and pictures, and never the user's rows."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from operator import call

import numpy as np

from rocfront.evidence.bounds import interval
from rocfront.evidence.tally import Tally
from rocfront.explorer.maps import shared_maps
from rocfront.explorer.packing import for_drawing, pack
from rocfront.explorer.pictures import front_pictures
from rocfront.fronts.front import FrontRecord
from rocfront.kernels.threads import map_threads
from rocfront.measures.rates import row_rates
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Floats, Json
from rocfront.views import palette
from rocfront.views.cloud import Cloud, cloud_of
from rocfront.views.facts import facts_of
from rocfront.views.parameters import parameters_of
from rocfront.views.roc import positive_class

# Past this, a front's rules stay out of the page, and the command is the way to get one.
_MOST_RULE_BYTES = 6_000_000
_MOST_CLASSES_COVERED_WELL = 4
_MOST_INTERVAL_KNOTS = 1_500


def page_payload(
    fronts: Mapping[str, FrontRecord], files: Mapping[str, str], n_jobs: int | None
) -> Json:
    """Describe the fronts as one pool of members, front after front."""
    pool = list(fronts.values())
    for name, front in fronts.items():
        if front.class_set.texts != pool[0].class_set.texts:
            raise InputError(
                f"The front {name!r} has the classes {listing(front.classes)}, not "
                f"{listing(pool[0].classes)}. Show fronts of the same classes, in one order."
            )
    parts: list[Callable[[], Json]] = [
        lambda: shared_maps(pool, n_jobs),
        lambda: _members(fronts, files),
    ]
    maps, members = map_threads(call, parts, n_jobs)
    return members | maps


def _members(fronts: Mapping[str, FrontRecord], files: Mapping[str, str]) -> Json:
    pool = list(fronts.values())
    clouds = [cloud_of(front) for front in pool]
    positive, records, start = positive_class(pool[0]), [], 0
    for name, cloud, colour in zip(fronts, clouds, palette.model_colours(len(pool)), strict=True):
        front = fronts[name]
        records.append(
            {"name": name, "colour": colour, "start": start, "size": len(front)}
            | _figures(front)
            | _rules(front, files.get(name))
            | front_pictures(cloud, front, start, positive)
        )
        start += len(front)
    return {
        "classes": pool[0].class_set.texts,
        "positive": positive,
        "fronts": records,
        "selectionCounts": pack(np.concatenate([front.selection.counts for front in pool])),
        "shownCounts": pack(np.concatenate([front.reported.counts for front in pool])),
        "types": np.concatenate([cloud.types for cloud in clouds]),
        "allClasses": _all_classes(pool[0]) if len(pool) == 1 else None,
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


def _figures(front: FrontRecord) -> Json:
    argmax = None if front.overview is None else front.overview.argmax
    method = "95% Clopper-Pearson interval"
    if not front.reported.independent:
        method = f"approximate {method}"
    return {
        "heldOut": front.held_out is not None,
        "priors": front.shares.tolist(),
        "facts": [asdict(fact) for fact in facts_of(front)],
        "notes": front.notes,
        "argmax": None if argmax is None else {"counts": argmax, "rates": row_rates(argmax)},
        "intervalMethod": method,
        "intervals": [_interval_table(front.reported, true) for true in range(len(front.classes))],
    }


def _interval_table(tally: Tally, true: int) -> Json:
    """Tabulate the interval of every rate of one class; if there are many, of a fine mesh."""
    rates: Floats = np.unique(tally.rates[:, true])
    if len(rates) > _MOST_INTERVAL_KNOTS:
        # The mesh is finest near 0 and 1, where the bounds bend most.
        mesh = np.sin(np.linspace(0, np.pi / 2, _MOST_INTERVAL_KNOTS)) ** 2
        after = np.searchsorted(rates, mesh)
        rates = rates[np.unique(np.clip([after - 1, after], 0, len(rates) - 1))]
    lower, upper = interval(rates, tally.effective_rows[true])
    return {"rates": rates, "lower": lower, "upper": upper}


def _rules(front: FrontRecord, file: str | None) -> Json:
    """Describe the rules, or say in ``ruleNote`` what to know before taking one."""
    record: Json = {"rules": None, "ruleNote": "", "file": file, "parameters": []}
    if front.rules is None:
        note = "This front was made from counts alone, so it has no rules to download."
        return record | {"ruleNote": note, "file": None, "origins": front.source_index}
    if parameters := parameters_of(front):
        record["parameterHint"] = parameters.hint
        record["parameters"] = [
            {"name": name, "short": short, "values": for_drawing(values)}
            for name, short, values in zip(
                parameters.names, parameters.short_names, parameters.values.T, strict=True
            )
        ]
    if front.overview is not None and len(front.classes) > _MOST_CLASSES_COVERED_WELL:
        record["ruleNote"] = (
            "With so many classes these rules are a thin sample. Once you know your conditions, "
            "pick may find a cheaper rule in the predictions file."
        )
    if front.class_set.pooled:
        record["ruleNote"] = (
            f"These rules decide “{front.class_set.texts[-1]}” for all the pooled classes. "
            "For a rule on every class, give pick the predictions file."
        )
    if not getattr(front.rules.template.model, "savable", True):
        note = "Rules of your own model family have no file. Take one in Python, by its number."
        return record | {"ruleNote": note, "file": None}
    if front.rules.template.model.holds_rows:
        note = "These rules contain training rows, so they stay out of the page. Use the command."
        return record | {"ruleNote": note}
    fields: list[Json] = [
        {"path": path.split("."), "shape": values.shape[1:], "values": pack(values)}
        for path, values in front.rules.fields.items()
    ]
    if sum(len(field["values"]["packed"]) for field in fields) > _MOST_RULE_BYTES:
        return record | {"ruleNote": "These rules are too large for the page. Use the command."}
    template = front.rules.template
    if list(front.rules.fields) == ["policy.cuts"]:
        record["scoreName"] = template.model.margin_name
    return record | {"rules": {"template": template.to_json(), "fields": fields}}
