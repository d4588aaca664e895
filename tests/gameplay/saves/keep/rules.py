from sheliak import Component, Script, Vec3, replicated, saved


class Purse(Component):
    coins: int = saved(replicated(0))
    seen: list[str] = saved([])
    mood: str = "calm"


class Chest(Component):
    opened_at: Vec3 | None = saved(None)


class Campaign(Script):
    resume: str = ""
    chapter: int = saved(1)

    def on_start(self):
        if self.resume:
            self.game.saves.load(self.resume)
