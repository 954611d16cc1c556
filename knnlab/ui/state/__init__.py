"""The state of a window, which has no widgets. Start at `session`.

Widgets call the `Session`'s commands, and it publishes a frozen `Display` that they watch. The
`runner` computes on the workers of `jobs`, and the `player` moves through the steps.
"""
