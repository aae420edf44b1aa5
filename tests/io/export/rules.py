"""Rules of every form, each with rows that hold ties, zeros and extremes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from rocfront import Rule
from rocfront.problem.classes import Classes
from rocfront.problem.decisions import Decisions
from rocfront.problem.features import FeatureTable
from rocfront.problem.preparation import Preparation
from rocfront.problem.scores import ScoreLayout
from rocfront.rules.architectures import Linear, Network, Prototypes
from rocfront.rules.blend import Blend, Curve, Tree
from rocfront.rules.calibration.maps import Calibration, CurveCalibration
from rocfront.rules.feature_model import NEVER, FeatureModel, HighestLogit
from rocfront.rules.policies import LeastRisk, Thresholds
from rocfront.rules.score_model import ScoreModel

NAMES = ["a", "b", "c", "d"]
rng = np.random.default_rng(0)


def probabilities(size):
    smooth = softmax(3 * rng.standard_normal((150, size)), axis=1)
    votes = rng.multinomial(10, np.full(size, 1 / size), 100) / 10
    sharp = softmax(300 * rng.standard_normal((100, size)), axis=1)
    edges = [np.zeros(size), np.full(size, 1 / size), [5e-324] * (size - 1) + [1], [-1e-5] * size]
    return pd.DataFrame(
        np.vstack([smooth, votes, sharp, np.eye(size), edges]), columns=NAMES[:size]
    )


def logits(size):
    scales = np.repeat([1, 30, 400, 1e30, 1e300], 50)[:, np.newaxis]
    masked = np.where(np.eye(size), -np.inf, np.arange(size))
    values = [scales * rng.standard_normal((250, size)), masked, np.zeros((1, size))]
    return pd.DataFrame(np.vstack(values), columns=NAMES[:size])


def _with(rule, **changes):
    return replace(rule, model=replace(rule.model, **changes)).with_conditions()


def _curves(size, mixed):
    count = size * (1 + mixed)
    knots = np.tile([-700, -6, -1.5, 0], (count, 1)).astype(float)
    weights = (
        np.vstack([np.eye(size)] * 2) + 0.1 * rng.standard_normal((count, size)) if mixed else None
    )
    return CurveCalibration(knots, rng.random((count, 3)), rng.standard_normal(size), weights)


def score_rules():
    two, three, four = (NAMES[:size] for size in (2, 3, 4))
    plain = Rule.from_costs({("b", "a"): 4, ("c", "any"): 2}, classes=three, refer=0.6)
    matrix = Calibration(1e-6, 0.6, rng.standard_normal(3), 0.1 * rng.standard_normal((3, 3)))
    binary = Rule.from_costs({("b", "a"): 4}, classes=two, refer=0.5)
    lone = Rule.from_costs({("a", "b"): 4}, classes=two, positive="a")
    lone_logit = Rule.from_costs(classes=two, positive="b", score_type="logit", refer=0.1)
    lone_log = replace(lone.model.layout, score_type="log_probability")
    loans = Rule.from_costs(
        {("any", "review"): 300, ("any", "any"): 0, ("a", "approve"): -20},
        classes=two,
        actions=["approve", "review", "decline"],
        costs_per_amount={("b", "approve"): 0.75, ("a", "decline"): 0.08},
    )
    amounts = probabilities(2).assign(amount=lambda f: rng.choice([0, 0.3, 1e3, 1e4, 1e6], len(f)))
    pooled = ScoreLayout(Classes.of(None, four), "probability", (0, 1, 2, 3), tuple(four))
    of_logits = Rule.from_costs({("b", "a"): 3}, classes=three, score_type="logit")
    scaled = replace(of_logits.model.layout, score_type="score")
    finite = logits(3).clip(lower=-1e300)
    return {
        "uncalibrated": (plain, probabilities(3)),
        "tied": (Rule.from_costs(classes=four), probabilities(4)),
        "matrix": (_with(plain, calibration=matrix), probabilities(3)),
        "curves": (_with(plain, calibration=_curves(3, False)), probabilities(3)),
        "mixed curves": (_with(plain, calibration=_curves(3, True)), probabilities(3)),
        "two columns": (binary, probabilities(2)),
        "one column": (lone, probabilities(2)),
        "one logit": (lone_logit, pd.DataFrame({"b": [*logits(2)["b"], np.inf]})),
        "two logits": (Rule.from_costs(classes=two, score_type="logit", refer=0.1), logits(2)),
        "log probability": (_with(lone, layout=lone_log), -logits(2).abs()),
        "constant": (replace(lone, policy=Thresholds(np.empty(0), (1,))), probabilities(2)),
        "logits": (of_logits, logits(3)),
        "plain scores": (
            _with(of_logits, layout=scaled, centre=2.0, spread=7.0, calibration=matrix),
            finite,
        ),
        "amounts": (loans, amounts),
        "pooled": (
            replace(plain, model=ScoreModel(pooled, None, pool=(1, 2, 0, 2))),
            probabilities(4),
        ),
    }


def features(nominal):
    frame = pd.DataFrame(rng.standard_normal((200, 3)).round(1), columns=["x", "y", "z"])
    frame.loc[::17, "y"] = np.nan
    if nominal:
        frame.insert(1, "colour", rng.choice(["red", "it's blue", "7", None], len(frame)))
    return frame


def feature_rule(kind, frame, policy):
    columns = [frame[name] for name in frame]
    nominal = [column.dtype.kind != "f" for column in columns]
    preparation = Preparation.fit(FeatureTable.from_columns(tuple(frame), columns, nominal, True))
    width = len(preparation.input_names)
    if kind is Blend:
        curves = tuple(Curve(i, np.array([-1, 0, 1.5]), rng.standard_normal(3)) for i in (0, 2))
        chain = np.arange(14)
        splits = chain % width, 1.5 - chain / 7, np.append(chain[1:], 28), chain + 14
        trees = tuple(Tree(*splits, rng.standard_normal((3, 15))) for _ in range(2))
        output, points = rng.standard_normal((3, width + 5)), rng.standard_normal((4, 2))
        architecture = Blend(3, width, 0, output, curves, points, trees)
    else:
        architecture = kind(3, width, 5)
    model = FeatureModel(preparation, architecture, rng.standard_normal(architecture.n_parameters))
    return Rule(Decisions(Classes.of(None, NAMES[:3])), model, policy)


def feature_rules(nominal):
    frame, offsets = features(nominal), HighestLogit(np.array([0.2, 0, -0.1]))
    losses = LeastRisk((1 - np.eye(3)) * rng.uniform(1, 2, (3, 3)))
    policies = {
        Prototypes: offsets,
        Linear: HighestLogit(np.array([0, NEVER, 0])),
        Network: losses,
        Blend: losses,
    }
    return {
        kind.kind: (feature_rule(kind, frame, policy), frame) for kind, policy in policies.items()
    }


def predicted(rule, frame):
    amounts = None if rule.amount_column is None else frame[rule.amount_column or "amount"]
    return rule.predict(frame, amount=amounts).tolist()
