"""Sorting by pages, which fills the window while it lasts.

Start at `desk`, which seeks each page and turns it into one edit. `view` lays out the `tiles` and
the `names`, and `analysis.sorting` chooses the rows.
"""
