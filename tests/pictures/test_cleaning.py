"""No published picture tells anything, whatever its name and wherever it is used from."""

import base64
import gzip
import html
import io
import re
import subprocess
import sys
from urllib.parse import quote, unquote
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import ExifTags, GifImagePlugin, Image, ImageSequence, PngImagePlugin
from support import ROOT
from test_images import SECRET, noise, png, private, saved, scene, tiff, words

PHOTO = private(scene(), "JPEG", 1)
EMBEDDED = "data:image/png;base64," + base64.b64encode(PHOTO).decode()
SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'


def unpacked(data):
    """The file, and every file that it holds in a data address."""
    yield data
    for text in re.findall(rb"base64,([\w+/=]+)", data.replace(b"&#10;", b"")):
        yield from unpacked(base64.b64decode(text))


def published(course, data, name="p"):
    course.write(name, data)
    course.build(f"[It]({name})")
    return course.files()[name]


def frames_of(data):
    with Image.open(io.BytesIO(data)) as image:
        return [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)]


def segment(marker, body):
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body


def with_text():
    (text := PngImagePlugin.PngInfo()).add_text("Comment", SECRET)
    text.add(b"prVt", SECRET.encode(), after_idat=True)
    return saved(scene(), pnginfo=text)


PLAIN_JPEG = saved(scene(), "JPEG")
IPTC = b"Photoshop 3.0\x008BIM\x04\x04\0\0\0\0\0\x12\x1c\x02\x50\0\x0d" + SECRET.encode()
TELLING = {
    "photo.jif": PHOTO,
    "photo.dng": PHOTO,
    "photo": PHOTO,
    "photo.html": PHOTO,
    "iptc.jpg": PLAIN_JPEG[:2] + segment(0xED, IPTC) + PLAIN_JPEG[2:],
    "big.tif": saved(scene(), "TIFF", big_tiff=True, artist=SECRET),
    "text.png": with_text(),
    "comment.gif": saved(scene(), "GIF", comment=SECRET),
    "tail.webp": saved(scene(), "WEBP") + SECRET.encode(),
    "icon.ico": saved(noise(16, 16, 4), "ICO") + SECRET.encode(),
}


@pytest.mark.parametrize("name", TELLING)
def test_a_picture_keeps_its_pixels_and_loses_the_rest(course, name):
    assert SECRET.encode() in TELLING[name]
    clean = published(course, TELLING[name], name)
    assert SECRET.encode() not in clean
    assert np.array_equal(frames_of(clean), frames_of(TELLING[name]))


def test_a_comment_after_a_jpegs_pixels_goes_too(course):
    clean = published(course, PLAIN_JPEG[:-2] + segment(0xFE, SECRET.encode()) + PLAIN_JPEG[-2:])
    assert SECRET.encode() not in clean
    assert np.abs(frames_of(clean)[0] - frames_of(PLAIN_JPEG)[0].astype(int)).max() <= 6


USES = {
    "a data address": {"index.md": f"![]({EMBEDDED})"},
    "a percent-encoded one": {"index.md": f'<img src="data:image/jpeg,{quote(PHOTO)}">'},
    "srcset": {"index.md": f'<img srcset="{EMBEDDED} 1x, p.dat 2x">'},
    "a style attribute": {"index.md": '<p style="background:url(p.dat)">a</p>'},
    "an inline SVG": {"index.md": f'<svg><image xlink:href="{EMBEDDED}"/></svg>'},
    "a chapter's style": {"index.md": "<style>\na { background: url(p.dat) }\n</style>"},
    "a chapter's script": {"index.md": f"Text.\n\n<script>\nf('{EMBEDDED}')\n</script>"},
    "the icon": {"../templates/favicon.svg": SVG.format(f'<image href="{EMBEDDED}"/>')},
    "a linked page": {"index.md": "[a](a.html)", "a.html": "<img src=p.dat>"},
    "its script": {"index.md": "[a](a.html)", "a.html": f"<script>f('{EMBEDDED}')</script>"},
    "a stylesheet": {"index.md": '<link href="a.css">', "a.css": f"a{{fill:url({EMBEDDED})}}"},
    "an SVG": {"index.md": "![](a.svg)", "a.svg": SVG.format('<image href="p.dat"/>')},
    "custom.css": {"../templates/custom.css": "a { background: url(p.dat) }"},
    "its data address": {"../templates/custom.css": f"a {{ background: url('{EMBEDDED}') }}"},
    "theme.asset": {"../templates/404.html": "{{ theme.asset('p.dat') }}"},
    "a template": {"../templates/404.html": f'<img src="{EMBEDDED}">'},
    "an SVG of the theme": {
        "../templates/custom.css": "a { background: url(art/a.svg) }",
        "../templates/art/a.svg": SVG.format('<image href="../p.dat"/>'),
    },
}


