"""Bayes classifiers of Gaussian classes. Nothing here imports Qt."""

from .classifier import Classifier
from .errors import InputError
from .estimation.array_fit import fit
from .estimation.simulation.learning_curve import learning_curve
from .io.scenes.scene_file import load

__all__ = ["Classifier", "InputError", "fit", "learning_curve", "load"]
