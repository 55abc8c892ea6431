"""The student's BiLSTM, which reads a sentence once."""

from torch import Tensor, nn

from sddm.label.builtin.features import AFFIX_ROWS, UNKNOWN_WORD

EMBEDDING, HIDDEN, DEPTH = 144, 96, 3
TUNED_WORDS = 20_000  # the commonest words may move away from their pretrained vectors
DROPOUT = 0.05
VECTOR_GAIN = 0.2  # slows the layer that every word passes through


class Encoder(nn.Module):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.vectors, self.width = nn.Buffer(vectors.clone(), persistent=False), 2 * HIDDEN
        self.vectors[UNKNOWN_WORD] = 0
        self.pretrained = nn.Linear(vectors.shape[1], EMBEDDING)
        self.tuned = nn.Embedding(TUNED_WORDS + 1, EMBEDDING, padding_idx=TUNED_WORDS)
        self.affixes = nn.EmbeddingBag(AFFIX_ROWS, EMBEDDING, mode="sum")
        nn.init.normal_(self.pretrained.weight, std=0.1)
        nn.init.zeros_(self.tuned.weight)
        nn.init.normal_(self.affixes.weight, std=0.02)
        self.dropout = nn.Dropout(DROPOUT)
        self.lstms = nn.ModuleList(
            nn.LSTM(width, HIDDEN, batch_first=True, bidirectional=True)
            for width in [EMBEDDING] + [self.width] * (DEPTH - 1)
        )

    def word_rows(self, words: Tensor) -> Tensor:
        vectors = self.pretrained(nn.functional.embedding(words, self.vectors))
        tuned = self.tuned(words.clamp(max=TUNED_WORDS))
        return VECTOR_GAIN * vectors + tuned

    def forward(self, ids: Tensor, hints: Tensor) -> tuple[Tensor, Tensor]:
        """The inputs and the top states. Sentences have one length, so there is no padding."""
        affixes = self.affixes(ids[..., 1:].flatten(0, 1)).unflatten(0, ids.shape[:2])
        inputs = (self.word_rows(ids[..., 0]) + affixes + hints).tanh()
        states = self.lstms[0](self.dropout(inputs))[0]
        for lstm in self.lstms[1:]:
            states = states + lstm(self.dropout(states))[0]
        return inputs, states