@pytest.mark.parametrize("use", USES)
def test_a_photo_is_cleaned_wherever_it_is_used_from(course, use):
    files = {"index.md": "Text.", "p.dat": PHOTO, "../templates/p.dat": PHOTO} | USES[use]
    for name, data in files.items():
        course.write(name, data)
    course.build(None, "--single-file")
    found = [inner for data in course.files().values() for inner in unpacked(data)]
    assert not [data for data in found if SECRET in unquote(data.decode("latin-1"))]
    assert PLAIN_JPEG in found


INKSCAPE = f"""<?xml version="1.0"?>
<!-- {SECRET} -->
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
   xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" xmlns:dc="urn:dc"
   sodipodi:docname="/home/{SECRET}/a.svg" content="{html.escape(f"<mxfile>{SECRET}</mxfile>")}">
<title>A plot</title><?xpacket begin="{SECRET}"?>
<metadata><dc:creator>{SECRET}</dc:creator></metadata>
<sodipodi:namedview id="{SECRET}"><sodipodi:guide/>{SECRET}</sodipodi:namedview>
<image sodipodi:absref='/home/{SECRET}' xlink:href="{EMBEDDED[:90]}&#10;{EMBEDDED[90:]}"/>
<text xml:space="preserve"><![CDATA[<!-- shown -->]]></text>
</svg>"""


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("a.svg", "utf-8"), ("a", "utf-8-sig"), ("a.svg", "utf-16"), ("a.svgz", "utf-8")],
)
def test_an_svg_keeps_only_what_is_drawn(course, name, encoding):
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith("z") else (bytes, bytes)
    clean = unpack(published(course, pack(INKSCAPE.encode(encoding)), name))
    root = ElementTree.fromstring(clean)
    assert [element.text for element in root] == ["A plot", None, "<!-- shown -->"]
    text, photo = unpacked(clean.decode(encoding).encode())
    assert SECRET.encode() not in text and photo == PLAIN_JPEG


def test_an_svg_pasted_into_a_chapter_keeps_only_what_is_drawn(course):
    article = course.article(re.sub(r"<!\[CDATA.*]]>", "Shown", INKSCAPE[INKSCAPE.index("<svg") :]))
    text, photo = unpacked(article.encode())
    assert SECRET.encode() not in text and b"Shown" in text and photo == PLAIN_JPEG


def test_every_page_of_a_tiff_is_published(course):
    pages = [noise(4, 5, 3), noise(3, 3), noise(2, 6, 4), noise(3, 2) * np.uint16(257)]
    pages.append(noise(2, 2) / np.float32(7))
    first, *others = map(Image.fromarray, pages)
    clean = published(course, saved(first, "TIFF", append_images=others, artist=SECRET))
    found = [np.asarray(page) for page in ImageSequence.Iterator(Image.open(io.BytesIO(clean)))]
    assert SECRET.encode() not in clean
    assert [page.tolist() for page in found] == [page.tolist() for page in pages]


def test_a_png_of_sixteen_bit_colour_is_published_whole(course):
    deep = png(1, 16, 2, words(1, 2, 3))
    assert published(course, deep + SECRET.encode()) == deep


