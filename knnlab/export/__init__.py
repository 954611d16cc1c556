"""Scenes to figures and animations, through matplotlib."""
