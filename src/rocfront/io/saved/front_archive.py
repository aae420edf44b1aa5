"""A front as a JSON header and named arrays, and back."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocfront.evidence.ratios import Bounded
from rocfront.evidence.tally import Tally
from rocfront.fronts.front import FrontRecord
from rocfront.fronts.given_counts import check_totals
from rocfront.fronts.overview import CURVE_GRID, Overview
from rocfront.io.saved.rule_record import checked_rule
from rocfront.measures.estimate import Estimate
from rocfront.problem import records
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError
from rocfront.problem.reuse import RowMarks
from rocfront.problem.types import Floats, Json
from rocfront.rules.rule_set import RuleSet

FRONT_FORMAT = "rocfront.front"
FRONT_VERSION = 1

# Older files keep counts on reused rows as held out, and say otherwise only in this warning.
_REUSE_WARNING = "so they are not held out"

Arrays = Mapping[str, NDArray[Any]]


def pack_front(front: FrontRecord, prefix: str = "") -> tuple[Json, Arrays]:
    """Return a front's header and arrays. Those of its baselines have a prefix."""
    rules, overview = front.rules, front.overview
    marks = front.row_marks
    tallies = {"selection": front.selection, "held_out": front.held_out, "reused": front.reused}
    arrays: dict[str, NDArray[Any] | None] = {
        **{f"{side}_counts": tally.counts for side, tally in tallies.items() if tally},
        "expected_counts": front.expected_counts,
        "training_counts": front.training_counts,
        "source_index": front.origins,
        "row_marks": marks and marks.hashes,
    }
    if rules is not None:
        arrays |= {f"rules.{path}": values for path, values in rules.fields.items()}
    if overview is not None:
        arrays |= {
            "confusion": overview.confusion,
            "argmax_counts": overview.argmax,
            "raw_bayes_curves": overview.raw_bayes_curves,
        }
    named = {prefix + name: array for name, array in arrays.items() if array is not None}
    baselines = {}
    for index, (name, baseline) in enumerate(front.baseline_fronts.items()):
        baselines[name], more = pack_front(baseline, f"{prefix}baseline{index}.")
        named |= more
    header = {
        **front.class_set.to_json(),
        "arrays": [name for name, array in arrays.items() if array is not None],
        **{side: tally and _pack_tally(tally) for side, tally in tallies.items()},
        "template": None if rules is None else rules.template.to_json(),
        "overview": None if overview is None else _pack_overview(overview),
        "baselines": baselines,
        "baseline_differences": {
            name: [None if np.isnan(end) else end for end in difference]
            for name, difference in front.baseline_differences.items()
        },
        "sampling_errors": dict(front.sampling_errors),
        "notes": list(front.notes),
        "warnings": list(front.warnings),
        "dependence": front.dependence,
        "row_marks": marks and {"share": marks.share, "chance": marks.chance},
    }
    return header, named


def _unpack_marks(header: Json, arrays: Arrays) -> RowMarks | None:
    record = records.optional_entry(header, "row_marks", dict)
    if record is None:
        return None
    figures = (records.number(record, name, least=0) for name in ("share", "chance"))
    return RowMarks(arrays["row_marks"].astype(np.uint64).ravel(), *figures)


def unpack_front(header: Json, archive: Arrays, prefix: str = "") -> FrontRecord:
    """Rebuild a front, refusing parts that do not fit together."""
    arrays = {name: archive[prefix + name] for name in records.texts(header, "arrays")}
    classes = Classes.from_json(header)
    members, size = len(arrays["selection_counts"]), len(classes)
    if members == 0 or size > MAX_SURFACE_CLASSES:
        raise InputError("it has no members, or too many classes")

    def tally(side: str) -> Tally:
        counts = _numbers(arrays, f"{side}_counts", (members, size, size))
        check_totals(counts, classes, f"{side}_counts")
        record = records.entry(header, side, dict)
        found = Tally(
            counts,
            records.numbers(record, "rows", (size,), least=1).astype(np.int64),
            records.numbers(record, "effective_rows", (size,), least=0),
            records.entry(record, "independent", bool),
        )
        sizes = np.array([found.totals, found.effective_rows])
        if not sizes.all() or (found.independent and not np.allclose(sizes, found.support)):
            raise InputError(f"the {side} counts do not fit the numbers of rows")
        return found

    def optional_tally(side: str) -> Tally | None:
        if (f"{side}_counts" in arrays) != (header.get(side) is not None):
            raise InputError(f"its {side.replace('_', '-')} counts are incomplete")
        return tally(side) if f"{side}_counts" in arrays else None

    def optional_counts(name: str) -> Floats | None:
        counts = _optional_numbers(arrays, name, (members, size, size))
        if counts is not None:
            check_totals(counts, classes, name)
        return counts

    differences = header.get("baseline_differences", {})
    template = records.optional_entry(header, "template", dict)
    overview = records.optional_entry(header, "overview", dict)
    errors = records.entry(header, "sampling_errors", dict)
    origins = _optional_numbers(arrays, "source_index", (members,))
    front = FrontRecord(
        classes,
        tally("selection"),
        optional_tally("held_out"),
        None if template is None else _unpack_rules(template, arrays, classes, members),
        None if overview is None else _unpack_overview(overview, arrays, classes),
        {
            name: unpack_front(baseline, archive, f"{prefix}baseline{index}.")
            for index, (name, baseline) in enumerate(
                records.entry(header, "baselines", dict).items()
            )
        },
        {name: records.number(errors, name, least=0) for name in errors},
        records.texts(header, "notes"),
        records.texts(header, "warnings"),
        None if origins is None else origins.astype(np.int64),
        optional_counts("expected_counts"),
        optional_counts("training_counts"),
        optional_tally("reused"),
        records.optional_entry(header, "dependence", str),
        {
            name: Bounded(*np.array(ends, dtype=np.float64).tolist())
            for name, ends in differences.items()
        },
        _unpack_marks(header, arrays),
    )
    if not front.baseline_differences.keys() <= front.baseline_fronts.keys():
        raise InputError("it is compared with a baseline that it does not hold")
    if any(baseline.class_set != classes for baseline in front.baseline_fronts.values()):
        raise InputError("its baselines have other classes")
    is_mislabelled = front.held_out and any(_REUSE_WARNING in text for text in front.warnings)
    return _as_reused(front) if is_mislabelled else front


