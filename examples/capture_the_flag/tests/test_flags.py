def test_a_flag_is_dropped_returned_and_captured(scenario):
    game = scenario("capture_the_flag", phase="Game.Playing")
    ada = game.add_player("Ada", at=(0, 27, 0), team=1)
    game.wait_for("Flag.Taken", team=2)
    game.kill(ada)
    game.wait_for("Flag.Returned", team=2, within=20)
    game.walk_to(ada, (0, 27, 0), within=60)
    game.walk_to(ada, (0, -27, 0), within=60)
    game.expect_order("Flag.Dropped", "Flag.Captured", ("Score", {"team": 1}))
