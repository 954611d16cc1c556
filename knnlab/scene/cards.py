"""The former name of `tiles`."""

from knnlab.scene.tiles import with_tiles as with_cards

__all__ = ["with_cards"]
