"""The inputs that the benchmarks build, each written into a folder of its own."""

import re
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from lessonkit.api import load_image

ROOT = Path(__file__).resolve().parent.parent
LESSON = ROOT / "content"


def figure(kind: str, name: str, **options: object) -> str:
    lines = "".join(f"    {key}: {value}\n" for key, value in {"id": name, **options}.items())
    return f"\n/// figure | {kind}\n{lines}///\n"


def prose() -> str:
    """The lesson's text and formulas, without its figures, data, citations or links to them."""
    text = (LESSON / "index.md").read_text(encoding="utf-8")
    text = re.sub(r"(?ms)^/// figure.*?^///$", "", text)
    text = re.sub(r"\{\{ .*? \}\}|\\ref\{.*?\}|\[@\w+\]", "7", text)
    return re.sub(r"\[([^\]]*)\]\((?:#|data/)[^)]*\)", r"\1", text)


def project(folder: Path, **chapters: str) -> Path:
    (folder / "content").mkdir(parents=True)
    shutil.copy(LESSON / "site.toml", folder / "content")
    for name, text in chapters.items():
        (folder / f"content/{name}.md").write_text(text, encoding="utf-8")
    return folder


def core(folder: Path, side: int, photograph: str = "camera.png") -> Path:
    """The work that peers.py defines: a chapter and three figures, on a picture of this side."""
    source = {"source": "picture.png", "size": side}
    figures = figure("image-rank", "ranks", **source, panels="[reconstruction]")
    figures += figure("pca", "cloud", steps=21) + figure("spectrum", "spectrum", **source)
    project(folder, index=prose() + figures)
    (folder / "chapter.md").write_text(prose(), encoding="utf-8")
    picture = load_image(LESSON / "data" / photograph, side)
    Image.fromarray(picture.astype(np.uint8)).save(folder / "content/picture.png")
    return folder


def cell(folder: Path, work: Path) -> Path:
    """The work that interact_peers.py defines, as a notebook cell."""
    project(folder, index=figure("cell", "cell"))
    (folder / "content/figures").mkdir()
    call = "from lessonkit.api import interact\ninteract(draw, **CONTROLS)\n"
    text = f"{work.read_text(encoding='utf-8')}\n{call}"
    (folder / "content/figures/cell.py").write_text(text, encoding="utf-8")
    return folder


def lesson(folder: Path) -> Path:
    shutil.copytree(LESSON, folder / "content")
    return folder


def zensical(folder: Path) -> Path:
    (folder / "docs").mkdir(parents=True)
    (folder / "docs/index.md").write_text(prose(), encoding="utf-8")
    (folder / "zensical.toml").write_text('[project]\nsite_name = "Lesson"\n', encoding="utf-8")
    return folder


def colour(folder: Path) -> Path:
    project(folder, index=figure("image-rank", "colour", source="phone.jpg", color=True))
    grey = Image.open(LESSON / "data/camera.png").resize((4000, 3000))
    turned = [
        grey.transpose(way) for way in (Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.ROTATE_180)
    ]
    Image.merge("RGB", [grey, *turned]).save(folder / "content/phone.jpg")
    return folder


def chapters(folder: Path) -> Path:
    return project(folder, index=prose(), **{f"chapter{n}": prose() for n in range(1, 50)})


def table(folder: Path) -> Path:
    project(folder, index=figure("pca", "table", source="table.csv", standardize=True))
    random = np.random.default_rng(0)
    rows = random.normal(size=(100_000, 10)) @ random.normal(size=(10, 10))
    np.savetxt(
        folder / "content/table.csv", rows, "%.5f", ",", header=",".join("abcdefghij"), comments=""
    )
    return folder


def own_figure(folder: Path) -> Path:
    project(folder, index=figure("deblurring", "own"))
    shutil.copytree(LESSON / "figures", folder / "content/figures")
    return folder
