"""Tags, models, scoring, file formats and segmentation, with no Qt and no SQL."""
