"""The report on classes that were fitted to rows."""
