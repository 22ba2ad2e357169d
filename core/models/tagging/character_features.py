"""The features of each character, for the linear taggers. Saved models depend on their order."""

import numpy as np

from core.models import lexicon
from core.models.hashing import code_point_rows, combine, keys_of
from core.models.tagging.batch import Batch, sequence_hash, shifted

Template = tuple[np.ndarray, ...]

_NUMERALS = code_point_rows(["0123456789０１２３４５６７８９〇零一二两三四五六七八九十百千万亿"])
_ORGANISATION_SUFFIXES = code_point_rows(["会局部厅处科所院校厂司社团队站馆署委办行店组室台盟党"])
_PLACE_SUFFIXES = code_point_rows(["国省市县区州乡镇村旗街路岛山河湖江海港湾"])


def feature_keys(batch: Batch, feature_set: str) -> np.ndarray:
    """Return each character's hashed features, as (templates, forms, characters)."""
    if feature_set not in batch.feature_keys:
        batch.feature_keys[feature_set] = _keys(batch, feature_set)
    return batch.feature_keys[feature_set]


def _keys(batch: Batch, feature_set: str) -> np.ndarray:
    templates = [template for group in FEATURE_SETS[feature_set] for template in group(batch)]
    hashes = np.empty((len(templates), batch.size, batch.length), np.uint64)
    for number, template in enumerate(templates):
        hashes[number] = combine(*template, number + 1)
    return keys_of(hashes)


def is_numeral(batch: Batch) -> np.ndarray:
    return (batch.characters[..., None] == _NUMERALS).any(axis=-1)


def _paper(batch: Batch) -> list[Template]:
    here = batch.characters
    before, after = shifted(here, -1), shifted(here, 1)
    return [
        (before,),
        (here,),
        (after,),
        (shifted(here, -2), before),
        (before, here),
        (here, after),
        (is_numeral(batch),),
        ((here[..., None] == _ORGANISATION_SUFFIXES).any(axis=-1),),
        ((here[..., None] == _PLACE_SUFFIXES).any(axis=-1),),
        (batch.begins_word,),
        (batch.pos,),
    ]


def _place_in_word(batch: Batch) -> np.ndarray:
    return np.minimum(batch.word_length, 6) * 8 + np.where(batch.ends_word, 7, np.minimum(batch.offset, 4))


def _words(batch: Batch) -> list[Template]:
    here, word, pos = batch.characters, batch.word, batch.pos
    place = _place_in_word(batch)
    before, after = np.minimum(batch.words_before, 3), np.minimum(batch.words_after, 4)
    to_end = batch.length - batch.position
    last_word, last_character = word[:, -1:], here[:, -1:]
    return [
        (place,),
        (word, batch.offset),
        (word,),
        (word, batch.offset, before > 0, after > 0),
        (here, batch.begins_word, batch.ends_word),
        (here, to_end == 1, batch.position == 0),
        (batch.spans[2],),
        (shifted(batch.spans[2], -1),),
        (shifted(batch.spans[1], 1),),
        (pos, place),
        (pos, before, after > 0),
        (place, before, after),
        (batch.position, to_end),
        (batch.of_previous_word(word), place),
        (batch.of_next_word(word), place),
        (batch.of_previous_word(pos), pos, batch.begins_word),
        (batch.of_next_word(pos), pos, batch.ends_word),
        (batch.of_previous_word(batch.word_length), batch.of_next_word(batch.word_length), place),
        (last_word, after, batch.begins_word),
        (last_word, before, pos),
        (last_character, np.minimum(to_end, 8)),
        (last_character, place),
        (pos[:, :1], pos[:, -1:], before, batch.begins_word),
        (sequence_hash(batch.begins_word), batch.position, to_end),
    ]


def _word_lists(batch: Batch) -> list[Template]:
    place = _place_in_word(batch)
    spans, word, whole = batch.span_entries, batch.word_entries, batch.whole_entries
    listed = lexicon.is_listed(spans)
    starting = sum(listed[extra] << extra for extra in range(1, len(listed)))
    ending = sum(shifted(listed[extra], -extra) << extra for extra in range(1, len(listed)))
    pair, character = spans[1, ..., lexicon.FREQUENCY] // 6, spans[0].astype(np.int64)
    frequency = character[..., lexicon.FREQUENCY]
    abbreviating = character[..., lexicon.IN_ABBREVIATIONS]
    # A two-character word usually keeps the rarer, or the more often abbreviated, of its characters.
    over_partner = np.clip((character - _of_partner(batch, character)) // 3, -3, 3)
    return [
        (np.asarray(starting), shifted(np.asarray(ending), -1)),
        (np.asarray(ending), place),
        (pair, shifted(pair, -1), place),
        (word[..., lexicon.FREQUENCY] // 4, place),
        (word[..., lexicon.FREQUENCY] // 6, word[..., lexicon.HEADWORD], batch.pos),
        (word[..., lexicon.AS_PREFIX] // 3, word[..., lexicon.AS_SUFFIX] // 3, batch.begins_word),
        (whole[..., lexicon.POS], whole[..., lexicon.HEADWORD], batch.begins_word),
        (frequency // 3, batch.begins_word),
        (abbreviating // 2, batch.begins_word),
        (character[..., lexicon.POS], place),
        (over_partner[..., lexicon.FREQUENCY], place),
        (over_partner[..., lexicon.IN_ABBREVIATIONS], place),
        (over_partner[..., lexicon.AS_PREFIX], over_partner[..., lexicon.AS_SUFFIX], batch.begins_word),
    ]


def _character_classes(batch: Batch) -> list[Template]:
    """Return features of character classes, which also apply to characters that training never saw."""
    place, character, word = _place_in_word(batch), batch.span_entries[0], batch.word_entries
    coarse, fine = character[..., lexicon.COARSE_CLASS], character[..., lexicon.FINE_CLASS]
    same = batch.characters[:, :, None] == batch.characters[:, None]
    repeated = np.triu(same, 1).any(axis=2) + 2 * np.tril(same, -1).any(axis=2)
    return [
        (coarse, place),
        (fine, batch.begins_word, batch.ends_word),
        (coarse, _of_partner(batch, coarse), batch.begins_word),
        (coarse, shifted(coarse, 1)),
        (fine, np.minimum(batch.words_before, 2), batch.words_after > 0),
        (fine[:, -1:], np.minimum(batch.length - batch.position, 6)),
        (word[..., lexicon.FIRST_BIAS_IN_COMPOUNDS], place),
        (word[..., lexicon.FIRST_BIAS_IN_CLIPPINGS], place),
        (repeated, _of_partner(batch, repeated), place),
    ]


def _word_contexts(batch: Batch) -> list[Template]:
    word, pos, offset = batch.word, batch.pos, batch.offset
    return [
        (word, offset, batch.of_next_word(word)),
        (word, offset, batch.of_previous_word(word)),
        (word, offset, word[:, -1:]),
        (word, offset, np.minimum(batch.words_before + batch.words_after, 4)),
        (pos, _place_in_word(batch), batch.of_next_word(pos), batch.of_previous_word(pos)),
        (batch.characters, pos),
    ]


def _of_partner(batch: Batch, values: np.ndarray) -> np.ndarray:
    """Return the value of the next character or, at the end of a word, of the one before."""
    ends_word = batch.ends_word.reshape(*values.shape[:2], *[1] * (values.ndim - 2))
    return np.where(ends_word, shifted(values, -1), shifted(values, 1))


FEATURE_SETS = {
    "paper": (_paper,),
    "words": (_paper, _words),
    "ranker": (_paper, _words, _word_lists, _character_classes, _word_contexts),
}
