"""Makes an interaction's database for a match, and its clips for each body that a window draws."""

from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ...core import SheliakError, did_you_mean
from ...motion import Clip, Skeleton
from ...motion.anatomy import make_skeleton
from ...motion.interactions import InteractionDatabase, Take, Weights
from .generated import ENTRY, performance_of, world_clips

if TYPE_CHECKING:
    from .interaction import Interaction, InteractionTake


class Reel:
    def __init__(self, interaction: "Interaction") -> None:
        self._interaction = interaction
        self._takes = {take.name: take for take in interaction.takes}
        self._mannequin = make_skeleton((1.0, 1.0, 1.0))
        self._clips: WeakKeyDictionary[Skeleton, dict[tuple[str, str], Clip]] = WeakKeyDictionary()

    @cached_property
    def database(self) -> InteractionDatabase:
        asset = self._interaction
        return InteractionDatabase(
            asset.id,
            asset.roles,
            [self._take(take) for take in asset.takes],
            weights=Weights(
                **{
                    name: value
                    for name, value in asset.weights
                    if name != "id" and value is not None
                }
            ),
            cost_limit=asset.cost_limit,
            cost_bias=asset.cost_bias,
            warp_weights=asset.warp_weights or None,
            warp_seconds=asset.warp_seconds,
            blend_out=asset.blend_out,
        )

    def clip(self, take: str, role: str, skeleton: Skeleton) -> Clip:
        made = self._clips.setdefault(skeleton, {})
        if (take, role) not in made:
            made[take, role] = self._fitted(take, role, skeleton)
        return made[take, role]

    def _fitted(self, take: str, role: str, skeleton: Skeleton) -> Clip:
        asset = self._interaction
        for kind, name, names in (("take", take, self._takes), ("role", role, asset.roles)):
            if name not in names:
                raise SheliakError(f"{asset.id} has no {kind} {name!r}{did_you_mean(name, names)}")
        if self._takes[take].generator:
            return performance_of(self._takes[take], asset.roles.index(role)).clip(skeleton)
        from ...motion.retargeting import retarget

        return retarget(self.database.part(take, role).clip, self._mannequin, skeleton)

    def _take(self, take: "InteractionTake") -> Take:
        asset, tracks = self._interaction, None
        if take.generator:
            clips, tracks = world_clips(take, self._mannequin)
        else:
            from .captured import captured_clips

            clips = captured_clips(take, self._mannequin)
        if asset.seconds is not None and asset.seconds < clips[0].seconds:
            rate = (len(clips[0]) - 1) / clips[0].seconds
            kept = max(round(asset.seconds * rate), 1) + 1
            clips = [Clip(c.rotations[:kept], c.roots[:kept], (kept - 1) / rate) for c in clips]
            tracks = tracks and [track[:kept] for track in tracks]
        seconds = clips[0].seconds
        for event in asset.events_of(take.name):
            if event.time > seconds:
                raise SheliakError(
                    f"{asset.id}: the event {event.tag} at {event.time:g} s comes after "
                    f"the take {take.name!r} ends at {seconds:.2f} s"
                )
        entry = take.entry or (ENTRY if take.generator else (0.0, seconds / 3))
        try:
            return Take(take.name, clips, self._mannequin, entry, tracks)
        except SheliakError as error:
            raise SheliakError(f"{asset.id}: {error}") from None
