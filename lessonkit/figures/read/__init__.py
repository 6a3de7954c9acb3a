"""An author's pictures and tables, as matrices."""
