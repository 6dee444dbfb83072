"""Reading and writing: scene files, tables, literals and atomic writes."""
