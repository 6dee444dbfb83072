"""Scenes together with tables: fitting, changing columns, test sets and classifying."""
