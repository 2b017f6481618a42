"""One file for each table of docs/speed.md."""
