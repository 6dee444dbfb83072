"""The names of keys in help pages and tooltips."""

import re
import sys

IS_MACOS = sys.platform == "darwin"


def localise_key_names(text: str) -> str:
    """Return `text` with the key names of this platform. On macOS, Qt maps Ctrl to the Command key."""
    return re.sub(r"\bCtrl\b", "Cmd", text) if IS_MACOS else text
