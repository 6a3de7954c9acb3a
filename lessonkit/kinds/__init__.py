"""The built-in kinds of figure. They import only `lessonkit.api`, as an author's do."""
