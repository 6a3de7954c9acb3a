"""Picture files: opening one, and cleaning one that is to be published."""
