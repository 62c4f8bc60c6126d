"""Run as a module, this rewrites the list of common words that bounds loose matches, from wordfreq."""

from wordfreq import top_n_list, word_frequency

from namedrop.text.common import WORD_LIST
from namedrop.text.fold import fold

_COMMON = {"en": 30_000, "es": 16_000, **dict.fromkeys(("pt", "fr", "de", "it", "tr", "id", "nl", "ru"), 2_500)}


def write_common_words() -> None:
    """Write the package's list of common words, most frequent first."""
    frequencies: dict[str, float] = {}
    for language, count in _COMMON.items():
        share = {"en": 1.0, "es": 0.5}.get(language, 0.1)
        for word in top_n_list(language, count):
            if (folded := fold(word)).isalpha():
                frequencies[folded] = max(frequencies.get(folded, 0), share * word_frequency(word, language))
    ranked = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    WORD_LIST.write_text("\n".join(ranked) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_common_words()
