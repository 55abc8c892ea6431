"""A language model's log-probabilities of words after texts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from more_itertools import chunked

from sddm.core.errors import SddmError
from sddm.models.language.source import check_extra, model_folder
from sddm.models.language.trie import START, PrefixTrie, Tokens, tries

TOKENS_AT_ONCE = 256
MAX_TOKENS = 256  # of a longer text, the end is read
WINDOW = 1023  # the same for a surprisal


class Ask(NamedTuple):
    before: str  # empty only for a surprisal
    words: str  # with the space that parts them from it


class Reader:
    """For english-large's own model, which can read many texts as one trie."""

    beginning = 0  # the token that stands before a text
    window = WINDOW
    revision: str | None = None

    def __init__(self, folder: Path | str) -> None:
        import torch
        import transformers

        bars = transformers.logging.is_progress_bar_enabled()
        transformers.logging.disable_progress_bar()
        self._tokenizer = self._read_tokenizer(folder)
        # In the stored bfloat16, a text's numbers would depend on the texts that are read with it.
        network = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, trust_remote_code=False
        )
        if bars:
            transformers.logging.enable_progress_bar()
        self.network = network.requires_grad_(False).to(
            "cuda" if torch.cuda.is_available() else "cpu"
        )

    def _read_tokenizer(self, folder: Path | str) -> Any:
        from transformers import PreTrainedTokenizerFast

        return PreTrainedTokenizerFast(tokenizer_file=str(Path(folder, "tokenizer.json")))

    @cached_property
    def spaced(self) -> list[int]:
        """The tokens that start with a space. Some tokenisers mark a word's end, and have none."""
        mark, *_ = self._tokenizer.tokenize("a a")[len(self._tokenizer.tokenize("a"))]
        tokens = self._tokenizer.get_vocab().items() if mark in "Ġ▁ " else ()
        return sorted(number for token, number in tokens if token.startswith(mark))

    def tokens(self, texts: Sequence[str]) -> list[Tokens]:
        return [tuple(self._tokenizer.encode(text, add_special_tokens=False)) for text in texts]

    def states(
        self, texts: Iterable[Tokens], start: int = START
    ) -> Iterator[tuple[PrefixTrie, Any]]:
        """The texts in tries, each with the last layer's state at its nodes."""
        import torch

        for trie in tries(texts, TOKENS_AT_ONCE, start):
            inputs = {
                name: torch.from_numpy(array).to(self.network.device)
                for name, array in trie.inputs().items()
            }
            yield trie, self.network.base_model(**inputs, use_cache=False).last_hidden_state[0]

    def log_probabilities(self, asks: Iterable[Ask]) -> dict[Ask, float]:
        """In nats. A text's last token need not be read, so a word of one token costs nothing."""
        found = dict.fromkeys(asks, 0.0)
        texts = list({text for ask in found for text in ask})
        tokens = dict(zip(texts, self.tokens(texts), strict=True))
        wanted: dict[Tokens, list[tuple[Ask, Tokens]]] = defaultdict(list)
        for ask in found:
            words = tokens[ask.words][:MAX_TOKENS]
            wanted[tokens[ask.before][-MAX_TOKENS:] + words[:-1]].append((ask, words))
        with _progress(len(wanted), "text") as bar:
            for trie, states in self.states(wanted):
                after: dict[int, list[tuple[Ask, int]]] = defaultdict(list)
                for text in trie.texts:
                    for ask, words in wanted[text]:
                        for end, token in enumerate(words, len(text) + 1 - len(words)):
                            after[trie.nodes[text[:end]]].append((ask, token))
                logits = self.network.get_output_embeddings()(states[list(after)])
                for row, own in zip(logits.log_softmax(1).cpu(), after.values(), strict=True):
                    for ask, token in own:
                        found[ask] += row[token].item()
                bar.update(len(trie.texts))
        return found

    def next_tokens(self, prefixes: Collection[Tokens]) -> Iterator[tuple[Tokens, np.ndarray]]:
        """Each of these beginnings of texts, with the log-probability of every token after it."""
        waiting = set(prefixes)
        with _progress(len(waiting), "token") as bar:
            for own, logits in self._logits(waiting):
                waiting.difference_update(own)
                yield from zip(own, logits.log_softmax(1).cpu().numpy(), strict=True)
                bar.update(len(own))

    def _logits(self, waiting: set[Tokens]) -> Iterator[tuple[list[Tokens], Any]]:
        for trie, states in self.states(_longest(waiting), self.beginning):
            own = [prefix for prefix in trie.nodes if prefix in waiting]
            yield own, self.network.get_output_embeddings()(states[[trie.nodes[p] for p in own]])


class NamedReader(Reader):
    """For any causal model, which is run in the plain way. No code that comes with it is."""

    def __init__(self, name: str) -> None:
        import torch
        from huggingface_hub import try_to_load_from_cache

        super().__init__(name)
        tokenizer, config = self._tokenizer, self.network.config
        marks = tokenizer.bos_token_id, tokenizer.eos_token_id
        probe = self.network(torch.tensor([[1, 2], [1, 3]], device=self.network.device)).logits
        if not torch.allclose(probe[0, 0], probe[1, 0], atol=1e-3):
            raise ValueError("it looks at later words, so it is not a causal model")
        if marks == (None, None):
            raise ValueError("it has no token for the beginning or the end of a text")
        self.beginning = next(mark for mark in marks if mark is not None)
        self.window = min(WINDOW, (getattr(config, "max_position_embeddings", 0) or WINDOW + 1) - 1)
        cached = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json")
        self.revision = Path(cached).parent.name if isinstance(cached, str) else None

    def _read_tokenizer(self, folder: Path | str) -> Any:
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(
            folder, trust_remote_code=False, model_max_length=10**9
        )

    def _logits(self, waiting: set[Tokens]) -> Iterator[tuple[list[Tokens], Any]]:
        """Texts of one length go together, so there is no padding."""
        import torch

        for length, texts in groupby(sorted(_longest(waiting), key=len), len):
            for batch in chunked(texts, 1 + TOKENS_AT_ONCE // (length + 1)):
                tokens = [[self.beginning, *text] for text in batch]
                found = self.network(torch.tensor(tokens, device=self.network.device)).logits
                for text, logits in zip(batch, found, strict=True):
                    ends = [end for end in range(length + 1) if text[:end] in waiting]
                    yield [text[:end] for end in ends], logits[ends]


def _longest(prefixes: Collection[Tokens]) -> list[Tokens]:
    """Those that begin no other."""
    ordered = sorted(prefixes)
    pairs = zip_longest(ordered, ordered[1:])
    return [one for one, later in pairs if later is None or later[: len(one)] != one]


def _progress(total: int, unit: str) -> Any:
    from tqdm import tqdm

    return tqdm(None, "reading", total, False, unit=unit, delay=3, disable=None)


@cache
def named_reader(name: str) -> Reader:
    check_extra("a language model")
    try:
        return NamedReader(name)
    except Exception as error:  # transformers and the hub's client raise errors of many classes
        why = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        raise SddmError(
            f'cannot use "{name}" as a language model: {why}\n'
            "Name a causal model of Hugging Face, such as openai-community/gpt2, or its folder"
        ) from error


@cache
def shared_reader() -> Reader:
    return Reader(model_folder())
