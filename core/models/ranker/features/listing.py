"""Whether a candidate is in the word lists."""

import numpy as np

from core.i18n import _
from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker.features.columns import POS_NUMBERS, entry_columns
from core.models.ranker.features.group import Columns, Explained, FeatureGroup, Finding
from core.models.ranker.pool import Pool
from core.models.tagging.lattice import IMPOSSIBLE
from core.softmax import log_softmax


def _columns(pool: Pool, table: HashTable) -> Columns:
    joined = pool.runs > 1
    entries = lexicon.look_up(pool.shortlist.hashes) * ((pool.lengths > 1) & pool.shortlist.used)[..., None]
    listed, frequency = lexicon.is_listed(entries), entries[..., lexicon.FREQUENCY]
    yield from entry_columns(entries, ("n", "v", "j", "nr", "ns", "nt", "nz", "vn"))
    yield entries[..., lexicon.AS_PREFIX]
    yield entries[..., lexicon.AS_SUFFIX]
    yield listed & joined
    yield listed * pool.lengths
    yield frequency * joined
    yield (entries[..., lexicon.HEADWORD] > 0) & joined
    yield listed * (frequency.astype(np.float32) - pool.batch.whole_entries[..., lexicon.FREQUENCY])
    probabilities = np.exp(log_softmax(np.where(pool.masks > 0, pool.shortlist.scores, IMPOSSIBLE))) * listed
    yield (probabilities * joined).sum(axis=1, keepdims=True)
    yield (probabilities * ~joined).sum(axis=1, keepdims=True)
    yield (listed & joined).sum(axis=1, keepdims=True)
    yield (entries[..., lexicon.POS] == POS_NUMBERS["j"]).any(axis=1, keepdims=True)


def _explain(explained: Explained) -> Finding:
    pool, slot, abbreviation, *_tables = explained
    entries = lexicon.look_up(pool.shortlist.hashes)[0]
    listed = lexicon.is_listed(entries) & pool.shortlist.used[0] & (pool.lengths[0] > 1)
    if abbreviation is None:
        if (listed & (pool.runs[0] > 1)).any():
            return Finding(_("A likely shortening of it is in the dictionary."), supports=False)
        return Finding(_("No likely shortening of it is in the dictionary."))
    if not listed[slot]:
        text = _("“{abbreviation}” is not in the dictionary.")
    elif entries[slot, lexicon.POS] == POS_NUMBERS["j"]:
        text = _("The dictionary lists “{abbreviation}” as an abbreviation.")
    else:
        text = _("“{abbreviation}” is a word in the dictionary.")
    return Finding(text.format(abbreviation=abbreviation), bool(listed[slot]))


GROUP = FeatureGroup("listing", _columns, _explain)
