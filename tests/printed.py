"""What is in a PDF."""

import subprocess


def sheets_of(file):
    """The text that lies on each, with no spaces."""
    text = subprocess.check_output(["pdftotext", "-raw", file, "-"], encoding="utf-8")
    return ["".join(sheet.split()) for sheet in text.split("\f")[:-1]]


def pictures_in(file):
    listed = subprocess.check_output(["pdfimages", "-list", file], encoding="utf-8")
    return sum(line.split()[2] == "image" for line in listed.splitlines()[2:])
