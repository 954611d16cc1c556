"""The mathematics of the methods that may break a link: `spectral`, `pck` and `mpck`."""
