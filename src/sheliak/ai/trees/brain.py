"""Behaviour trees in a scene."""

from sheliak.core import Clock, Component, Scene, SheliakError, Signal, TickStage

from ..pacing import Stagger
from .blackboard import Blackboard, BlackboardSchema
from .runner import BranchChange, TreeRunner
from .tree import Tree


class _Thinking:
    """The one system for all brains: a clock that follows the scene's, but fires after senses."""

    def __init__(self, scene: Scene) -> None:
        self._scene_clock = scene.clock
        self.clock = Clock(scene.clock.tick_rate)
        self.clock.set_tick(scene.clock.tick)
        scene.provide(_Thinking, self)
        scene.handles.add(scene.ticker.add(TickStage.TREES, self._tick, "trees"))
        scene.handles.on_close(self.clock.clear)

    def _tick(self, _dt: float) -> None:
        self.clock.set_tick(self._scene_clock.tick)
        self.clock.fire_timers()


class Brain(Component):
    """Runs a tree with its actor as `agent.actor`."""

    authority_only = True

    tree: Tree | None = None
    autostart: bool = True
    """Whether it starts as it attaches, or waits for `restart`."""

    def on_attach(self) -> None:
        self.blackboard = Blackboard(self.tree.blackboard if self.tree else BlackboardSchema())
        self.runner: TreeRunner | None = None
        self.branch_changed: Signal[BranchChange] = Signal()
        self._thinking = self.scene.find(_Thinking) or _Thinking(self.scene)
        self._phase = Stagger.of(self.scene).claim(self.actor, self.handles)
        if self.tree is not None and self.autostart:
            self.restart()

    def on_detach(self) -> None:
        self.stop()
        self.branch_changed.clear()
        self.blackboard.changed.clear()

    @property
    def active_path(self) -> tuple[str, ...]:
        return self.runner.active_path if self.runner else ()

    def restart(self, tree: Tree | None = None) -> None:
        """Abort what runs, reset the keys, and start this tree or a new one at the next think."""
        tree = tree or self.tree
        if tree is None:
            raise SheliakError(f"{self} has no tree to run")
        if not self.attached:
            raise SheliakError(f"{self} cannot start unless it is on an actor")
        self.stop()
        self.tree = tree
        if self.blackboard.schema is tree.blackboard:
            self.blackboard.reset()
        else:
            self.blackboard = Blackboard(tree.blackboard)
        self.runner = TreeRunner(
            tree,
            self.actor,
            self.scene.clock,
            self.scene.random["trees"],
            blackboard=self.blackboard,
            phase=self._phase,
            think_clock=self._thinking.clock,
        )
        self.runner.branch_changed = self.branch_changed

    def stop(self) -> None:
        """Abort what runs. The keys keep their values."""
        runner, self.runner = self.runner, None
        if runner is not None:
            runner.close()
