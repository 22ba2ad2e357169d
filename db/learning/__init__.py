"""A project's models and segmenters: storing, training, predicting and comparing."""
