"""Which clip is showing, and where in it."""

from collections.abc import Sequence

from .reels import Reel


class Scrubber:
    def __init__(self, reels: Sequence[Reel]) -> None:
        self.reels = reels
        self.index = 0
        self.frame = 0.0
        self.playing = True

    @property
    def reel(self) -> Reel:
        return self.reels[self.index]

    @property
    def share(self) -> float:
        return min(self.frame, self.reel.frames - 1) / max(self.reel.frames - 1, 1)

    def update(self, dt: float) -> None:
        if self.playing:
            self.frame = (self.frame + dt * self.reel.rate) % self.reel.frames

    def step(self, frames: int) -> None:
        self.playing = False
        self.frame = (int(self.frame) + frames) % self.reel.frames

    def seek(self, share: float) -> None:
        self.playing = False
        self.frame = round(share * (self.reel.frames - 1))

    def change(self, clips: int) -> None:
        self.index = (self.index + clips) % len(self.reels)
        self.frame = 0.0
