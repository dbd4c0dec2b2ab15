"""Baselines that veto on similarity alone. Each threshold has the best F0.5 on the dev corpus."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from upheld.rulings import Ruling

from ...errors import InputError
from .prediction import Predict, Prediction, by_threshold

THRESHOLDS = {"bm25": 0.191, "minilm": 0.357}

_MINILM = "Xenova/all-MiniLM-L6-v2"


def _wordings(rulings: Sequence[Ruling]) -> tuple[list[str], Callable[[Any], list[float]]]:
    """Every wording of every ruling, and a function from their scores to each ruling's best."""
    owners = np.array([at for at, ruling in enumerate(rulings) for _ in range(1 + len(ruling.also))])

    def best(scores: Any) -> list[float]:
        highest = np.zeros(len(rulings))
        np.maximum.at(highest, owners, scores)
        return [float(score) for score in highest]

    return [wording for ruling in rulings for wording in (ruling.question, *ruling.also)], best


def _nothing(text: str) -> Prediction:
    return Prediction("pass", reason="the board has nothing to search", confidence=0.0)


def bm25(rulings: Sequence[Ruling]) -> Predict:
    import bm25s

    def tokens(texts: list[str]) -> list[list[str]]:
        found = bm25s.tokenize(texts, stopwords="en", return_ids=False, show_progress=False)
        return [[word for word in dict.fromkeys(words) if word] for words in found]

    wordings, best = _wordings(rulings)
    documents = tokens(wordings) if wordings else []
    if not any(documents):
        return _nothing
    index = bm25s.BM25(dtype="float64")
    index.index(documents, show_progress=False)
    # Raw scores grow with the board, so one threshold needs them as a share of a wording's own score.
    own = np.array([index.get_scores(words)[at] if words else 1.0 for at, words in enumerate(documents)])

    def predict(text: str) -> Prediction:
        words = [word for word in tokens([text])[0] if word in index.vocab_dict]
        scores = index.get_scores(words) / own if words else np.zeros(len(wordings))
        return by_threshold(rulings, best(scores), THRESHOLDS["bm25"])

    return predict


def minilm(rulings: Sequence[Ruling]) -> Predict:
    embed = _embedder()
    wordings, best = _wordings(rulings)
    if not wordings:
        return _nothing
    saved = np.stack([embed(wording) for wording in wordings])
    return lambda text: by_threshold(rulings, best(saved @ embed(text)), THRESHOLDS["minilm"])


@cache
def _embedder() -> Callable[[str], Any]:
    try:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer
    except ImportError:
        raise InputError(
            'the minilm system needs an extra: in the clone, pip install ".[embeddings]"'
        ) from None
    try:
        tokenizer = Tokenizer.from_file(hf_hub_download(_MINILM, "tokenizer.json"))
        model = InferenceSession(hf_hub_download(_MINILM, "onnx/model.onnx"))
    except Exception as error:  # The hub's client raises errors of several unrelated families.
        raise InputError(f"cannot download {_MINILM} from huggingface.co ({error})") from None
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)

    def embed(text: str) -> Any:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = model.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    return embed
