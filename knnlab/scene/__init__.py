"""What is to be drawn, as plain shapes: the window and the figures both draw these."""
