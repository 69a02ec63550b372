"""Sentence vectors from a small local model. They rank; they never decide."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TypeVar

import orjson
from django.conf import settings

from hyperstruck import home

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_THREADS = 2

_loading = Lock()

Key = TypeVar("Key")


def model_folder() -> Path:
    return Path(settings.EMBEDDING_FOLDER or home.cache() / "models" / MODEL)


def is_installed() -> bool:
    folder = model_folder()
    return all(os.path.exists(f"{folder}/{name}") for name in FILES)  # noqa: PTH110  (asked on every search)


def download() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download

    for name in FILES:
        hf_hub_download(MODEL, name, local_dir=model_folder())


def warm_up() -> None:
    """A model that is damaged is left for whoever needs it to report."""
    with suppress(Exception):
        embed("")


def embed(text: str) -> str | None:
    """As PostgreSQL reads a vector, or None without the model.

    One text at a time, because the quantized model's vectors shift with a batch.
    """
    return _load()(text) if is_installed() else None


@contextmanager
def embedding_aside(texts: Mapping[Key, str]) -> Iterator[deque[tuple[Key, Future[str | None]]]]:
    """In their order, while the block runs. The model works outside Python's lock."""
    vectors = deque((key, _pool().submit(embed, text)) for key, text in texts.items())
    try:
        yield vectors
    finally:
        for _, vector in vectors:
            vector.cancel()


@cache
def _pool() -> ThreadPoolExecutor:
    """Its threads give way to the one that has the rest of the work. On Linux, each has a priority of its own."""
    return ThreadPoolExecutor(_THREADS, initializer=os.nice, initargs=(5,))


def _load() -> Callable[[str], str]:
    with _loading:  # or each thread would load its own
        return _model()


@cache
def _model() -> Callable[[str], str]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library is imported
    import numpy
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_folder() / FILES[0])).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # which would keep what the longest text needed
    session = onnxruntime.InferenceSession(model_folder() / FILES[1], options)

    def run(text: str) -> str:
        ids = numpy.array([tokenizer.encode(text, padding=None).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": ids * 0}
        vector = session.run(None, inputs)[0][0].mean(axis=0).round(4)
        return orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    return run
