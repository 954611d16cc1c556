"""Drawing scenes on screen, and the gestures that edit them."""
