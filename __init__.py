"""Bayes classifiers of Gaussian classes. docs/python.md is the manual of these names.

Each is imported at its first use, so `import quadrica` loads neither NumPy nor Qt.
"""

lazy from quadrica.gui.api.animations import save_animation
lazy from quadrica.gui.api.figures import plot_scene
lazy from quadrica.gui.api.reports import build_report
lazy from quadrica.gui.api.windows import show_window
lazy from quadrica.model import Classifier, InputError, fit, learning_curve, load
lazy from quadrica.model.api.fitting import fit_table
lazy from quadrica.model.api.scenes import load_scene, make_scene, save_scene
lazy from quadrica.model.api.variants import make_variants

__all__ = [
    "Classifier",
    "InputError",
    "build_report",
    "fit",
    "fit_table",
    "learning_curve",
    "load",
    "load_scene",
    "make_scene",
    "make_variants",
    "plot_scene",
    "save_animation",
    "save_scene",
    "show_window",
]
