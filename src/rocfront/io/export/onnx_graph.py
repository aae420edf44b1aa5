"""Steps as ONNX nodes, in operators whose form is the same in every opset from 13."""

from functools import partial, reduce
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from rocfront.problem.errors import InputError
from rocfront.problem.types import Label
from rocfront.rules.steps.program import Program
from rocfront.rules.steps.step import Step

PREFIX = "rocfront/"
_OPERATORS = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "maximum": "Max",
    "minimum": "Min",
    "log": "Log",
    "exp": "Exp",
    "sqrt": "Sqrt",
    "tanh": "Tanh",
}


def label_table(labels: tuple[Label, ...]) -> np.ndarray[Any, Any]:
    """Return the labels, and then what stands for no decision."""
    if isinstance(labels[0], str):
        return np.array([*labels, ""], dtype=object)
    if isinstance(labels[0], float):
        return np.array([*labels, np.nan])
    numbers = list(map(int, labels))
    return np.array([*numbers, min(0, *numbers) - 1], dtype=np.int64)


class Nodes:
    """A growing list of nodes, and the constants that they read."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, values: Any, dtype: Any = np.float64) -> str:
        name = f"{PREFIX}constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        name = f"{PREFIX}{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output or name], name, **attributes))
        return output or name

    def take(self, block: str, columns: list[int]) -> str:
        return self.add("Gather", block, self.constant(columns, np.int64), axis=1)

    def decide(self, program: Program, inputs: dict[str, str], output: str) -> None:
        """Add the program. ``inputs`` names the tensor of each given block."""
        blocks: dict[Step, str] = {}
        for step in program.steps:
            if step.operation == "given":
                blocks[step] = inputs[step.parameter]
            else:
                blocks[step] = self._written(step, [blocks[each] for each in step.operands])
        position, labels = blocks[program.decision], label_table(program.labels)
        for block, low, high in program.checks:
            passes = self.add(
                "And",
                self.add("GreaterOrEqual", blocks[block], self.constant(low)),
                self.add("LessOrEqual", blocks[block], self.constant(high)),
            )
            passed = self.add("Cast", passes, to=TensorProto.INT32)
            all_pass = self.add("Cast", self._extreme("ArgMin", passed), to=TensorProto.BOOL)
            position = self.add(
                "Where", all_pass, position, self.constant(len(labels) - 1, np.int64)
            )
        flat = self.add("Reshape", position, self.constant([-1], np.int64))
        self.add("Gather", self.constant(labels, labels.dtype), flat, output=output)

    def _written(self, step: Step, operands: list[str]) -> str:
        if step.operation in _OPERATORS:
            return self.add(_OPERATORS[step.operation], *operands)
        match step.operation, operands:
            case "constant", []:
                return self.constant(step.parameter)
            case "square", [block]:
                return self.add("Mul", block, block)
            case "fill", [block, values]:
                return self.add("Where", self.add("Equal", block, block), block, values)
            case "where_above", [value, cut, then, otherwise]:
                return self.add("Where", self.add("Greater", value, cut), then, otherwise)
            case "take", [block]:
                return self.take(block, step.parameter)
            case "join", _:
                return self.add("Concat", *operands, axis=1)
            case "row_sum", [block]:
                # ReduceSum and MatMul add in an order of their own, which would break ties.
                return self.take(self.add("CumSum", block, self.constant(1, np.int64)), [-1])
            case "row_max", [block]:
                return self._extreme("ArgMax", block)
            case "times", [block]:
                terms = (
                    self.add("Mul", self.take(block, [column]), self.constant([effects]))
                    for column, effects in enumerate(step.parameter)
                )
                return reduce(partial(self.add, "Add"), terms)
            case "argmin", [block]:
                return self.add("ArgMin", block, axis=1)
            case "threshold", [margin]:
                cuts, calls = step.parameter
                position = self.constant([calls[:1]], np.int64)
                for cut, call in zip(cuts, calls[1:], strict=True):
                    is_above = self.add("Greater", margin, self.constant(cut))
                    position = self.add("Where", is_above, self.constant(call, np.int64), position)
                return position
        raise InputError(
            f"This rule reads the nominal feature {step.parameter[0]!r}, and an ONNX export reads "
            "numbers only. Export it to SQL, or encode the feature as numbers before you evolve."
        )

    def _extreme(self, operator: str, block: str) -> str:
        return self.add("GatherElements", block, self.add(operator, block, axis=1), axis=1)
