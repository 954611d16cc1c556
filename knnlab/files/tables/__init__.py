"""Tables, in two stages that a preview can correct: `read` finds the cells, `roles` their uses."""
