"""An even sample of a stream of posts."""

import heapq
import zlib
from collections.abc import Iterable

from namedrop.posts.post import Post
from namedrop.text.fold import fold
from namedrop.text.tokens import Tokens, is_handle, is_link

SAMPLE_SIZE = 50_000


def sample_posts(posts: Iterable[Post], size: int = SAMPLE_SIZE) -> list[Post]:
    """Return up to `size` distinct posts, so that reposts count once. The sample does not depend on their order."""
    kept: dict[tuple[int, str], Post] = {}
    heap: list[tuple[int, str]] = []
    for post in posts:
        words = fold(
            " ".join(word for word in Tokens(post.text).words if not (is_handle(word) or is_link(word) or word == "RT"))
        )
        key = zlib.crc32(words.encode()), words
        if key in kept:
            kept[key] = min(kept[key], post, key=lambda each: (len(each.text), each.text, each.author or ""))
        else:
            kept[key] = post._replace(meta=None)
            heapq.heappush(heap, key)
            if len(heap) > size:
                del kept[heapq.heappop(heap)]
    return [kept[key] for key in sorted(kept)]
