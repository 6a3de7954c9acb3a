"""Whether 1,234 is a little more than one, or more than a thousand."""

from functools import cached_property

from lessonkit.figures.read.column import Column


class Decimals:
    """What a table's cells show about its decimal mark."""

    def __init__(self, columns: list[Column], delimiter: str) -> None:
        self.columns = columns
        self.delimiter = delimiter

    def mark_of(self, column: Column) -> str | None:
        """What the column's own cells show, or else the other columns'. None if nothing does."""
        if len(column.doubtful_marks) == 2:  # 1,234 among 1.234s is as likely a slip
            return None
        if column.votes:
            return column.votes.most_common(1)[0][0]
        if not column.doubtful_marks:
            return "."
        if self._proven == {","} and self.delimiter == "," and "." in column.doubtful_marks:
            return None  # too odd a file to multiply by a thousand on another column's word
        if len(self._proven) == 1:
            return next(iter(self._proven))
        return None if "," in column.doubtful_marks or self._hints_at_commas else "."

    @cached_property
    def _proven(self) -> set[str]:
        return {mark for column in self.columns if column.is_numeric for mark in column.votes}

    @cached_property
    def _hints_at_commas(self) -> bool:
        commas = any(column.is_numeric and "," in column.text for column in self.columns)
        return commas or self.delimiter == ";"
