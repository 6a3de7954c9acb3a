"""The sizes past which input is refused."""

MB = 1_000_000

MARKDOWN_BYTES = 5 * MB
IMAGE_PIXELS = 150_000_000
IMAGE_SIZE = 1024
TABLE_BYTES = 200 * MB
TABLE_ROWS = 1_000_000
TABLE_COLUMNS = 1_000
GROUPS = 12  # of color_by, each with a marker of its own
FRAMES = 2_000
SITE_BYTES = 1_000 * MB  # the most that GitHub Pages publishes


def site_too_large(size: int) -> str:
    return (
        f"the site would be about {size / MB:,.0f} MB, past the limit of {SITE_BYTES // MB:,} MB; "
        "lower a figure's size or steps, or leave out large files"
    )
