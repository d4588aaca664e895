from sheliak.gameplay import Health, Model, Zone
from sheliak.match import Replica
from sheliak.net import Link
from tests.support.matches import catalog, open_match, place


def test_a_zone_knows_the_living_pawns_whose_feet_are_in_it():
    with open_match() as match:
        ada, bob, log = match.join("Ada"), match.join("Bob"), []
        zone = match.scene.spawn(Zone(radius=5, height=2), position=(-1, 1, 0)).get(Zone)
        zone.entered.connect(lambda pawn: log.append(("in", pawn.owner)))
        zone.left.connect(lambda pawn: log.append(("out", pawn.owner)))
        place(bob, (3.9, 1, 0))
        for outside in ((-1, 6.1, 0), (-1, 1, 3)):
            place(ada, outside)
            match.step()
            assert zone.occupants == [bob.pawn]
        match.run(1)
        assert zone.occupants == [bob.pawn, ada.pawn]
        ada.pawn.get(Health).kill()
        match.step()
        match.leave(bob)
        assert log == [("in", bob.id), ("in", ada.id), ("out", ada.id), ("out", bob.id)]
        assert zone.occupants == []


def test_a_template_written_inside_a_map_reaches_a_replica_with_its_settings():
    placed = "{ position = [1, 2, 0], template = { components = { Model = { scale = %d } } } }"
    actors = f"range:maps/yard.actors=[{placed % 2}, {placed % 3}]"
    with open_match(actors) as match, Replica(catalog(actors), "range") as replica:
        Link(match, replica, None)
        models = [actor.find(Model) for actor in replica.scene.actors.values()]
        assert [model.scale for model in models if model] == [2, 3]
