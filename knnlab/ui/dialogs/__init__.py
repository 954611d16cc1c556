"""Dialogs, loaded when first opened."""
