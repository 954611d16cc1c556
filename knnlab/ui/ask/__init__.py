"""The Ask me tab, which sorts a table by questions about pairs.

`loop` seeks each question and records its answer. `panel` holds the three pages that show it:
`question`, and the two of `review`. The strategies that choose a pair are in `core.asking`.
"""
