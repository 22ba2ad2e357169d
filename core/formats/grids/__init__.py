"""The one table reader: any file as numbered rows of cells. `catalogue` lists the formats."""
