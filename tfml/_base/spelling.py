"""The names that someone may have meant, for an error message."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import combinations

ARTICLES = {"the", "a", "an"}


def nearest_names(wanted: str, names: Sequence[str]) -> list[int]:
    """The places of the names that hold something like ``wanted``, the likeliest first.

    It is compared with each run of words in a name, so a part is enough. Spaces, punctuation,
    accents and articles count for nothing. A tie goes to the earlier name.
    """
    letters, worded = "".join(_words(wanted)), [_words(name) for name in names]
    places = defaultdict(list)
    for place, words in enumerate(worded):
        for start, stop in combinations(range(len(words) + 1), 2):
            places["".join(words[start:stop])].append(place)

    def likeness(text: str) -> float:
        return SequenceMatcher(None, text, letters).ratio()

    scores: dict[int, float] = {}
    for run in get_close_matches(letters, places, n=50, cutoff=0.75):  # The closest comes first.
        for place in places[run]:
            # Of two names that hold the same run, the one with less besides is the likelier.
            scores.setdefault(place, likeness(run) + likeness("".join(worded[place])) / 10)
    return sorted(scores, key=lambda place: (-scores[place], place))


def _words(name: str) -> list[str]:
    # NFKD parts a letter from its accent, which is then dropped with the apostrophes.
    plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    words = re.findall(r"\w+", plain.replace("&", " and "))
    return [word for word in words if word not in ARTICLES] or words
