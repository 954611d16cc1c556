"""Lloyd’s loop, which the k-means family shares, and its version for hard constraints."""
