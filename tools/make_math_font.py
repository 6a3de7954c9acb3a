"""Make templates/fonts/math-usual.woff2 from math-whole.woff2. It needs fontTools and brotli.

The font is cut to the usual symbols, and mended where Chromium or WebKit would set it wrongly.
"""

from copy import deepcopy
from pathlib import Path
from typing import Any

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.ttProgram import Program

FONTS = Path(__file__).parent.parent / "templates/fonts"
USUAL = (
    "20-7E,A0-17F,2C6-2DD,300-338,391-3F5,2000-2064,20D0-20EF,2102-2138,2190-21D5,2200-22FF,"
    "2308-230B,23B0-23B5,23DC-23E1,25A0-25B3,27E6-27FF,2A00-2A06,1D400-1D4CF,1D538-1D550,"
    "1D5A0-1D5B9,1D6A8-1D755,1D7CE-1D7D9"
)
ACCENTS = "`¨¯´ˆˇ˘˙˚˜⏞"
WIDE_ACCENTS = {"~": "\u0303", "ˇ": "\u030c"}
ROOT_WIDTH = 880
ROOT_HEIGHTS = (920, 1050)
ROOT_GAP = 140
INDEX_RAISED = 70  # per cent of the sign's height


def constructions(font: TTFont) -> dict[str, Any]:
    """How each glyph that can stretch does so."""
    table = font["MATH"].table.MathVariants
    names = table.HorizGlyphCoverage.glyphs + table.VertGlyphCoverage.glyphs
    return dict(zip(names, table.HorizGlyphConstruction + table.VertGlyphConstruction, strict=True))


def shapes_of(font: TTFont, character: str) -> set[str]:
    """Its glyph, with every larger size and part."""
    shapes = {name := font.getBestCmap()[ord(character)]}
    if construction := constructions(font).get(name):
        shapes |= {size.VariantGlyph for size in construction.MathGlyphVariantRecord}
        if assembly := construction.GlyphAssembly:
            shapes |= {part.glyph for part in assembly.PartRecords}
    return shapes


def reshape(font: TTFont, name: str, wider: float = 1, taller: float = 1, lower: int = 0) -> None:
    glyph = font["glyf"][name]
    glyph.coordinates, glyph.endPtsOfContours, glyph.flags = glyph.getCoordinates(font["glyf"])
    glyph.numberOfContours = len(glyph.endPtsOfContours)  # so that it borrows no other's outline
    glyph.program = Program()
    glyph.program.fromBytecode(b"")
    glyph.coordinates.scale((wider, taller))
    glyph.coordinates.translate((0, -lower))
    glyph.coordinates.toInt()
    glyph.recalcBounds(font["glyf"])
    font["hmtx"][name] = (round(font["hmtx"][name][0] * wider), glyph.xMin)


def mend_joints(font: TTFont) -> None:
    """Chromium will not stretch →, whose head is said to have no length to overlap by."""
    least = font["MATH"].table.MathVariants.MinConnectorOverlap
    for construction in constructions(font).values():
        for part in construction.GlyphAssembly.PartRecords if construction.GlyphAssembly else ():
            part.StartConnectorLength = max(part.StartConnectorLength, least)
            part.EndConnectorLength = max(part.EndConnectorLength, least)


def widen_accents(font: TTFont) -> None:
    """Chromium looks for the sizes of a wide accent under its own character only."""
    table, names = font["MATH"].table.MathVariants, font.getBestCmap()
    known = constructions(font)
    wide = {name: known[name] for name in table.HorizGlyphCoverage.glyphs}
    for accent, combining in WIDE_ACCENTS.items():
        wide[names[ord(accent)]] = construction = deepcopy(wide[names[ord(combining)]])
        construction.MathGlyphVariantRecord[0].VariantGlyph = names[ord(accent)]
    table.HorizGlyphCoverage.glyphs = sorted(wide, key=font.getGlyphID)
    table.HorizGlyphConstruction = [wide[name] for name in table.HorizGlyphCoverage.glyphs]


def add_taller_bars(font: TTFont) -> None:
    """WebKit joins two bars only for twice the height of one, and so leaves |a/b| short."""
    for bar in "|‖":
        name = font.getBestCmap()[ord(bar)]
        sizes = constructions(font)[name].MathGlyphVariantRecord
        for scale in (1.3, 1.6, 1.9, 2.2):
            sizes.append(size := deepcopy(sizes[0]))
            size.VariantGlyph = f"{name}.{scale}"
            size.AdvanceMeasurement = round(scale * size.AdvanceMeasurement)
            font["glyf"][size.VariantGlyph] = deepcopy(font["glyf"][name])
            font["hmtx"][size.VariantGlyph] = font["hmtx"][name]
            reshape(font, size.VariantGlyph, taller=scale)
    font.setGlyphOrder(font["glyf"].glyphOrder)


def add_shorter_roots(font: TTFont) -> None:
    """Chromium sets the bar close over a letter, and hangs the rest of the sign below the line."""
    name = font.getBestCmap()[ord("√")]
    sizes = constructions(font)[name].MathGlyphVariantRecord
    usual, glyph, metrics = sizes.pop(0), font["glyf"][name], font["hmtx"][name]
    for place, height in enumerate((*ROOT_HEIGHTS, usual.AdvanceMeasurement)):
        sizes.insert(place, size := deepcopy(usual))
        size.VariantGlyph = f"{name}.{height}" if place else name
        size.AdvanceMeasurement = height
        font["glyf"][size.VariantGlyph] = deepcopy(glyph)
        font["hmtx"][size.VariantGlyph] = metrics
        reshape(font, size.VariantGlyph, taller=height / usual.AdvanceMeasurement)
    font.setGlyphOrder(font["glyf"].glyphOrder)
    constants = font["MATH"].table.MathConstants
    constants.RadicalVerticalGap.Value = ROOT_GAP
    constants.RadicalDegreeBottomRaisePercent = INDEX_RAISED


def even_out_roots(font: TTFont) -> None:
    """Chromium leaves room for the widest root sign, whichever it draws."""
    for name in shapes_of(font, "√"):
        reshape(font, name, wider=ROOT_WIDTH / font["hmtx"][name][0])


def lower_accents(font: TTFont) -> None:
    """WebKit puts an accent's baseline on top of the letter; the others go by its ink."""
    for accent in ACCENTS:
        shapes = shapes_of(font, accent)
        height = min(font["glyf"][name].yMin for name in shapes)
        for name in shapes:
            reshape(font, name, lower=height)


def main() -> None:
    font = TTFont(FONTS / "math-whole.woff2", recalcTimestamp=False)
    features = ["ssty", "dtls", "flac", "kern", "mark", "ccmp"]
    cutter = subset.Subsetter(
        subset.Options(hinting=False, name_IDs=["*"], layout_features=features)
    )
    cutter.populate(unicodes=subset.parse_unicodes(USUAL))
    cutter.subset(font)
    mend_joints(font)
    even_out_roots(font)
    add_shorter_roots(font)
    lower_accents(font)
    widen_accents(font)
    add_taller_bars(font)
    font.save(FONTS / "math-usual.woff2")


if __name__ == "__main__":
    main()
