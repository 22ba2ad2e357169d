"""Reading and writing lists of terms. `table.read_term_list` reads; `export.write_terms` writes."""
