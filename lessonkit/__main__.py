"""`python -m lessonkit`, for when the `lessonkit` command is not on the PATH."""

from lessonkit.cli import launch

if __name__ == "__main__":
    raise SystemExit(launch())
