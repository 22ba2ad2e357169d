"""Reading and writing lists of terms. `table.open_table` reads; `export.write_terms` writes."""
