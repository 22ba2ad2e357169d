"""Generating segmented sentences from parallel text.

The corpus is streamed once, or twice if its words have to be counted first.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from core.chinese import simplified
from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.segmentation.compounds import compound_parts
from core.segmentation.discovery import WordCounts
from core.segmentation.lexicon import Lexicon, cedict_words
from core.segmentation.readers.glossaries import read_glossary
from core.segmentation.readers.pairs import SentencePair
from core.segmentation.readers.parallel import read_parallel
from core.segmentation.readers.word_lists import read_synonyms, read_words
from core.segmentation.recipe import Recipe
from core.segmentation.report import (
    MAX_ALTERNATIVES_LISTED,
    MAX_SPANS_LISTED,
    CompetingSpan,
    GenerationReport,
    SkippedRow,
)
from core.segmentation.resolver import Resolution, Resolver, SpanDecision, certain_words
from core.segmentation.translations import Translations
from core.segmentation.units import offsets_of

# Each listed span carries its sentence pair, so very long ones would swell the report.
_MAX_LISTED_PAIR_LENGTH = 5000


def write_segmented(recipe: Recipe, out: TextIO, report: Reporter = silent) -> GenerationReport:
    result = GenerationReport()
    resolver = build_resolver(recipe, result, report)
    listed: set[object] = set()
    for row in _rows(recipe, _("Segmenting the corpus"), report):
        if isinstance(row, SkippedRow):
            result.skip(row)
            continue
        resolution = resolver.resolve(row.chinese, row.english)
        result.pairs += 1
        for words in resolver.segmentations(resolution, recipe.max_lines):
            out.write(" ".join(words) + "\n")
            result.lines += 1
            result.words += len(words)
        for decision in resolution.decisions:
            result.decided[decision.decider] += 1
            if len(listed) < MAX_SPANS_LISTED and len(row.chinese + row.english) <= _MAX_LISTED_PAIR_LENGTH:
                start, path = decision.kept.start, next(decision.kept.paths())
                outcome = (
                    *resolution.keys[start : path[-1]],
                    decision.decider,
                    *(end - start for end in path),
                )
                if outcome not in listed:
                    listed.add(outcome)
                    result.spans.append(_describe(row, resolution, decision, resolver))
    return result


def build_resolver(recipe: Recipe, result: GenerationReport, report: Reporter = silent) -> Resolver:
    """Read the lexicons, and count the corpus if need be. Skipped rows and new words go into `result`."""
    if not recipe.corpora:
        raise UserError(_("Choose a file of parallel text."))
    report(Progress(_("Reading the lexicons")))
    glossary = []
    for path in recipe.glossaries:
        entries, skipped = read_glossary(path)
        glossary += entries
        for row in skipped:
            result.skip(row)
    synonyms = [group for path in recipe.synonyms for group in read_synonyms(path)]
    professional = frozenset(map(simplified, read_words(recipe.professional_words)))
    general = read_words(recipe.general_words).union(chinese for _english, chinese in glossary)
    own = professional.union(map(simplified, general))
    words = own.union(cedict_words()) if recipe.use_cedict else own
    if not words:
        raise UserError(_("Without CC-CEDICT, give a word list or a glossary of your own."))
    lexicon = Lexicon(words)
    counts: Counter[str] = Counter()
    if recipe.tie_break or recipe.discover:
        counted = WordCounts(recipe.discover)
        for pair in _rows(recipe, _("Counting words"), report):
            if isinstance(pair, SentencePair):
                counted.add(certain_words(lexicon, pair.chinese))
        result.discovered = counted.discovered()
        lexicon.add(result.discovered)
        counts = counted.words + Counter(result.discovered)
    translations = Translations(glossary, synonyms, recipe.use_cedict) if recipe.data == "a" else None
    compounds = compound_parts(own) if recipe.split_compounds else {}
    return Resolver(lexicon, translations, professional, counts if recipe.tie_break else None, compounds)


def _rows(recipe: Recipe, stage: str, report: Reporter) -> Iterator[SentencePair | SkippedRow]:
    for done, corpus in enumerate(recipe.corpora):

        def on_progress(share: float, done: int = done) -> None:
            report(Progress(stage, (done + share) / len(recipe.corpora)))

        yield from read_parallel(corpus, on_progress)


def _describe(
    pair: SentencePair, resolution: Resolution, decision: SpanDecision, resolver: Resolver
) -> CompetingSpan:
    offsets = offsets_of(resolution.keys)
    first, last = decision.lattice.start, decision.lattice.end

    def spelled(paths: Iterator[list[int]]) -> list[list[str]]:
        return [
            [
                pair.chinese[offsets[start] : offsets[end]]
                for start, end in zip([first, *path], path, strict=False)
            ]
            for path in islice(paths, MAX_ALTERNATIVES_LISTED)
        ]

    kept = spelled(decision.kept.paths())
    others = [words for words in spelled(decision.lattice.paths()) if words not in kept]
    return CompetingSpan(
        *pair,
        start=offsets[first],
        end=offsets[last],
        alternatives=(kept + others)[:MAX_ALTERNATIVES_LISTED],
        kept=kept,
        decider=decision.decider,
        clues=resolver.clues(decision, kept[0], others, pair.english),
    )
