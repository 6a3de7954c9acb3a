"""A table file as a matrix of numbers. docs/tables.md gives the rules."""

from lessonkit.figures.read.table.reader import Table, check_table, read_table

__all__ = ["Table", "check_table", "read_table"]
