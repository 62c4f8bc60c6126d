"""The service's Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS_BUCKETS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_POSTS_BUCKETS = (1, 2, 4, 8, 16, 64, 256, 1024)


class Metrics:
    """The metrics of one application, in a registry of their own."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "namedrop_requests", "Requests record_request.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "namedrop_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS_BUCKETS, registry=registry
        )
        self.posts = Counter("namedrop_posts", "Posts read.", ["task"], registry=registry)
        self.batch_posts = Histogram(
            "namedrop_batch_posts", "Posts read together.", buckets=_POSTS_BUCKETS, registry=registry
        )
        self.queued_posts = Gauge("namedrop_queued_posts", "Posts waiting or being read.", registry=registry)
        self.catalog_entries = Gauge("namedrop_catalog_entries", "Entries in the catalog.", registry=registry)

    def record_request(self, route: str, status: int, seconds: float) -> None:
        """Record a finished request.

        `route` is a pattern and never the requested path, so clients cannot make new series.
        """
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
