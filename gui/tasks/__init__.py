"""Computation off the main thread. A job may use the model and QImage, but no widget or QPixmap."""
