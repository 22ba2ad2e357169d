"""The default model: a CRF proposes candidates, and a network ranks them."""
