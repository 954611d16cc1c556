"""The former home of `PenaltyParameters`."""

from knnlab.core.methods.pck import PenaltyParameters as PenaltyParameters