def gif_of_many_palettes():
    """Each frame draws 256 colours of its own beside those of the last."""
    pieces, _ = GifImagePlugin.getheader(Image.new("P", (48, 16)), info={"loop": 2})
    for number in range(3):
        patch = Image.fromarray(np.arange(256, dtype=np.uint8).reshape(16, 16))
        patch.putpalette([level for i in range(256) for level in (i, 80 * number, 9)])
        options = {"duration": 70, "include_color_table": True}
        pieces += GifImagePlugin.getdata(patch, (16 * number, 0), **options)
    return b"".join(pieces) + b";"


def moving_dot(kind, **options):
    frames = [Image.new("RGBA", (4, 4)) for _ in range(3)]
    for number, frame in enumerate(frames):
        frame.putpixel((number, 1), (200, 0, 0, 255))
    return saved(frames[0], kind, append_images=frames[1:], duration=70, loop=2, **options)


@pytest.mark.parametrize(
    "data",
    [gif_of_many_palettes(), moving_dot("GIF", disposal=2), moving_dot("WEBP"), moving_dot("PNG")],
    ids=["many palettes", "GIF", "WebP", "PNG"],
)
def test_an_animation_keeps_its_frames_and_timing(course, data):
    clean = published(course, data + SECRET.encode())
    assert SECRET.encode() not in clean
    for before, after in zip(frames_of(data), frames_of(clean), strict=True):
        assert np.array_equal(before * (before[..., 3:] > 0), after * (after[..., 3:] > 0))
    (image := Image.open(io.BytesIO(clean))).load()
    assert (image.info["duration"], image.info["loop"]) == (70, 2)


def located():
    tags = Image.Exif()
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    return saved(scene(), "JPEG", exif=tags)


REFUSED = {
    "16-bit colour": (tiff(np.ones((2, 2, 3), "u2")), "would lose detail"),
    "uint32": (tiff(np.ones((2, 2), "u4")), "would lose detail"),
    "DNG": (saved(scene(), "TIFF", tiffinfo={50706: b"\1\4\0\0"}), "camera raw"),
    "HEIC": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "may say where it was taken"),
    "JPEG 2000": (saved(scene(), "JPEG2000"), "may say where it was taken"),
    "PDF": (b"%PDF-1.5\nstream\n" + located(), "says where it was taken"),
    "video": (b"\0\0\0\x18ftypmp42udta\xa9xyz\0\x12\x15\xc7+51.5-000.1/", "says where it was"),
    "huge": (png(20_000, 8, 0, b"", height=10_000), "150 megapixels"),
}


@pytest.mark.parametrize("sort", REFUSED)
def test_a_file_that_cannot_be_cleaned_whole_is_a_fault(course, sort):
    data, cause = REFUSED[sort]
    course.write("p.dat", data)
    (fault,) = course.faults("\n[It](p.dat)")
    assert fault.startswith("index.md:2: p.dat: ") and cause in fault


def test_a_damaged_embedded_picture_is_a_fault_at_its_line(course):
    cut = EMBEDDED[: 22 + 800]
    course.write("a.svg", SVG.format(f'<metadata>\n</metadata>\n<image href="{cut}"/>'))
    places = [
        fault.partition(" this JPEG")[0] for fault in course.faults(f"![](a.svg)\n![]({cut})")
    ]
    assert places == ["a.svg:3:", "index.md:2:"]


@pytest.mark.parametrize(
    "data", [b"BMI,age\n22,31\n", b"%PDF-1.5\n" + PLAIN_JPEG, b"", b"\x1f\x8b"]
)
def test_any_other_file_is_published_as_it_is(course, data):
    assert published(course, data) == data


def test_a_rebuild_takes_cleaned_files_from_the_cache_without_pillow(course):
    course.write("p.jpg", PHOTO)
    course.write("../templates/p.jpg", private(scene(8, 8), "JPEG", 1))
    course.write("../templates/custom.css", "a { background: url(p.jpg) }")
    course.write("table.csv", "a,b")
    course.build(text := f"![](p.jpg) ![]({EMBEDDED}) [Table](table.csv)")
    course.write("index.md", f"{text} Edited.")
    command = [sys.executable, "-X", "importtime", ROOT / "build.py", *course.arguments()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "jinja2" in imports and "PIL" not in imports