def _as_reused(front: FrontRecord) -> FrontRecord:
    baselines = {name: _as_reused(baseline) for name, baseline in front.baseline_fronts.items()}
    return replace(
        front, held_out=None, reused=front.held_out, sampling_errors={}, baseline_fronts=baselines
    )


def _pack_tally(tally: Tally) -> Json:
    return {
        "rows": tally.support.tolist(),
        "effective_rows": tally.effective_rows.tolist(),
        "independent": tally.independent,
    }


def _pack_overview(overview: Overview) -> Json:
    cost = overview.raw_bayes_aec
    return {
        **overview.classes.to_json(),
        "support": overview.support.tolist(),
        "auc": overview.auc,
        "raw_bayes_aec": None if cost is None else asdict(cost),
        "refitted": overview.refitted and overview.refitted.to_json(),
    }


def _unpack_overview(record: Json, arrays: Arrays, covered: Classes) -> Overview:
    def counts(name: str, of: Classes) -> Floats | None:
        matrix = _optional_numbers(arrays, name, (len(of), len(of)))
        if matrix is not None:
            check_totals(matrix[np.newaxis], of, name)
        return matrix

    classes, size = Classes.from_json(record), len(covered)
    cost = records.optional_entry(record, "raw_bayes_aec", dict)
    refitted = None if record.get("refitted") is None else checked_rule(record["refitted"])
    if refitted is not None and refitted.class_set != covered:
        raise InputError("its refitted rule has other classes")
    return Overview(
        classes,
        records.numbers(record, "support", (len(classes),), least=1).astype(np.int64),
        _share(record, "auc"),
        counts("confusion", classes),
        counts("argmax_counts", covered),
        None
        if cost is None
        else Estimate(_share(cost, "value"), _share(cost, "monte_carlo_error")),
        _optional_numbers(arrays, "raw_bayes_curves", (size * (size - 1), len(CURVE_GRID))),
        refitted,
    )


def _unpack_rules(template: Json, arrays: Arrays, classes: Classes, members: int) -> RuleSet:
    fields = {}
    for name in arrays:
        if name.startswith("rules."):
            path, value = name.removeprefix("rules."), template
            for step in path.split("."):
                value = value[step]
            fields[path] = _numbers(arrays, name, (members, *np.shape(value)))  # type: ignore[call-overload]
    rules = RuleSet(checked_rule(template), fields)
    # If the least and the greatest of each number make valid rules, so does every member.
    ends = {path: np.array([values.min(0), values.max(0)]) for path, values in fields.items()}
    members_at_ends = (RuleSet(rules.template, ends).rule(end).to_json() for end in (0, 1))
    if not fields or any(checked_rule(each).class_set != classes for each in members_at_ends):
        raise InputError("its rules do not fit its counts")
    return rules


def _share(record: Json, key: str) -> float:
    value = records.number(record, key, least=0)
    if value > 1 + 1e-9:
        raise InputError(f"the entry {key!r} must not be above 1")
    return value


def _numbers(arrays: Arrays, name: str, shape: tuple[int, ...]) -> Floats:
    array = arrays[name]
    if array.shape != shape or array.dtype.kind not in "fiu" or not np.isfinite(array).all():
        raise InputError(f"the array {name!r} must hold finite numbers of shape {shape}")
    return np.ascontiguousarray(array)


def _optional_numbers(arrays: Arrays, name: str, shape: tuple[int, ...]) -> Floats | None:
    return _numbers(arrays, name, shape) if name in arrays else None
