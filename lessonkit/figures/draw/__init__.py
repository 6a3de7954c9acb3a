"""Panels: arrays become PNG, and matplotlib charts become SVG."""
