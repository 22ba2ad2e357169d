"""Abbreviation predictors. `catalogue` trains and loads them; `base` is their interface."""
