"""Wave survival: a horde that drops coins, a shop between its waves, and a best score."""

import logging
from typing import Annotated, ClassVar

from pydantic import Field

from sheliak import (
    Actor,
    Definition,
    Effect,
    Message,
    Player,
    PlayerRequest,
    Refused,
    SaveError,
    Scoring,
    Script,
    Waves,
    Zone,
    on_request,
    replicated,
)
from sheliak.abilities import HealthChange
from sheliak.gameplay import Item

SURVIVORS, HORDE = 1, 2


class Ware(Definition):
    asset_type: ClassVar[str] = "wares"

    title: str
    text: str
    price: Annotated[int, Field(ge=0)]
    rise: int = 15
    """Added to the price by each purchase."""
    limit: int = 1
    item: Item | None = None
    effect: Effect | None = None
    heals: bool = False


class Buy(PlayerRequest):
    ware: str


class Ready(PlayerRequest):
    pass


class Shopper(Script):
    """A player's coins, purchases and shop screen."""

    wares: tuple[Ware, ...] = ()
    coins: int = replicated(0)
    open: bool = replicated(False)
    stock: list[dict] = replicated([], owner_only=True)

    def on_start(self) -> None:
        self.player = self.actor.get(Player)
        self.owned = {ware.id: 0 for ware in self.wares}
        self.handles.add(self.player.spawned.connect(self.rearm))

    def price(self, ware: Ware) -> int:
        return ware.price + ware.rise * self.owned[ware.id]

    def rearm(self, _: Actor) -> None:
        for ware in self.wares:
            if ware.item and self.owned[ware.id]:
                self.game.give(self.player, ware.item)

    def open_shop(self) -> None:
        self.open = True
        self.restock()
        if self.player.bot:
            self.after(1, self.shop_as_bot)

    def restock(self) -> None:
        self.stock = [
            {
                "id": ware.id,
                "title": ware.title,
                "text": ware.text,
                "price": self.price(ware),
                "owned": "" if ware.heals else f"{self.owned[ware.id]} / {ware.limit}",
                "sold_out": self.owned[ware.id] >= ware.limit,
            }
            for ware in self.wares
        ]

    def shop_as_bot(self) -> None:
        for ware in self.wares:
            self.game.ask(self.player, Buy(ware=ware.id))
        self.game.ask(self.player, Ready())

    @on_request
    def buy(self, request: Buy, player: Player) -> None:
        ware = next((ware for ware in self.wares if ware.id == request.ware), None)
        if not self.open:
            raise Refused("The shop is shut")
        if ware is None or self.owned[ware.id] >= ware.limit:
            raise Refused("That is not for sale")
        if ware.heals and player.abilities["Health"] >= player.abilities["MaxHealth"]:
            raise Refused("You are not hurt")
        if self.coins < self.price(ware):
            raise Refused(f"You need {self.price(ware) - self.coins} more coins")
        self.coins -= self.price(ware)
        self.owned[ware.id] += 1
        if ware.item:
            self.game.give(player, ware.item)
        if ware.effect:
            self.game.apply(ware.effect, player)
        if ware.heals:
            self.game.heal(player, player.abilities["MaxHealth"])
        self.restock()
        self.game.play_sound("coin", to=player)
        self.game.send("Shop.Bought", player=player.id, ware=ware.id)

    @on_request
    def ready(self, request: Ready, player: Player) -> None:
        if not self.open:
            raise Refused("The shop is shut")
        self.open = False
        if not any(shopper.open for shopper in self.game.find(Shopper)):
            self.game.find(Waves)[0].skip_rest()


class Bounty(Script):
    """On an enemy: what it drops, and scores."""

    coins: int = 5


class Coin(Script):
    worth: int = 1

    def on_start(self) -> None:
        self.handles.add(self.actor.get(Zone).entered.connect(self.touched))

    def touched(self, pawn: Actor) -> None:
        if self.worth and (player := self.game.player_of(pawn)):
            player.actor.get(Shopper).coins += self.worth
            self.worth = 0  # It lasts until the end of the tick, and another may touch it.
            self.game.play_sound("coin", to=player)
            self.actor.destroy()


class Survival(Scoring):
    """Scores kills, opens the shop, and ends the run when nobody stands."""

    breather: float = 4
    """Seconds before the shop opens, so that a last shot never clicks a button."""
    wage: int = 10
    """Coins for each player after each wave."""
    sweepings: float = 0.5
    """The share of the coins left lying that is then paid out."""
    best: int = replicated(0)
    saving: bool = replicated(True)

    def on_start(self) -> None:
        try:
            self.best = self.game.saves.load("best", int) or 0
        except SaveError as error:
            self.saving = False  # The slot may be a newer version's, so it is left as it is.
            logging.getLogger(__name__).warning("The best score will not be saved: %s", error)
        self.listen("Death.Started", self.died)
        self.listen("Wave.Started", self.wave_started)
        self.listen("Wave.Cleared", self.wave_cleared)
        self.handles.add(self.game.world.filter_damage(self.scale))

    def scale(self, hit: HealthChange) -> float:
        return hit.amount * (hit.source["Power"] if hit.source else 1)

    def wave_started(self, message: Message) -> None:
        self.game.state.announce(f"Wave {message.wave}")
        for shopper in self.game.find(Shopper):
            shopper.open = False

    def wave_cleared(self, message: Message) -> None:
        self.game.state.announce("Wave cleared", "Gather the coins")
        self.after(self.breather, self.open_shops)

    def open_shops(self) -> None:
        if self.game.state.decided:
            return
        shoppers = self.game.find(Shopper)
        coins = self.game.find(Coin)
        left = self.sweepings * sum(coin.worth for coin in coins)
        for coin in coins:
            coin.actor.destroy()
        for shopper in shoppers:
            shopper.coins += self.wage + int(left / len(shoppers))
            if shopper.player.pawn not in self.game.living():
                self.game.respawn(shopper.player)
            shopper.open_shop()

    def died(self, death: Message) -> None:
        pawn = self.game.actor(death.actor)
        if bounty := pawn.find(Bounty):
            self.game.spawn("coin", pawn.position, components={Coin: {"worth": bounty.coins}})
            self.add_score(SURVIVORS, bounty.coins * 10)
            if killer := self.game.players.get(death.killer):
                self.game.heal(killer, killer.abilities["Leech"])
            score = self.game.state.scores[SURVIVORS]
            if score > self.best:  # Saved at once, so that quitting never loses it.
                self.best = score
                if self.saving:
                    self.game.saves.save("best", score)
        elif not self.game.living(team=SURVIVORS):
            self.game.state.decide(HORDE)
