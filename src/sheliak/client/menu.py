"""What the front end offers: the listings as they load, and the choices of skill and players."""

from typing import Any

from sheliak.content import Catalog, Library, Listing, ListingFeed, Role
from sheliak.core import SheliakError
from sheliak.gameplay import Skill

from .assets import read_picture

FRONT_END = "front_end"


class Menu:
    """`values` holds the HUD's paths for menus and loading screens."""

    def __init__(self, catalog: Catalog) -> None:
        self.library = Library(catalog, Role.CLIENT)
        self.values: dict[str, Any] = {
            "listings": [],
            "listings_loading": True,
            "menu.error": "",
            "menu.open": False,
            "menu.pauses": True,
            "menu.players": 1,
            "menu.skill": "Default",
        }
        self.skill: Skill | None = None
        self._feed = ListingFeed(self.library)

    def close(self) -> None:
        self._feed.close()
        self.library.clear()

    def use(self, catalog: Catalog) -> None:
        """Read the listings again, from edited files."""
        self.close()
        self.library = Library(catalog, Role.CLIENT)
        self._feed = ListingFeed(self.library)
        self.values["listings_loading"] = True
        if self.skill is not None and self.skill.id not in self.library.ids("skills"):
            self.skill, self.values["menu.skill"] = None, "Default"

    def load_more(self, *, everything: bool = False) -> None:
        if not self.values["listings_loading"]:
            return
        if everything:
            self._feed.finish()
        done = self._feed.pump(seconds=0.004)
        self.values["listings"] = [
            {
                "id": item.id,
                "title": item.title,
                "description": item.description,
                "picture": item.id,
            }
            for item in self._feed.listings
        ]
        self.values["listings_loading"] = not done
        if done and (problems := (*self.library.catalog.problems, *self._feed.problems)):
            self.values["menu.error"] = "\n".join(dict.fromkeys(map(str, problems)))

    def listing(self, listing_id: str) -> Listing | None:
        return next((item for item in self._feed.all_listings if item.id == listing_id), None)

    def listing_of(self, experience_id: str) -> Listing | None:
        self.load_more(everything=True)
        listings = self._feed.all_listings
        return next((item for item in listings if item.experience.id == experience_id), None)

    def picture(self, listing_id: str) -> Any:
        listing = self.listing(listing_id)
        return None if listing is None or listing.picture is None else read_picture(listing.picture)

    def cycle_skill(self, step: int = 1) -> None:
        """Through the skills by rank, and back to each experience's own."""
        try:
            skills = [self.library.get(name, Skill) for name in self.library.ids("skills")]
        except SheliakError as error:
            self.values["menu.error"] = str(error)
            return
        choices = [None, *sorted(skills, key=lambda skill: skill.rank)]
        self.skill = choices[(choices.index(self.skill) + step) % len(choices)]
        self.values["menu.skill"] = (self.skill.title or self.skill.id) if self.skill else "Default"
