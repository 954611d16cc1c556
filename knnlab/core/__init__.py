"""Numbers only: no files, no drawing, no Qt. Rows here are those of a `Problem`."""
