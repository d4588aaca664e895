"""A rate limit that lets a burst through."""


class Allowance:
    def __init__(self, per_second: float, most: float, now: float) -> None:
        self._per_second, self._most = per_second, most
        self._left, self._as_of = most, now

    def left(self, now: float) -> float:
        return min(self._most, self._left + (now - self._as_of) * self._per_second)

    def spend(self, now: float) -> bool:
        """Take one, if there is one."""
        left = self.left(now)
        if left >= 1:
            self._left, self._as_of = left - 1, now
        return left >= 1

    def charge(self, amount: float) -> None:
        """Take more for what proved costly, into debt if need be."""
        self._left -= amount
