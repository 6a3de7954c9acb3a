"""Build content/ into output/. `python build.py --help` lists the other commands."""

if __name__ == "__main__":
    from lessonkit.cli import launch

    raise SystemExit(launch())
