"""The guide's steps, done in the real window. Start at walks.py, which has a function a page.

The tests run each walk in both languages. `python packaging/start.py pictures` runs them too, and
keeps the pictures.
"""
