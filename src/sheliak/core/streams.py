"""Named random streams: one system's draws never shift another's."""

from random import Random
from typing import Any


class RandomStreams:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._streams: dict[str, Random] = {}

    def __getitem__(self, name: str) -> Random:
        stream = self._streams.get(name)
        if stream is None:
            # A string seed goes through SHA-512, so PYTHONHASHSEED plays no part.
            stream = self._streams[name] = Random(f"{self.seed}/{name}")
        return stream

    def save(self) -> dict[str, Any]:
        """The seed and every stream's state, as JSON data."""
        states = {name: stream.getstate() for name, stream in sorted(self._streams.items())}
        return {
            "seed": self.seed,
            "streams": {
                name: [v, list(words), gauss] for name, (v, words, gauss) in states.items()
            },
        }

    def restore(self, saved: dict[str, Any]) -> None:
        """Go back to a saved state. Streams that callers hold stay valid."""
        self.seed = saved["seed"]
        for name, stream in self._streams.items():
            stream.seed(f"{self.seed}/{name}")
        for name, (version, words, gauss) in saved["streams"].items():
            self[name].setstate((version, tuple(words), gauss))
