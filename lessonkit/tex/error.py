"""A formula that cannot be set."""


class TexError(Exception):
    def __init__(self, message: str, lines_down: int) -> None:
        super().__init__(message)
        self.lines_down = lines_down
