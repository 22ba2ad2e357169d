"""Word segmenters. `catalogue` loads them; `base` is their interface."""
