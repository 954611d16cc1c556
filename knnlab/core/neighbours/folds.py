"""The old place of `methods.choose_k.folds`, until `library.script` has left it."""

from knnlab.core.methods.choose_k.folds import uses_given_set

__all__ = ["uses_given_set"]
