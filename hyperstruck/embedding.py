"""Sentence vectors from a small local model. They rank; they never decide."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from django.conf import settings

from hyperstruck import home

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_BATCH, _THREADS = 100, 2

Key = TypeVar("Key")


def model_folder() -> Path:
    return Path(settings.EMBEDDING_FOLDER or home.cache() / "models" / MODEL)


def is_installed() -> bool:
    folder = model_folder()
    return all((folder / name).exists() for name in FILES)


def download() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download

    for name in FILES:
        hf_hub_download(MODEL, name, local_dir=model_folder())


def embed(text: str) -> list[float] | None:
    """None without the model. One text at a time, because the quantized model's vectors shift with a batch."""
    return _load()(text) if is_installed() else None


def embed_all(texts: Mapping[Key, str]) -> Iterator[tuple[list[Key], list[list[float] | None]]]:
    """In batches, each embedded while the caller stores the one before. The model runs outside Python's lock."""
    keys = list(texts)
    batches = [keys[at : at + _BATCH] for at in range(0, len(keys), _BATCH)]
    with ThreadPoolExecutor(_THREADS) as pool:
        started = (pool.map(embed, [texts[key] for key in batch]) for batch in [*batches, []])
        for batch, (vectors, _) in zip(batches, pairwise(started), strict=True):
            yield batch, list(vectors)


@cache
def _load() -> Callable[[str], list[float]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library is imported
    import numpy
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_folder() / FILES[0])).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model_folder() / FILES[1], options)

    def run(text: str) -> list[float]:
        ids = numpy.array([tokenizer.encode(text, padding=None).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": ids * 0}
        vector: list[float] = session.run(None, inputs)[0][0].mean(axis=0).tolist()
        return vector

    return run
