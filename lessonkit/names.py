"""Which of a site's file names can stand together, on a disk that ignores case too."""

from collections.abc import Collection, Iterable


def folders_of(name: str) -> set[str]:
    parts = name.split("/")
    return {"/".join(parts[:depth]) for depth in range(1, len(parts))}


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self.files = set(map(str.casefold, names))
        self.folders = set[str]().union(*map(folders_of, self.files))

    def clashes(self, name: str) -> bool:
        """Whether it is taken, is a folder, or needs a folder where a file is."""
        name = name.casefold()
        return name in self.files or name in self.folders or bool(folders_of(name) & self.files)

    def claim(self, name: str) -> bool:
        if self.clashes(name):
            return False
        self.files.add(name.casefold())
        self.folders |= folders_of(name.casefold())
        return True


def clashing(names: Collection[str], others: Collection[str]) -> set[str]:
    """The names that cannot stand beside the others: the same but for case, or file and folder."""
    return set(filter(Names(others).clashes, names)) if names and others else set()
