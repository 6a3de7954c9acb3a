"""Standard output while an author's code runs."""

import io


class Printout(io.StringIO):
    """Holds what is printed."""

    def reconfigure(self, **_: object) -> None:
        """Scripts ask for UTF-8 or for prompt output. Text that stays text needs neither."""
