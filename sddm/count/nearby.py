"""The nouns and verbs that share a sentence, whatever joins them."""

import numpy as np
import pyarrow as pa

from sddm.core.tables import coded_as
from sddm.lexicon.words import PERSONAL_PRONOUNS
from sddm.reading.tokens import Tokens

REACH = 8  # in nouns and verbs


def count_nearby(tokens: Tokens) -> pa.Table:
    """(word, other, count), in both orders. Names and pronouns are passed over.

    These outnumber all else that is counted, so the words are kept as numbers, with a dictionary.
    """
    common = tokens.tagged(("NN", "NNS")) & ~tokens.lemmas.among(*PERSONAL_PRONOUNS)
    places = np.flatnonzero(tokens.content & (tokens.predicate | common))
    sentences = tokens.starts.searchsorted(places, "right")
    words, size = tokens.words.codes[places].astype(np.int64), len(tokens.words.names)
    found = []
    for step in range(1, REACH + 1):
        kept = (sentences[step:] == sentences[:-step]) & (words[step:] != words[:-step])
        left, right = words[:-step][kept], words[step:][kept]
        found += [left * size + right, right * size + left]
    pairs, counts = np.unique(np.concatenate(found), return_counts=True)
    word, other = (coded_as(codes, tokens.words.names) for codes in np.divmod(pairs, max(size, 1)))
    return pa.table({"word": word, "other": other, "count": counts})
