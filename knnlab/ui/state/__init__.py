"""The state of a window, and the workers that compute for it. No widgets."""
