"""A static site generator for interactive lessons. `pipeline.build` is the place to start."""
