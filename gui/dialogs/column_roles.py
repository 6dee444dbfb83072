"""The choosers of the group column, the id column and the treatment of gaps, which two dialogs share."""

from collections.abc import Callable

from ..widgets.controls import ComboBox

NO_GROUP_TEXT, INFERRED_ID_TEXT = "None", "Automatic, not saved"
GAP_TEXTS = frozendict(skip="Skip incomplete rows", impute="Fill with the training mean")


def make_group_box(on_select: Callable[..., object]) -> ComboBox:
    """Return an empty chooser of the group column."""
    box = ComboBox("Group column", [], on_select).make_expanding()
    box.setToolTip("Rows that share a value, such as those of one subject, are held out together")
    return box


def make_id_box(on_select: Callable[..., object]) -> ComboBox:
    """Return an empty chooser of the id column."""
    box = ComboBox("Id column", [], on_select).make_expanding()
    box.setToolTip("The column that names the rows. Only one that you choose is saved with the scene")
    return box


def make_gaps_box(on_select: Callable[..., object]) -> ComboBox:
    """Return a chooser among the keys of GAP_TEXTS."""
    return ComboBox("Rows with gaps", GAP_TEXTS.items(), on_select).make_expanding()
