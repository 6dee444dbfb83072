"""The mouse tools of a plot. `Plot.tool` names the one that a plot type uses."""
