from sheliak import Match
from sheliak.ai import Perception
from sheliak.core import angles_of, wrap_angle
from sheliak.match.debug_feed import AGENTS, DebugFeed
from tests.support.matches import catalog


def test_frames_carry_the_guards_senses_paths_and_minds_only_while_asked():
    with Match("ninja", bots=0, seed=1, catalog=catalog()) as match:
        feed, viewer = DebugFeed(match.scene), match.watch()
        perception = Perception.of(match.scene)

        def reports(seconds):
            match.run(seconds)
            return [event.fields for event in viewer.frame().events if event.name == AGENTS]

        assert not reports(0.5) and not perception.noise
        feed.watch(None, True)
        seen = reports(8)
        guards = {a.id for a in match.scene.actors.values() if "Guard" in a.components}
        assert {agent["actor"] for agent in seen[-1]["agents"]} == guards
        agents = [agent for report in seen for agent in report["agents"]]
        assert any(agent["path"] for agent in agents)
        first = seen[-1]["agents"][0]
        assert first["branch"] and dict(first["keys"])["SelfActor"] == first["name"]
        # The first guard is a sentry: only its head turns.
        post = match.scene.actors[first["actor"]]
        facings = (a["sight"]["facing"] for a in agents if a["actor"] == post.id)
        assert max(abs(wrap_angle(angles_of(way)[0] - post.yaw)) for way in facings) > 30

        perception.report_noise(match.join("Ada").pawn, (1, 2, 0), 0.5)
        noises = [noise for report in reports(0.3) for noise in report["noises"]]
        assert noises.count({"position": [1, 2, 0], "loudness": 0.5}) == 1
        feed.watch(None, False)
        assert not reports(0.5) and not perception.noise
