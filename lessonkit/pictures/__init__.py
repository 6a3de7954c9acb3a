"""Picture files: opening one, and cleaning one that is to be published."""


class BadPicture(Exception):
    """Says what is wrong and how to mend it. Whoever catches it knows the file."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line  # of the document that embeds the picture
