"""A rule as an ONNX model, alone or after the model that makes its scores."""

import json
import os

import numpy as np
import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx import ModelProto, TensorProto, helper

from rocfront.io.export.onnx_graph import Nodes, label_table
from rocfront.problem.errors import InputError, listing
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Label
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel
from rocfront.rules.steps.program import AMOUNT, SCORES, program_of

_OPSET, _IR_VERSION = 13, 7
_FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.FLOAT16, TensorProto.BFLOAT16)


def rule_as_onnx(
    rule: RuleRecord,
    after: ModelProto | str | os.PathLike[str] | None = None,
    *,
    scores: str | None = None,
    column: str = "decision",
    refer_label: Label | None = None,
) -> ModelProto:
    """Return a model whose last output is the decision. ``scores`` is an output of ``after``."""
    program, nodes = program_of(rule, refer_label), Nodes()
    inputs = {name: name for name in program.columns}
    if after is None:
        if scores is not None:
            raise InputError("--scores (scores=) names an output of --after (after=). Give both.")
        graph = helper.make_graph([], "rocfront rule", [], [])
        opsets = [helper.make_opsetid("", _OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        model.producer_name = "rocfront"
    elif isinstance(rule.model, ScoreModel):
        model = _scoring_model(after)
        inputs[SCORES] = _scores_of(model, scores, rule.model.layout, nodes)
    else:
        raise InputError(
            "This rule reads features, not a model's scores. Leave out --after (after=)."
        )

    graph, new = model.graph, [name for name in inputs if inputs[name] == name]
    taken = {name for node in graph.node for name in node.output} | {i.name for i in graph.input}
    if not column or column in {*taken, *new}:
        raise InputError(f"The decision cannot be named {column!r}. Give --column (column=).")
    if AMOUNT in taken.intersection(new):
        raise InputError(
            f"The model has a tensor named {AMOUNT!r}, as the rule's input is. Rename it."
        )
    for name in new:
        shape = ("rows",) if name == AMOUNT else ("rows", len(program.columns[name]))
        graph.input.append(helper.make_tensor_value_info(name, TensorProto.DOUBLE, shape))
    if AMOUNT in inputs:
        inputs[AMOUNT] = nodes.add("Reshape", AMOUNT, nodes.constant([-1, 1], np.int64))
    nodes.decide(program, inputs, column)
    kind = helper.np_dtype_to_tensor_dtype(label_table(program.labels).dtype)
    graph.output.append(helper.make_tensor_value_info(column, kind, ["rows"]))
    graph.node.extend(nodes.nodes)
    graph.initializer.extend(nodes.constants)
    model.metadata_props.add(key="rocfront.columns", value=json.dumps(program.columns))
    return model


def _scoring_model(after: ModelProto | str | os.PathLike[str]) -> ModelProto:
    """Return a copy of the user's model, in an opset that has the rule's operators."""
    model = ModelProto()
    try:
        model.CopyFrom(after if isinstance(after, ModelProto) else onnx.load(after, "protobuf"))
    except (OSError, DecodeError, TypeError, onnx.checker.ValidationError) as error:
        raise InputError(
            f"Cannot read the ONNX model: {error}. Give a .onnx file or a ModelProto."
        ) from None
    if any(entry.key == "rocfront.columns" for entry in model.metadata_props):
        raise InputError(
            "This ONNX model already ends in a rule. Give the one that makes the scores."
        )
    versions = [each.version for each in model.opset_import if each.domain in ("", "ai.onnx")]
    if not versions:
        model.opset_import.append(helper.make_opsetid("", _OPSET))
    elif min(versions) < _OPSET:
        try:
            model = onnx.version_converter.convert_version(model, _OPSET)
        except (RuntimeError, onnx.version_converter.ConvertError):
            raise InputError(
                f"The ONNX model has opset {min(versions)}. Export it again with {_OPSET} or later."
            ) from None
    model.ir_version = max(model.ir_version, _IR_VERSION)
    return model


def _scores_of(model: ModelProto, output: str | None, layout: ScoreLayout, nodes: Nodes) -> str:
    """Add the nodes that turn one of a model's outputs into the columns that a rule reads."""
    size, zipped = (
        len(layout.classes),
        {n.output[0]: n for n in model.graph.node if n.op_type == "ZipMap"},
    )
    widths = {}
    for each in model.graph.output:
        tensor = each.type.tensor_type
        if each.name in zipped or tensor.elem_type in _FLOATS:
            dims = [dim.dim_value for dim in tensor.shape.dim]
            # A width that the model leaves open is taken to be one for each class.
            widths[each.name] = 1 if len(dims) == 1 else (dims[-1] if dims else 0) or size
    fitting = [name for name in widths if widths[name] in (size, len(layout.scored))]
    if output is None and len(fitting) == 1:
        output = fitting[0]
    if output is None or output not in fitting:
        raise InputError(
            f"The rule reads the scores of {listing(layout.classes.names)}. Of the outputs "
            f"{listing(each.name for each in model.graph.output)}, "
            + (
                f"name one of {listing(fitting)} with --scores (scores=)."
                if fitting
                else "none has their shape."
            )
        )
    tensor_name = zipped[output].input[0] if output in zipped else output
    maker = next((node.op_type for node in model.graph.node if output in node.output), None)
    if layout.score_type in ("logit", "log_probability") and maker in ("Softmax", "Sigmoid"):
        raise InputError(
            f"The output {output!r} holds probabilities, but the rule was made from logits. Name "
            "an output of logits with --scores (scores=), or make the rule from this one."
        )
    # A width that is not the stated one then fails, and does not mix up the rows.
    shape = nodes.constant([0, widths[output]], np.int64)
    matrix = nodes.add("Reshape", nodes.add("Cast", tensor_name, to=TensorProto.DOUBLE), shape)
    if widths[output] == 1:
        return matrix
    order = _class_columns(model, layout)
    return nodes.take(matrix, [order[index] for index in layout.scored])


def _class_columns(model: ModelProto, layout: ScoreLayout) -> list[int]:
    """Return each class's column: by name where the model lists its classes, else in order."""
    classes = layout.classes
    for attribute in (a for node in reversed(model.graph.node) for a in node.attribute):
        if attribute.name.startswith("classlabels_"):
            names = [*attribute.ints, *(text.decode() for text in attribute.strings)]
            found = list(map(classes.find, names))
            if set(found) == set(range(len(classes))):
                return list(map(found.index, range(len(classes))))
            if attribute.strings:
                raise InputError(
                    f"The model's classes are {listing(names)}, but the rule's are "
                    f"{listing(classes.names)}. Give the model that the rule was made for."
                )
    if layout.by_name_only:
        raise InputError(
            f"The model does not name its classes, and their order could be "
            f"{listing(classes.names)} or that of the frame that the rule was made from. Make the "
            "rule with classes=[...]."
        )
    return list(range(len(classes)))
