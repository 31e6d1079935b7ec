import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from cardkeep.semantic.network import Network


def as_published(file, tokens):
    session = onnxruntime.InferenceSession(file)
    ids = np.array([tokens])
    given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    return session.run(None, {each.name: given[each.name] for each in session.get_inputs()})[0][0]


def test_a_published_network_gives_the_same_states(model):
    file, tokens = next(model.glob("onnx/*.onnx")), [101, 2026, 2482, 2482, 30521, 102]
    assert np.allclose(Network(file).states(tokens), as_published(file, tokens), atol=1e-5)


@pytest.mark.parametrize("shape", ["usual", "weights apart", "table as input", "no zero point"])
def test_networks_of_other_shapes_give_the_same_products(tmp_path, shape):
    chance = np.random.default_rng(1)
    shapes = {"table": (50, 64), "weights": (64, 32), "zero": (32,), "own_zero": ()}
    arrays = {name: chance.integers(0, 256, size, np.uint8) for name, size in shapes.items()}
    factors = ["rows", "weights", "own_zero", "zero"][: 2 if shape == "no zero point" else 4]
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "input_ids"], ["rows"]),
            helper.make_node("MatMulInteger", factors, ["out"]),
        ],
        "small",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("out", TensorProto.INT32, [1, None, 32])],
        [numpy_helper.from_array(np.asarray(array), name) for name, array in arrays.items()],
    )
    if shape == "table as input":  # Some exporters list their weights among the inputs.
        graph.input.append(helper.make_tensor_value_info("table", TensorProto.UINT8, [50, 64]))
    network = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(
        network, file := tmp_path / "model.onnx", save_as_external_data=shape == "weights apart"
    )
    tokens = [49, 0, 7, 7]
    assert (Network(file).states(tokens) == as_published(file, tokens)).all()
