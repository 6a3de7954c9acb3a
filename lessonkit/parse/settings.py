"""Read site.toml."""

import os
import re
import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from lessonkit.faults import ContentError, Fault, Place, suggest
from lessonkit.files import require_inside
from lessonkit.model import Settings
from lessonkit.parse.mapping import QUOTING
from lessonkit.tex import macro_problem
from lessonkit.text import read_text, site_language

NAMES = [field.name for field in fields(Settings)]
SHAPES = {
    "language": (r"[A-Za-z]{2,3}(-[A-Za-z0-9]+)*", "a language tag such as 'en' or 'pt-BR'"),
    "url": (r"(https?://\S+)?", "an address such as 'https://name.github.io/course/'"),
}
LANGUAGE = re.compile(rb"""(?m)^\W*language\W+([A-Za-z-]+)""")


def read_settings(content: Path) -> tuple[Settings, list[Fault]]:
    """A host's workflow may supply the address, where site.toml gives none."""
    settings, faults = read_file(file := content / "site.toml", content)
    url = settings.url or os.environ.get("LESSONKIT_URL", "")
    if problem := setting_problem("url", url):
        return settings, [*faults, Fault(Place(file), f"in the variable LESSONKIT_URL, {problem}")]
    return replace(settings, url=url and url.rstrip("/") + "/"), faults


def read_file(file: Path, content: Path) -> tuple[Settings, list[Fault]]:
    site_language.set(Settings.language)
    if not file.exists():
        return Settings(), []
    try:
        require_inside(file, content, Place(file), file.name)
        if language := LANGUAGE.search(file.read_bytes()):  # it gives this file's code page too
            site_language.set(language[1].decode())
        # Pasted from a web page, the spaces around = may be no-break ones.
        text = re.sub(r"(?m)^([^'\"\n]*)", lambda key: key[0].replace("\xa0", " "), read_text(file))
        table = tomllib.loads(text)
    except ContentError as error:
        return Settings(), error.faults
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        advice = QUOTING if "\\" in str(error) else 'write each setting as name = "value"'
        place = Place(file, int(at[1]) if at else text.rstrip().count("\n") + 1)
        return Settings(language=site_language.get()), [
            Fault(place, f"this is not valid TOML: {error}; {advice}")
        ]

    faults: list[Fault] = []

    def accept(key: str, problem: str | None) -> bool:
        if problem:
            found = re.search(rf"(?m)^[ \t\[\"'\\]*{re.escape(key)}\b", text)
            line = text.count("\n", 0, found.start()) + 1 if found else 1
            faults.append(Fault(Place(file, line), problem))
        return not problem

    strays = [key for key, v in table.items() if key not in NAMES and "\\" in str(v)]
    if strays and "macros" not in table and isinstance(table[strays[0]], str):
        accept(strays[0], f"'{strays[0]}' is no setting; put [macros] above the macros")
        table = {key: value for key, value in table.items() if key not in strays}
    settings = {key: v for key, v in table.items() if accept(key, setting_problem(key, v))}
    macros = {key.lstrip("\\"): tex for key, tex in settings.pop("macros", {}).items()}
    macros = {key: tex for key, tex in macros.items() if accept(key, quoting_problem(key, tex))}
    usable = tuple(item for item in macros.items() if accept(item[0], macro_problem(item, macros)))
    return Settings(**settings, macros=usable), faults


def broken_macros(content: Path, settings: Settings) -> frozenset[str]:
    """Of a file with faults: each name that starts a line, unless it is known to be sound."""
    file = content / "site.toml"
    text = file.read_bytes().replace(b"\0", b"").decode("latin-1") if file.is_file() else ""
    names = set(re.findall(r"(?m)^[^\w#\n]*([A-Za-z]+)", text))
    unsound = names - dict(settings.macros).keys()
    for name, tex in settings.macros:  # one macro may use another
        if unsound.intersection(re.findall(r"\\([A-Za-z]+)", tex)):
            unsound.add(name)
    return frozenset(unsound)


def setting_problem(key: str, value: Any) -> str | None:
    if key not in NAMES:
        return f"unknown setting '{key}'; {suggest(key, NAMES)}"
    if key == "macros":
        return (
            None if isinstance(value, dict) else "macros must be a table; put [macros] above them"
        )
    if key == "solutions":
        return None if isinstance(value, bool) else "solutions must be true or false, unquoted"
    if not isinstance(value, str):
        return f"{key} must be text; put it in quotes"
    if key in SHAPES and not re.fullmatch(SHAPES[key][0], value):
        return f"'{value}' is not a {key}; give {SHAPES[key][1]}"
    return None


def quoting_problem(name: str, tex: Any) -> str | None:
    # Between double quotes, TOML turns the start of \beta or \theta into a control character.
    if not isinstance(tex, str) or re.search(r"[\x00-\x1f][A-Za-z]", tex):
        return f"the macro '{name}' is not TeX; {QUOTING}"
    if name in NAMES:
        return f"'{name}' is a setting, not a macro; move it above [macros]"
    return None
