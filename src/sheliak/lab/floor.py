"""A flat map that any experience can be tested on."""

_SIDES = ((0, -25, 0), (0, 25, 180), (-25, 0, 270), (25, 0, 90))
_STARTS = ", ".join(f"{{ position = [{x}, {y}, 0], yaw = {yaw} }}" for x, y, yaw in _SIDES)
_FLOOR = (
    'title = "Test floor"',
    "kill_height = -10",
    "materials = { ground = { colour = [0.6, 0.6, 0.6] } }",
    'brushes = [{ position = [0, 0, -1], size = [60, 60, 1], material = "ground" }]',
    f"starts = [{_STARTS}]",
)


def floor_overrides(experience_id: str) -> list[str]:
    # Tables merge, so a map that is written inside the experience is first replaced by a number.
    return [f"{experience_id}.map=0", f"{experience_id}.map={{ {', '.join(_FLOOR)} }}"]
