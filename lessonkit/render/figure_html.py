"""A figure's HTML, and the files that go with it."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from lessonkit.computed import Computed
from lessonkit.model import FigureBlock
from lessonkit.render.addresses import Relative
from lessonkit.render.data_files import data_file, published_data
from lessonkit.render.single_file import Pictures
from lessonkit.render.theme import Theme

INLINE_TABLE = 3_000  # characters; a longer frame table is fetched when its figure nears


class Setting(NamedTuple):
    """What a figure's page adds to it."""

    caption: str
    anchors: tuple[str, ...]  # such as `shapes?k=6`, for the links that set it
    macros: tuple[tuple[str, str], ...]


class RenderedFigure(NamedTuple):
    html: str
    files: Mapping[str, bytes]


def render_figure(
    block: FigureBlock,
    computed: Computed,
    setting: Setting,
    addresses: Relative,
    theme: Theme,
    pictures: Pictures | None,
) -> RenderedFigure:
    """`pictures` are those of a single file. Raises ContentError."""
    from lessonkit.render.figures import FigureView  # an edit to prose never pays for it

    spec, batch = block.spec, None
    above = pictures.newly_named() if pictures else []
    figure = FigureView(spec, computed, addresses, dict(setting.macros))
    if pictures:
        pictures.newly_named()  # the other frames come at the file's end
        batch = pictures.take([*above, *figure.first_images()])
    with theme.noting_files() as files:
        html = theme.render(
            "figure.html",
            id=spec.id,
            number=block.number,
            caption=Markup(setting.caption),
            data_file=data_file(spec),
            addresses=addresses,
            anchors=setting.anchors,
            figure=figure,
            script=figure.script | placed(figure.frame_table.packed(), addresses, theme),
            batch=batch,
        )
    if not pictures:  # a single file is rendered after its page, which has made this
        files[data_file(spec)] = json.dumps(published_data(spec, computed.data)).encode()
    return RenderedFigure(html, files)


def placed(table: object, addresses: Relative, theme: Theme) -> dict[str, object]:
    """The frame table itself, or the address of a script that holds it."""
    if not addresses.embedded:
        # In ASCII, since a host may say that scripts are in another encoding.
        text = json.dumps(table, separators=(",", ":"))
        if len(text) > INLINE_TABLE:
            script = f"document.currentScript.table={text}".encode()
            return {"file": addresses.resource(theme.publish(script, ".js", lambda: script))}
    return {"table": table}
