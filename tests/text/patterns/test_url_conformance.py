import yaml

from namedrop.text.patterns import find_addresses
from namedrop.text.tokens import Tokens

READ_AS_WORDS = "it.so"
"""Twitter links this. Here it is a missing space, like "ok.so"."""


def test_urls_agree_with_twitter_text(data):
    suites = yaml.safe_load((data / "twitter-text-conformance" / "extract.yml").read_text(encoding="utf-8"))["tests"]
    cases = [case for name, suite in suites.items() if "urls" in name for case in suite]
    wrong = []
    for case in cases:
        text = case["text"]
        expected = [url if isinstance(url, str) else url["url"] for url in case["expected"]]
        found = [text[span.start : span.end] for span in find_addresses(Tokens(text)) if span.type == "URL"]
        if found != [url for url in expected if url != READ_AS_WORDS]:
            wrong.append((text, found))
    assert len(cases) > 90
    assert wrong == []
