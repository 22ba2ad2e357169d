"""Writing terms and sheets to files. `export` lists the formats."""
