"""Fitting into the desktop, without Qt."""
