"""Pictures as people bring them: the levels that a viewer shows, or a fault that says why not."""

import io
import struct
import warnings
import zlib
from itertools import accumulate

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, PngImagePlugin, TiffImagePlugin
from support import figure

from lessonkit.faults import ContentError, OptionError, Place
from lessonkit.figures.read.image import check_image, read_image
from lessonkit.notes import taking_notes
from lessonkit.pictures.cleaning import clean_file
from lessonkit.store import Store

SECRET = "Secret Camera"
# How a camera stores an upright picture under each EXIF orientation.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.fixture
def read(course):
    return lambda data, **options: read_image(course.write("p.img", data), **options)


def without_metadata(file):
    return clean_file(file, Place(file), Store(file.parent)).content.read()


def scene(rows=32, columns=48):
    """Smooth colours with no symmetry."""
    y, x = np.ogrid[0 : 1 : rows * 1j, 0 : 1 : columns * 1j]
    channels = np.broadcast_arrays(230 * x * y, 40 + 200 * y, 250 - 180 * x)
    return np.dstack([channel.astype(np.uint8) for channel in channels])


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)


def grey(pixels):
    return np.asarray(Image.fromarray(pixels).convert("L")).astype(float)


def saved(picture, kind="PNG", **options):
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    tags[ExifTags.Base.Make] = SECRET
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: SECRET}
    return tags.tobytes()


def png(width, depth, color_type, row, key=b"", height=1):
    """A PNG of a sort that Pillow does not write."""
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0),
        **({b"tRNS": key} if key else {}),
        b"IDAT": zlib.compress(b"\0" + row),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)
        for name, data in chunks.items()
    )


def tiff(pixels, planar=False, deflated=False, inverted=False):
    """A TIFF of a sort that Pillow does not write, in the byte order of `pixels`."""
    order = ">" if pixels.dtype.byteorder == ">" else "<"
    strips = [plane.tobytes() for plane in (np.moveaxis(pixels, 2, 0) if planar else [pixels])]
    strips = [zlib.compress(strip) for strip in strips] if deflated else strips
    tags = TiffImagePlugin.ImageFileDirectory_v2(prefix=b"MM" if order == ">" else b"II")
    tag, channels = ExifTags.Base, 3 if pixels.ndim == 3 else 1
    tags[tag.ImageLength], tags[tag.ImageWidth] = pixels.shape[:2]
    tags[tag.BitsPerSample] = (8 * pixels.itemsize,) * channels
    tags[tag.SampleFormat] = (" uif".index(pixels.dtype.kind),) * channels
    tags[tag.SamplesPerPixel], tags[tag.PlanarConfiguration] = channels, 1 + planar
    tags[tag.PhotometricInterpretation] = 2 if channels == 3 else int(not inverted)
    tags[tag.Compression] = 8 if deflated else 1
    tags[tag.StripByteCounts] = tuple(map(len, strips))
    tags[tag.StripOffsets] = tuple(accumulate(map(len, strips[:-1]), initial=0))
    tags.save(stream := io.BytesIO())
    return stream.getvalue() + b"".join(strips)


def words(*values):
    return struct.pack(f">{len(values)}H", *values)


