"""One file for each command. Each defines `command`, and imports the library only when run."""
