"""Which player each client of a server is, as clients come and go."""

from collections import Counter

from sheliak.core import SheliakError
from sheliak.gameplay.players import MAX_NAME_LENGTH, Player
from sheliak.gameplay.roster import BOT, HUMAN
from sheliak.match import Match

from .reception import new_token

KEPT_SECONDS = 300.0
"""How long a leaver's place is held back from newcomers, while there is other room."""
KEPT_IDLE_SECONDS = 60.0
"""The same in a game with no bots, where the leaver's pawn stands idle."""


class Seats:
    """One match's. A secret token, never a name, says whose a player is.

    The match is changed only by `join`, `leave` and `hand_over`, which a recording stores.
    """

    def __init__(self, match: Match, most_clients: int) -> None:
        self._match = match
        self._usual = len(match.players)
        self._most = min(match.experience.max_players, max(self._usual, most_clients))
        self._players: dict[bytes, Player] = {}
        self._left_at: dict[bytes, float] = {}
        """The match's time at which each absent owner went, earliest first."""

    @property
    def owners(self) -> list[bytes]:
        """The tokens of the humans, in the match's order."""
        tokens = {player: token for token, player in self._players.items()}
        return [tokens.get(player, b"") for player in self._match.players if not player.bot]

    def welcome_travellers(self, owners: list[bytes]) -> None:
        """They come in the order in which they set out, and bots mind them until they load."""
        humans = [player for player in self._match.players if not player.bot]
        for token, player in zip(owners, humans, strict=False):
            # One whom no client owned is kept for nobody, apart from the others like it.
            token = token or new_token()
            self._players[token] = player
            self.vacate(token)

    def holds(self, token: bytes) -> bool:
        return token in self._players

    def take(self, token: bytes, name: str) -> Player:
        """The token's old player, or else a bot's or a new one. Raises if the match is full."""
        match, player = self._match, self._players.get(token)
        self._left_at.pop(token, None)
        team = None
        if player is None or not player.attached:
            player = self._free_player()
            if player is not None and match.tick == 0 and match.game.arrival is None:
                # Nothing has happened yet, so the rules may as well see a human join.
                team = player.team
                match.leave(player)
                player = None
        if player is None:
            player = match.join(self._unique(name), team=team)
        else:
            match.hand_over(player, HUMAN, name=self._unique(name, player))
        self._players[token] = player
        return player

    def vacate(self, token: bytes) -> None:
        match, player = self._match, self._players[token]
        self._left_at[token] = match.time
        if player.attached and match.experience.bots is not None:
            match.hand_over(player, BOT)

    def expire(self) -> None:
        """Remove what stands in for those who are long gone, unless it fills a usual slot."""
        match = self._match
        kept = KEPT_IDLE_SECONDS if match.experience.bots is None else KEPT_SECONDS
        for token in [token for token, then in self._left_at.items() if match.time > then + kept]:
            player = self._players[token]
            if not player.bot or len(match.players) > self._usual:
                match.leave(self._release(token))

    def _free_player(self) -> Player | None:
        """None if there is room for one more."""
        match, owned = self._match, set(self._players.values())
        humans = Counter(player.team for player in match.players if not player.bot)
        unowned = [
            player
            for player in match.players
            if player not in owned and (player.bot or _is_for_a_human(player))
        ]
        if unowned:
            return min(unowned, key=lambda one: (not _is_for_a_human(one), humans[one.team]))
        room = len(match.players) < self._most
        for token, then in tuple(self._left_at.items()):
            if not room or match.time > then + KEPT_SECONDS:
                player = self._release(token)
                if player.attached:
                    return player
        if not room:
            raise SheliakError(f"the match is full, with {len(match.players)} players")
        return None

    def _release(self, token: bytes) -> Player:
        del self._left_at[token]
        return self._players.pop(token)

    def _unique(self, name: str, own: Player | None = None) -> str:
        taken = {player.nickname.casefold() for player in self._match.players if player is not own}
        chosen, number = name, 1
        while chosen.casefold() in taken:
            number += 1
            chosen = f"{name[: MAX_NAME_LENGTH - 4]} {number}"
        return chosen


def _is_for_a_human(player: Player) -> bool:
    return player.slot is not None and player.slot.controller == HUMAN
