"""What a built chart shows."""

from xml.etree import ElementTree


def whole(course, frame, panel=None, id="f"):
    """A frame's layers as one SVG."""
    data, panel = course.data(id), panel or next(iter(frame["images"]))
    names = (
        data["backdrops"].get(panel),
        frame["images"][panel],
        data.get("overlays", {}).get(panel),
    )
    return f"<svg>{''.join(course.page(name) for name in names if name)}</svg>"


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]
