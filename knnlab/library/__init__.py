"""What scripts and commands share: loading data, and results under their public keys."""
