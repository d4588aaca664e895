from sheliak import Command, Match
from sheliak.gameplay.character.footsteps import Footsteps
from sheliak.motion.interactions import Participant
from tests.support.matches import catalog, heard, open_match, place


def test_the_gaits_phase_turns_once_in_two_steps_and_is_none_at_rest():
    with open_match() as match:
        ada, steps, phases = match.join("Ada"), heard(match, "Footstep"), []
        place(ada, (0, -20, 0))
        match.run(0.5)
        gait = ada.pawn.get(Footsteps)
        assert gait.phase is None
        while len(phases) < 6:
            match.step({ada: Command(move=(0, 0.3), yaw=0)})
            phases += [gait.phase] * (len(steps) - len(phases))
        assert [round(2 * phase) for phase in phases] == [1, 0] * 3


def test_a_walking_pawn_gives_the_search_its_gaits_phase():
    with Match("plaza", seed=1, bots=80, catalog=catalog()) as match:
        match.run(10)
        phases = {pawn.get(Participant).phase for pawn in match.game.living()} - {None}
        assert len(phases) > 3 and all(0 <= phase < 1 for phase in phases)
