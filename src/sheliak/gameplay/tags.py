"""The tags that the framework itself reads or sends. Every feature may use them."""

DEAD = "Status.Dead"
AIMING = "Status.Aiming"
RELOADING = "Status.Reloading"
DAMAGE_IMMUNE = "Status.Immune.Damage"
MOVEMENT_STOPPED = "Status.Rooted"

DEATH_EVENT = "Event.Death"
DAMAGED_EVENT = "Event.Damaged"
HEALTH_EMPTY_EVENT = "Event.Health.Empty"
EMPTY_EVENT = "Event.Weapon.Empty"
RELOAD_DONE_EVENT = "Event.Reload.Done"

JUMP = "Input.Jump"
CROUCH = "Input.Crouch"

MAGAZINE = "Ammo.Magazine"
SPARE = "Ammo.Spare"

HIT_DEALT_CUE = "Cue.Hit.Dealt"
WEAK_HIT_DEALT_CUE = "Cue.Hit.Dealt.Weak"
HIT_TAKEN_CUE = "Cue.Hit.Taken"
KILL_CUE = "Cue.Kill"
SHOT_CUE = "Cue.Weapon.Fire"
TRACER_CUE = "Cue.Weapon.Tracer"
EQUIP_CUE = "Cue.Weapon.Equip"
LEVEL_IMPACT_CUE = "Cue.Impact.Level"
BODY_IMPACT_CUE = "Cue.Impact.Body"
ASSET_CUE = "Cue.Asset"
OWN_ASSET_CUE = "Cue.Asset.Own"
SPAWN_CUE = "Cue.Pawn.Spawn"
DEATH_CUE = "Cue.Pawn.Death"
JUMP_CUE = "Cue.Pawn.Jump"
LAND_CUE = "Cue.Pawn.Land"
FOOTSTEP_CUE = "Cue.Pawn.Footstep"
COUNTDOWN_CUE = "Cue.Match.Countdown"
VICTORY_CUE = "Cue.Match.Victory"
DEFEAT_CUE = "Cue.Match.Defeat"

TAGS = (
    *(value for name, value in tuple(globals().items()) if name.isupper()),
    "Input.Move",
    "Input.Look",
    "Input.LookRate",
    "UI.Menu",
    "UI.Scoreboard",
)
