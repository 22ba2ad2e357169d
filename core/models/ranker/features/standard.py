"""The feature groups that the ranker uses. If they or their order change, raise its version in `kinds`."""

from core.models.ranker.features import analogy, crf_scores, edges, embeddings, listing, parts, shape, usage
from core.models.ranker.features.group import FeatureSet

STANDARD_FEATURES = FeatureSet(
    (
        crf_scores.GROUP,
        shape.GROUP,
        edges.GROUP,
        listing.GROUP,
        parts.GROUP,
        embeddings.GROUP,
        usage.GROUP,
        analogy.GROUP,
    )
)
