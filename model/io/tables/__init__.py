"""Tables: reading their file formats, selecting labelled rows, classifying rows and writing CSV."""
