"""The coordinator of a pawn's init states."""

from collections.abc import Callable

from sheliak.abilities import AbilitySystem
from sheliak.content import Library
from sheliak.core import Handle, InitComponent, InitState, Peer, Signal, replicated

from .ability_host import Abilities, AbilityHosts
from .controllers import Controller
from .experience import Experience
from .pawn_data import PawnData, PawnTemplate
from .players import Player


class PawnExtension(InitComponent):
    """Gathers a pawn's data, controller and player state, which may come in any order."""

    data_id: str | None = replicated(None)
    """Empty for pawn data that is no asset of its own; None until there is any."""

    def __init__(self) -> None:
        super().__init__()
        self.data: PawnData | None = None
        self.controller: Controller | None = None
        self.player: Player | None = None
        self.abilities: AbilitySystem | None = None
        self.leaving: Signal[None] = Signal()
        """Emits as the pawn goes, while it is still its ability system's avatar."""
        self._abilities_attached: Signal[AbilitySystem] = Signal()
        self._claimed = False

    def _assembled(self) -> None:
        if self.scene.authority:
            actor = self.actor
            state = self.scene.actors.get(actor.owner or 0)
            if state is not None and (player := state.find(Player)):
                player._arriving = actor
            self.scene.messages.send(
                "Pawn.Spawned",
                actor=actor.id,
                template=actor.template,
                team=actor.team,
                player=actor.owner,
            )

    @property
    def needs_controller(self) -> bool:
        """True in the match and for the pawn's owner; other viewers never see its controller."""
        return self.scene.authority or self._claimed

    def claim(self) -> None:
        """Say that this replica's viewer owns the pawn."""
        self._claimed = True

    def set_data(self, data: PawnData) -> None:
        self.data, self.data_id = data, data.id
        self.actor.init.retry()

    def set_controller(self, controller: Controller) -> None:
        self.controller = controller
        controller.possess(self.actor)
        self.actor.init.retry()

    def set_player(self, player: Player) -> None:
        self.player = player
        self.actor.init.retry()

    def missing_for(self, state: InitState) -> str | Peer | None:
        if state is InitState.DATA_AVAILABLE:
            if self.data is None:
                return "pawn data"
            if self.controller is None and self.needs_controller:
                return "a controller"
        elif state is InitState.DATA_INITIALIZED:
            return self.actor.init.first_below(InitState.DATA_AVAILABLE)
        return None

    def on_init_state(self, state: InitState) -> None:
        own = self.actor.find(Abilities)
        if state is InitState.DATA_INITIALIZED and own is not None:
            self.attach_abilities(own.system)

    def attach_abilities(self, system: AbilitySystem) -> None:
        """Make this pawn the system's avatar, unless the pawn already has a system."""
        if self.abilities is not None:
            return
        self.abilities = system
        system.relationships = self.data.relationships if self.data else None
        self._abilities_attached.emit(system)
        system.avatar = self.actor
        self.handles.add(self.scene.get(AbilityHosts).add(self.actor, system))

    def when_abilities(self, call: Callable[[AbilitySystem], object]) -> Handle:
        """Call once the pawn has its ability system, or at once if it has."""
        if self.abilities is None:
            return self._abilities_attached.connect(call)
        call(self.abilities)
        return Handle()

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        if self.data_id is None:
            return
        library, usual = self.scene.get(Library), self.scene.get(Experience).pawn_data
        if self.data_id:
            self.set_data(library.get(self.data_id, PawnData))
        elif self.actor.owner is not None and usual is not None:
            self.set_data(usual)
        else:
            # A placed pawn's data holds only its template, whose components it already has.
            self.set_data(PawnData(template=PawnTemplate()))

    def release(self) -> None:
        """Let go of the ability system, the controller and the player."""
        self.leaving.emit(None)
        self.leaving.clear()
        if self.abilities is not None and self.abilities.avatar is self.actor:
            self.abilities.avatar = None
            self.abilities.clear_input()
        if self.controller is not None and self.controller.pawn is self.actor:
            self.controller.possess(None)
        if self.player is not None and self.player.pawn_id == self.actor.id:
            self.player.pawn_id = None

    def on_detach(self) -> None:
        self.release()