def swapped_profile():
    """sRGB with its red and blue primaries exchanged."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def assert_close(found, wanted, within):
    assert found.shape == wanted.shape
    assert np.abs(found - wanted.astype(float)).max() <= within


@pytest.mark.parametrize(
    ("name", "kind", "options", "within"),
    [
        ("p.png", "PNG", {}, 0),
        ("p.JPG", "JPEG", {"quality": 98, "subsampling": 0}, 4),
        ("p.jpeg", "JPEG", {"quality": 98, "subsampling": 0, "progressive": True}, 4),
        ("p.webp", "WEBP", {"lossless": True}, 0),
        ("p.TIF", "TIFF", {"compression": "tiff_lzw"}, 0),
        ("p.bmp", "BMP", {}, 0),
        ("misnamed.jpg", "PNG", {}, 0),
    ],
)
def test_each_format_gives_its_levels(course, name, kind, options, within):
    file = course.write(name, saved(scene(), kind, **options))
    assert_close(read_image(file), grey(scene()), within)
    assert_close(read_image(file, color=True), scene(), within)


@pytest.mark.parametrize("kind", ["GIF", "MPO", "TIFF", "PNG"])
def test_of_several_frames_the_first_is_read(read, kind):
    first, second = (Image.new("RGB", (8, 8), (level,) * 3) for level in (60, 200))
    assert (read(saved(first, kind, save_all=True, append_images=[second])) == 60).all()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("turn", STORED)
def test_a_turned_photo_is_upright(read, kind, turn):
    data = saved(
        STORED[turn](scene()),
        kind,
        exif=exif(turn),
        **{"JPEG": {"quality": 98}, "WEBP": {"lossless": True}}.get(kind, {}),
    )
    assert_close(read(data), grey(scene()), 3 if kind == "JPEG" else 0)


@pytest.mark.parametrize("turn", [1, 3, 6, 8])
def test_a_large_jpeg_is_decoded_small_and_still_lines_up(read, turn):
    stripes = (np.indices((1801, 2403)).sum(axis=0) // 150 % 2 * 255).astype(np.uint8)
    data = saved(STORED[turn](stripes), "JPEG", exif=exif(turn), quality=95)
    exact = np.asarray(Image.fromarray(stripes).resize((16, 12), Image.Resampling.BOX))
    assert_close(read(data, size=16), exact, 12)


def test_broken_exif_and_profiles_are_passed_over_quietly(read):
    data = saved(scene(), exif=b"Exif\0\0II*\0\x08\0\0\0\xff\xff", icc_profile=b"broken")
    with warnings.catch_warnings(action="error"):
        assert_close(read(data), grey(scene()), 0)


def test_a_colour_profile_is_applied(read):
    data = saved(scene(), icc_profile=swapped_profile())
    assert_close(read(data, color=True), scene()[..., ::-1], 1)
    assert_close(read(data), grey(scene()[..., ::-1]), 1)


def row(*pixels, dtype=np.uint8):
    return Image.fromarray(np.array([pixels], dtype=dtype))


def with_palette():
    image = row(0, 1, 2)
    image.putpalette([0, 0, 0, 255, 0, 0, 100, 100, 100])
    return image


def cmyk():
    return Image.frombytes("CMYK", (3, 1), bytes([0, 0, 0, 0, 0, 0, 0, 255, 0, 255, 255, 0]))


LEVELS = {
    "alpha": (saved(row((0, 0, 0, 0), (0, 0, 0, 128), (255, 0, 0, 255))), [255, 127, 76]),
    "grey alpha": (saved(row((0, 0), (0, 128), (9, 255))), [255, 127, 9]),
    "WebP alpha": (saved(row((0, 0, 0, 0), (9, 9, 9, 255)), "WEBP", lossless=True), [255, 9]),
    "palette": (saved(with_palette()), [0, 76, 100]),
    "palette alpha": (saved(with_palette(), transparency=b"\x80\0\xff"), [127, 255, 100]),
    "GIF key": (saved(with_palette(), "GIF", transparency=0), [255, 76, 100]),
    "grey key": (saved(row(7, 8), transparency=7), [255, 8]),
    "colour key": (saved(row((1, 2, 3), (2, 2, 3)), transparency=(1, 2, 3)), [255, 2]),
    "1-bit": (png(2, 1, 0, b"\x40"), [0, 255]),
    "1-bit key": (png(2, 1, 0, b"\x40", words(0)), [255, 255]),
    "2-bit key": (png(3, 2, 0, bytes([0b00011000]), words(1)), [0, 255, 170]),
    "4-bit key": (png(2, 4, 0, b"\x12", words(2)), [17, 255]),
    "16-bit": (png(4, 16, 0, words(0, 200, 25700, 65535)), [0, 1, 100, 255]),
    "dark 16-bit": (png(2, 16, 0, words(0, 255)), [0, 1]),
    "16-bit key": (png(2, 16, 0, words(2570, 2571), words(2570)), [255, 10]),
    "16-bit alpha": (png(2, 16, 4, words(0, 0, 2570, 65535)), [255, 10]),
    "16-bit colour key": (
        png(2, 16, 2, words(*[2570] * 5, 2571), words(2570, 2570, 2570)),
        [255, 10],
    ),
    "16-bit TIFF": (saved(row(0, 25700, dtype="<u2"), "TIFF"), [0, 100]),
    "big-endian TIFF": (saved(row(0, 25700, dtype=">u2"), "TIFF"), [0, 100]),
    "float TIFF": (saved(row(0, 0.2, 1.01, np.nan, dtype="f4"), "TIFF"), [0, 51, 255, 0]),
    "float TIFF to 255": (saved(row(3, 200, dtype="f4"), "TIFF"), [3, 200]),
    "signed TIFF": (saved(row(-1000, 0, 4000, dtype="i4"), "TIFF"), [0, 51, 255]),
    "small floats": (tiff(np.array([[0, 0.0002, 0.001]], "f4")), [0, 51, 255]),
    "floats to 2": (tiff(np.array([[0, 0.4, 2]], "f4")), [0, 51, 255]),
    "floats about 0": (tiff(np.array([[-0.2, 0, 0.8]], "f4")), [0, 51, 255]),
    "floats far from 0": (tiff(np.array([[200, 201, 205]], "f4")), [0, 51, 255]),
    "one float": (tiff(np.array([[0.2, 0.2]], "f4")), [51, 51]),
    "one large float": (tiff(np.array([[900, 900]], "f4")), [255, 255]),
    "inverted floats": (tiff(np.array([[0, 0.2, 1]], "f4"), inverted=True), [255, 204, 0]),
    "big-endian floats": (tiff(np.array([[0, 0.2, 1]], ">f4")), [0, 51, 255]),
    "uint32": (tiff(np.array([[0, 8e8, 4e9]], "u4")), [0, 51, 255]),
    "int8": (tiff(np.array([[-100, -60, 100]], "i1")), [0, 51, 255]),
    "planes": (tiff(np.array([[[255, 0, 0], [9, 9, 9]]], "u1"), planar=True), [76, 9]),
    "16-bit planes": (
        tiff(np.array([[[65535, 0, 0], [2570] * 3]], "u2"), planar=True, deflated=True),
        [76, 10],
    ),
    "CMYK": (saved(cmyk(), "TIFF"), [255, 0, 76]),
    "CMYK JPEG": (saved(cmyk(), "JPEG", quality=100), [255, 0, 76]),
}


@pytest.mark.parametrize("name", LEVELS)
def test_each_sort_of_pixel_is_what_a_viewer_shows_on_white(read, name):
    data, levels = LEVELS[name]
    assert read(data).tolist() == [levels]
    assert grey(read(data, color=True).astype(np.uint8)).tolist() == [levels]


@pytest.mark.parametrize(
    ("shape", "size", "wanted"),
    [
        ((300, 600), 256, (128, 256)),
        ((600, 400), 100, (100, 67)),
        ((20, 30), 1024, (20, 30)),
        ((1, 5000), 256, (1, 256)),
        ((5000, 1), 256, (256, 1)),
        ((1, 1), 256, (1, 1)),
    ],
)
def test_size_is_the_longest_side_and_never_enlarges(read, shape, size, wanted):
    levels = read(saved(np.full(shape, 90, np.uint8)), size=size)
    assert levels.shape == wanted and levels.dtype == np.float64 and (levels == 90).all()


def test_shrinking_averages_boxes_to_whole_levels(read):
    pixels = noise(1200, 1200)  # more than one band
    levels = read(saved(pixels, "BMP"), size=300)
    assert_close(levels, pixels.reshape(300, 4, 300, 4).mean(axis=(1, 3)), 1)
    assert (levels == levels.round()).all()


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (LEVELS["floats to 2"][0], ["its values are stretched, so that 0 is black and 2 is white"]),
        (LEVELS["float TIFF"][0], ["1 pixel without a finite value: NaN is black"]),
        (LEVELS["float TIFF to 255"][0], []),
        (
            saved(scene(), "TIFF", append_images=[row(1)]),
            ["only the first of this file's frames or pages is read"],
        ),
    ],
    ids=["stretched", "NaN", "as it is", "pages"],
)
def test_a_choice_that_the_reader_made_is_noted(read, data, said):
    with taking_notes() as notes:
        read(data)
    assert [note.message.removeprefix("note: ") for note in notes] == said


# Faults and limits


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (tiff(np.ones((2, 2, 3), "u2"), planar=True), "separate planes"),
        (tiff(np.ones((2, 2), ">f4"), deflated=True), "big-endian"),
        (tiff(np.ones((2, 2), ">i2"), deflated=True), "big-endian"),
    ],
    ids=["planar", "float", "signed"],
)
def test_a_tiff_that_would_be_misread_is_refused(read, data, cause):
    with pytest.raises(ContentError, match=f"p.img: this TIFF .*{cause}"):
        read(data)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP"])
@pytest.mark.parametrize("kept", [20, 1500])
def test_a_file_cut_short_is_a_fault(course, kind, kept):
    file = course.write("p.img", saved(noise(64, 64, 3), kind)[:kept])
    for reader in [read_image] if kind == "BMP" else [read_image, without_metadata]:
        with pytest.raises(ContentError, match=f"p.img: this {kind} file is cut short"):
            reader(file)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html><svg></svg>Not found</html>", "not an image"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC pictures are not read"),
        (b'<?xml version="1.0"?>\n<svg/>', "SVG pictures are not read"),
        (b"%PDF-1.7", "PDF"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_the_check_names_the_file_and_the_cause(course, data, cause):
    with pytest.raises(ContentError, match=rf"photo\.jpg: .*{cause}"):
        check_image(course.write("photo.jpg", data))


def test_the_pixel_limit_is_judged_from_the_header_alone(course):
    with warnings.catch_warnings(action="error"):
        check_image(course.write("p.png", png(15_000, 8, 0, b"", height=10_000)))
        for height in (10_001, 1_000_000):
            with pytest.raises(OptionError, match=r"'p\.png' .* 150 megapixels") as caught:
                check_image(course.write("p.png", png(15_000, 8, 0, b"", height=height)))
            assert caught.value.option == "source"


@pytest.mark.parametrize("size", [0, 1025])
def test_size_has_limits(read, size):
    with pytest.raises(OptionError, match="1 to 1024") as caught:
        read(saved(scene()), size=size)
    assert caught.value.option == "size"


# Photos shown in prose


def private(pixels, kind, turn):
    """A file with the secret in every place that its format offers."""
    xmp = f"<x:xmpmeta>{SECRET}</x:xmpmeta>".encode()
    (text := PngImagePlugin.PngInfo()).add_text("Author", SECRET)
    options = {
        "JPEG": {"xmp": xmp, "comment": SECRET},
        "MPO": {"save_all": True, "append_images": [Image.fromarray(pixels)]},
        "PNG": {"pnginfo": text},
        "WEBP": {"xmp": xmp},
        "GIF": {"comment": SECRET},
    }.get(kind, {})
    data = saved(STORED[turn](pixels), kind, exif=exif(turn), **options)
    return data + SECRET.encode() if kind in ("JPEG", "PNG") else data


@pytest.mark.parametrize(
    ("kind", "turn"),
    [("GIF", 1), *((k, t) for k in ["JPEG", "MPO", "PNG", "WEBP", "TIFF"] for t in [1, 3, 6])],
)
def test_a_published_photo_is_upright_and_tells_nothing(course, read, kind, turn):
    file = course.write("photo", private(scene(), kind, turn))
    assert SECRET.encode() in file.read_bytes()
    clean = without_metadata(file)
    assert SECRET.encode() not in clean
    with Image.open(io.BytesIO(clean)) as image:
        assert image.format == kind.replace("MPO", "JPEG")
        assert not {ExifTags.Base.Orientation, ExifTags.IFD.GPSInfo} & set(image.getexif())
    encoded_again = turn > 1 and kind in ("JPEG", "MPO")
    assert_close(read(clean, color=True), read_image(file, color=True), 6 * encoded_again)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("turn", [1, 6])
def test_a_published_photo_keeps_its_colour_profile(course, kind, turn):
    profile = swapped_profile()
    file = course.write("photo", saved(scene(), kind, exif=exif(turn), icc_profile=profile))
    assert Image.open(io.BytesIO(without_metadata(file))).info["icc_profile"] == profile


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("JPEG", {"progressive": True, "restart_marker_blocks": 1}),
        ("PNG", {"save_all": True}),
        ("WEBP", {"save_all": False}),
        ("AVIF", {}),
        ("BMP", {}),
    ],
)
def test_a_file_with_nothing_to_hide_is_copied_whole(course, kind, options):
    data = saved(noise(32, 48, 3), kind, append_images=[Image.fromarray(scene())], **options)
    assert without_metadata(course.write("photo", data)) == data


# Through the build


def rank_k(matrix, k):
    u, s, vt = np.linalg.svd(matrix)
    return u[:, :k] * s[:k] @ vt[:k]


def test_frames_of_a_phone_photo_are_upright_exact_and_tell_nothing(course):
    file = course.write("IMG 1.JPG", private(scene(), "JPEG", 6))
    options = {"size": 24, "steps": 4, "start": 16, "panels": "[reconstruction, original]"}
    course.build(figure("image-rank", source=file.name, **options) + "\n![A](<IMG 1.JPG>)\n")
    data = course.data()
    assert (data["values"]["rows"], data["values"]["columns"]) == (16, 24)
    assert [frame["values"]["k"] for frame in data["frames"]] == [1, 3, 7, 16]
    assert 'value="4"' in course.page().partition('type="range"')[2].partition(">")[0]
    original = course.pixels(data["frames"][0]["images"]["original"])
    assert_close(original, read_image(file, 24), 0)
    for frame in data["frames"]:
        assert list(frame["images"]) == ["reconstruction", "original"]
        wanted = rank_k(original, frame["values"]["k"]).clip(0, 255)
        assert_close(course.pixels(frame["images"]["reconstruction"]), wanted, 0.501)
    assert not any(SECRET.encode() in data for data in course.files().values())


def test_colour_is_one_svd_a_channel_and_three_times_the_storage(course):
    course.write("p.png", saved(pixels := noise(6, 9, 3)))
    course.build(figure("image-rank", source="p.png", color="true"))
    frames = course.data()["frames"]
    assert len(frames) == 6
    for k, frame in enumerate(frames, 1):
        wanted = np.dstack([rank_k(pixels[..., c].astype(float), k) for c in range(3)])
        assert_close(course.pixels(frame["images"]["reconstruction"]), wanted.clip(0, 255), 0.501)
        assert frame["values"]["stored"] == 3 * k * (6 + 9)
        error = np.linalg.norm(pixels - wanted) / np.linalg.norm(pixels.astype(float))
        assert frame["values"]["error"] == pytest.approx(error, abs=1e-9)


@pytest.mark.parametrize(
    ("pixels", "rank"),
    [
        (noise(40, 3), 3),
        (noise(3, 40), 3),
        (noise(1, 40), 1),
        (np.zeros((4, 5), np.uint8), 0),
        (np.full((4, 5), 77, np.uint8), 1),
    ],
    ids=["tall", "wide", "one row", "black", "grey"],
)
def test_odd_pictures_build_with_their_true_rank(course, pixels, rank):
    course.write("p.png", saved(pixels))
    kinds = ["image-rank", "spectrum", "layers"]
    course.build("".join(figure(kind, kind, source="p.png") for kind in kinds))
    for kind in kinds:
        values = course.data(kind)["values"]
        assert (values["rows"], values["columns"], values["rank"]) == (*pixels.shape, rank)
        assert np.allclose(values["singular_values"], np.linalg.svdvals(pixels.astype(float)))
        every_value = [values, *(frame["values"] for frame in course.data(kind)["frames"])]
        assert "None" not in str(every_value)  # as NaN would be written
    assert "nan%" not in course.page().lower()


def test_one_run_reports_every_bad_picture(course):
    course.write("huge.png", png(20_000, 8, 0, b"", height=10_000))
    course.write("cut.jpg", saved(noise(64, 64), "JPEG")[:1500])
    text = figure("spectrum", "a", source="huge.png") + figure("layers", "b", source="cut.jpg")
    cut, huge, size = course.faults(text + figure("image-rank", "c", size=1025))
    assert cut.startswith("cut.jpg: this JPEG file is cut short")
    assert huge.startswith("index.md:3: 'huge.png' is 20,000 × 10,000 pixels")
    assert "size" in size and "1,024" in size
