import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from rocfront import InputError, Rule
from tests.io.export.engines import onnx_session
from tests.io.export.rules import feature_rules

rng = np.random.default_rng(0)
X, WEIGHTS = (rng.standard_normal(shape).astype(np.float32) for shape in ((200, 4), (4, 3)))
RULE = Rule.from_costs({("b", "a"): 5}, classes=["a", "b", "c"], refer=0.5)


def network(outputs=("scores",), opset=17, width=3):
    nodes = [
        helper.make_node("MatMul", ["x", "weights"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["scores"], axis=1),
    ]
    graph = helper.make_graph(
        nodes,
        "network",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [None, 4])],
        [helper.make_tensor_value_info(o, TensorProto.FLOAT, [None, width]) for o in outputs],
        [numpy_helper.from_array(WEIGHTS[:, :width], "weights")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=8)


def with_named_classes(names):
    """End in a map from class to probability, as scikit-learn's converter does."""
    model = network(())
    zipping = helper.make_node(
        "ZipMap", ["scores"], ["map"], domain="ai.onnx.ml", classlabels_strings=names
    )
    model.graph.node.append(zipping)
    entry = helper.make_map_type_proto(TensorProto.STRING, helper.make_tensor_type_proto(1, []))
    model.graph.output.append(helper.make_value_info("map", helper.make_sequence_type_proto(entry)))
    model.opset_import.append(helper.make_opsetid("ai.onnx.ml", 1))
    return model


@pytest.mark.parametrize("opset", [9, 13, 21])
def test_it_follows_the_users_model_and_leaves_that_as_it_was(opset):
    model = network(opset=opset)
    scores, decisions = onnx_session(RULE.to_onnx(model)).run(None, {"x": X})
    assert decisions.tolist() == RULE.predict(scores).tolist()
    assert len(set(decisions)) == 4
    assert model == network(opset=opset)


def test_a_rule_on_one_score_reads_its_own_column_of_two():
    rule = Rule.from_costs({("a", "b"): 3}, classes=["a", "b"], positive="a")
    scores, decisions = onnx_session(rule.to_onnx(network(width=2))).run(None, {"x": X})
    assert decisions.tolist() == rule.predict(scores[:, 0]).tolist()


def test_a_models_classes_are_matched_by_name():
    joined = RULE.to_onnx(with_named_classes(["c", "a", "b"]))
    maps, decisions = onnx_session(joined).run(None, {"x": X})
    assert decisions.tolist() == RULE.predict([[row[k] for k in "abc"] for row in maps]).tolist()
    with pytest.raises(InputError, match="The model's classes are 'c', 'a', 'x'"):
        RULE.to_onnx(with_named_classes(["c", "a", "x"]))


def test_one_of_several_outputs_must_be_named():
    model = network(("logits", "scores"))
    with pytest.raises(InputError, match="name one of 'logits', 'scores'"):
        RULE.to_onnx(model)
    _, scores, decisions = onnx_session(RULE.to_onnx(model, scores="scores")).run(None, {"x": X})
    assert decisions.tolist() == RULE.predict(scores).tolist()


def test_a_batch_may_be_empty():
    assert onnx_session(RULE.to_onnx()).run(None, {"scores": np.empty((0, 3))})[0].shape == (0,)


def test_no_decision_is_not_mistaken_for_a_referral():
    rule = Rule.from_costs(classes=[0, 1], refer=0.2)
    session = onnx_session(rule.to_onnx(refer_label=-1))
    assert session.run(None, {"scores": [[0.5], [np.nan], [0.9]]})[0].tolist() == [-1, -2, 1]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: RULE.to_onnx(network(width=2)), "none has their shape"),
        (
            lambda: Rule.from_costs(classes=[0, 1, 2], score_type="logit").to_onnx(network()),
            "from logits",
        ),
        (lambda: RULE.to_onnx("absent.onnx"), "Cannot read the ONNX model"),
        (lambda: RULE.to_onnx(RULE.to_onnx()), "already ends in a rule"),
        (lambda: RULE.to_onnx(network(), column="logits"), "cannot be named 'logits'"),
        (lambda: feature_rules(True)["linear"][0].to_onnx(), "nominal feature 'colour'"),
        (lambda: feature_rules(False)["linear"][0].to_onnx(network()), "reads features"),
    ],
)
def test_refusals(write, message):
    with pytest.raises(InputError, match=message):
        write()


def test_the_command_writes_what_the_methods_return(cli):
    RULE.save("rule.json")
    onnx.save(network(), "network.onnx")
    cli("export", "rule.json", "--to", "onnx", "--after", "network.onnx", "--out", "joined.onnx")
    assert onnx.load("joined.onnx") == RULE.to_onnx(network())
    printed = cli("export", "rule.json", "--to", "sql", "--dialect", "spark", "--table", "t").stdout
    assert printed == RULE.to_sql("t", "spark") + "\n"
    for words, message in [
        (["onnx"], "Give --out"),
        (["onnx", "--out", "a.onnx", "--table", "t"], "--table does not go with --to onnx"),
        (["sql", "--out", "a.onnx"], "End the name in .sql"),
        (["onnx", "--after", "rule.json", "--out", "a.onnx"], "Cannot read the ONNX model"),
    ]:
        assert message in cli.refusal("export", "rule.json", "--to", *words)
