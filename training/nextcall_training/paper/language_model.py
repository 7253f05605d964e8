"""The paper's LSTM language model, trained by truncated backpropagation through time."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from nextcall_training.paper.sentences import END, Sentence

STREAMS = 32  # The corpus is cut into this many parts, which are read side by side.
TRUNCATION = 8  # Gradients reach back this many words.
LEARNING_RATE = 2e-3
MAX_GRADIENT_NORM = 5.0
_SENTENCES_AT_ONCE = 256

State = tuple[Tensor, Tensor]


class LanguageModel(nn.Module):
    """The vocabulary is closed: any other word is read as a vector of zeros, and is never predicted."""

    def __init__(self, training: Sequence[Sentence], layers: int, units: int) -> None:
        super().__init__()
        self.words = [END, *sorted({call.word for sentence in training for call in sentence})]
        self.ids = {word: id_ for id_, word in enumerate(self.words)}
        # A one-hot vector times a matrix is one of its rows.
        self.embedding = nn.Embedding(len(self.words) + 1, units, padding_idx=len(self.words))
        self.lstm = nn.LSTM(units, units, layers)
        self.output = nn.Linear(units, len(self.words))

    def forward(self, words: Tensor, state: State | None) -> tuple[Tensor, State]:
        """From (steps, streams) words to the (steps, streams, vocabulary) scores of the words after them."""
        hidden, after = self.lstm(self.embedding(words), state)
        return self.output(hidden), after

    def ids_of(self, sentence: Sentence) -> list[int]:
        """They start with the `END` of the sentence before."""
        return [self.ids[END], *(self.ids.get(call.word, len(self.words)) for call in sentence)]

    @torch.no_grad()
    def predictions(self, sentences: Sequence[Sentence]) -> Iterator[Tensor]:
        """For each sentence, (calls, vocabulary) scores. Each row knows only the sentence's earlier calls."""
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = sentences[start : start + _SENTENCES_AT_ONCE]
            vectors = [self.embedding(torch.tensor(self.ids_of(sentence)[:-1])) for sentence in batch]
            hidden, _ = self.lstm(pack_sequence(vectors, enforce_sorted=False))
            yield from unpack_sequence(hidden._replace(data=self.output(hidden.data)))


def train(sentences: Sequence[Sentence], layers: int, units: int, seed: int) -> Iterator[LanguageModel]:
    """Yields the model after each epoch, without end."""
    torch.set_flush_denormal(True)  # The optimizer's averages for rare words decay into them, and they are slow.
    torch.manual_seed(seed)
    model, random = LanguageModel(sentences, layers, units), Random(seed)
    optimizer = torch.optim.Adam(model.parameters(), LEARNING_RATE, fused=True)
    encoded = [model.ids_of(sentence) for sentence in sentences]
    while True:
        random.shuffle(encoded)
        text = torch.tensor([id_ for sentence in encoded for id_ in sentence])
        streams = min(STREAMS, len(text))
        inputs, targets = (
            words[: len(text) // streams * streams].view(streams, -1).T for words in (text, text.roll(-1))
        )
        state = None
        for words, following in zip(torch.split(inputs, TRUNCATION), torch.split(targets, TRUNCATION), strict=True):
            scores, (hidden, cell) = model(words, state)
            state = hidden.detach(), cell.detach()
            optimizer.zero_grad()
            torch.autograd.backward(functional.cross_entropy(scores.flatten(0, 1), following.flatten()))
            nn.utils.clip_grad_norm_(model.parameters(), MAX_GRADIENT_NORM)
            optimizer.step()
        yield model
