"""A model's network, run by ONNX Runtime on the CPU in as little memory as it can."""

import logging
import mmap
import tempfile
import threading
import weakref
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import simsimd
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import uses_external_data

log = logging.getLogger(__name__)

_FATAL_ONLY = 4
_TOKENS = "input_ids"


class Network:
    """Tokens in, the model's last states out. Thread-safe.

    Each call runs on the caller's thread, and so at the caller's priority.
    """

    def __init__(self, file: Path) -> None:
        onnxruntime.disable_telemetry_events()
        try:
            with tempfile.TemporaryDirectory(prefix="cardkeep-") as folder:
                self._start(*_lightened(file, Path(folder) / "network.onnx"))
            self.states([0, 1])
        except Exception as error:  # ONNX's and ONNX Runtime's share no other base.
            log.info("The network is run as it was published, in more memory: %r", error)
            self._start(None, file)

    def _start(self, table: "_TokenTable | None", file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = _FATAL_ONLY
        self._table = table
        self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def states(self, tokens: list[int]) -> NDArray[Any]:
        # One text at a time: in a quantised network, a vector would depend on its batch.
        ids = np.array([tokens], np.int64)
        inputs = {
            _TOKENS: ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(len(tokens), dtype=np.int64)[None],
        }
        if self._table:
            inputs[self._table.input_name] = self._table.rows(tokens)[None]
        outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return np.asarray(outputs[0][0])


class _TokenTable:
    """The table with a row for each token, which stays in the model's file.

    It is most of a multilingual model, and a text needs only a few rows.
    """

    def __init__(self, file: Path, table: TensorProto, input_name: str) -> None:
        self.input_name = input_name
        self._type = helper.tensor_dtype_to_np_dtype(table.data_type)
        self._row_bytes = table.dims[1] * self._type.itemsize
        self._lock = threading.Lock()
        self._file = file.open("rb", buffering=0)
        weakref.finalize(self, self._file.close)
        with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            self._start = data.find(table.raw_data)

    def rows(self, tokens: list[int]) -> NDArray[Any]:
        rows = []
        with self._lock:
            for token in tokens:
                self._file.seek(self._start + token * self._row_bytes)
                rows.append(self._file.read(self._row_bytes))
        return np.frombuffer(b"".join(rows), self._type).reshape(len(tokens), -1)


def _lightened(file: Path, copy: Path) -> tuple[_TokenTable | None, Path]:
    """The network's token table, and the file of a smaller, faster network with equal results."""
    model = onnx.load_model(file, load_external_data=False)
    if any(map(uses_external_data, model.graph.initializer)):
        return None, file
    table = _detach_table(model.graph, file)
    capabilities = simsimd.get_capabilities()
    if capabilities.get("ice") or capabilities.get("sierra"):
        _sign_weights(model.graph)
    copy.write_bytes(model.SerializeToString())
    return table, copy


def _detach_table(graph: onnx.GraphProto, file: Path) -> _TokenTable | None:
    """Have the graph take its tokens' rows as an input, in place of looking them up."""
    tables = {t.name: t for t in graph.initializer if len(t.dims) == 2 and t.HasField("raw_data")}
    for node in graph.node:
        is_lookup = node.op_type == "Gather" and not any(axis.i for axis in node.attribute)
        if is_lookup and node.input[1] == _TOKENS and (table := tables.get(node.input[0])):
            if sum(table.name in other.input for other in graph.node) > 1:
                return None
            detached = _TokenTable(file, table, node.output[0])
            shape = [None, None, table.dims[1]]
            graph.input.append(
                helper.make_tensor_value_info(node.output[0], table.data_type, shape)
            )
            graph.node.remove(node)
            graph.initializer.remove(table)
            return detached
    return None


def _sign_weights(graph: onnx.GraphProto) -> None:
    """Shift unsigned weights and their zero points by 128, which leaves each product as it was.

    A processor with VNNI multiplies signed weights twice as fast. Older ones would overflow.
    """
    unsigned = {t.name: t for t in graph.initializer if t.data_type == TensorProto.UINT8}
    products = [node for node in graph.node if node.op_type == "MatMulInteger"]
    names = [name for node in products for name in node.input[1::2]]
    uses = sum(name in names for node in graph.node for name in node.input)
    # Each product must have both, and nothing else may use them.
    if uses == len(names) == 2 * len(products) and unsigned.keys() >= set(names):
        for name in set(names):
            signed = (numpy_helper.to_array(unsigned[name]) ^ 128).view(np.int8)
            unsigned[name].CopyFrom(numpy_helper.from_array(signed, name))
        retyped = [info for info in graph.value_info if info.name in names]
        for info in retyped:
            graph.value_info.remove(info)
