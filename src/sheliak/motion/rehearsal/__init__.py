"""Makes the clips that a humanoid's matcher chooses from.

`script` lists what to rehearse: idles, starts, stops, turns, arcs, reversals and steady strides.
`recording` drives a capsule through each while `gait` steps the feet, and `posing` puts a rig's
own in-place clips on those feet, in a style. `library` builds the database. None of it runs while
a character is being animated.
"""
