"""The parts of the side panel. Each is built from the session alone."""
