"""The charts of the Patterns page and of the report. `source` says what was counted."""

from collections.abc import Sequence

from core.analysis import patterns
from core.analysis.charts import Chart, Figure, TableChart, bar_chart
from core.analysis.patterns import TermAnswer
from core.i18n import _, run_on
from core.parts_of_speech import part_of_speech_name
from core.percentages import percent
from core.structures import classes_of, lengths_of


def tag_pattern_chart(
    entries: Sequence[TermAnswer], source: str, length: int | None = None, shortened_to: int | None = None
) -> TableChart:
    note = _("{source}: P is kept, S is skipped, and N is no abbreviation.").format(source=source)
    title = _("Tag patterns")
    if length:
        title = _("Tag patterns of {length}-character terms").format(length=length)
    if shortened_to:
        title = _("{title}, shortened to {count}").format(title=title, count=shortened_to)
    return bar_chart(title, note, _("Pattern"), patterns.tag_patterns(entries, length, shortened_to))


def word_chart(entries: Sequence[TermAnswer], source: str, word: str) -> TableChart:
    note = _("{source}: wherever it occurs in an abbreviated term.").format(source=source)
    title = _("How “{word}” is shortened").format(word=word)
    return bar_chart(title, note, _("Becomes"), patterns.word_shortenings(entries, word))


def structure_chart(entries: Sequence[TermAnswer], source: str, by_class: bool) -> TableChart:
    rows = [
        [
            Figure(share.label),
            Figure(percent(share.count, share.total), share.term_ids, is_percent=True),
            Figure(share.count, share.term_ids),
            Figure(percent(null.count, null.total), null.term_ids, is_percent=True),
            Figure(usual.label if usual else ""),
            Figure(usual.count, usual.term_ids) if usual else Figure(None),
        ]
        for share, null, usual in patterns.structures(entries, classes_of if by_class else lengths_of)
    ]
    title = _("Word structures, by part of speech") if by_class else _("Word structures, by length")
    note = _("{source}: each answer counts once.").format(source=source)
    if by_class:
        tags = dict.fromkeys(tag for row in rows[:10] for tag in row[0].text.split("+"))
        note = run_on(note, ", ".join(f"{tag} {part_of_speech_name(tag)}" for tag in tags))
    header = [_("Structure"), _("Share"), _("Count"), "NULL", _("Usual tags"), _("Times")]
    return TableChart(title, note, header, rows)


def fixed_charts(entries: Sequence[TermAnswer], source: str) -> list[Chart]:
    in_abbreviations = _("{source}: characters of abbreviated terms.").format(source=source)
    every_answer = _("{source}: each answer counts once.").format(source=source)
    repeats = _(
        "So does a row that is repeated, which is why the PKU corpus's 10,786 rows make 10,739 entries."
    )
    statistics = [
        [Figure(name), Figure(value, ids or ())]
        for name, value, ids in patterns.corpus_statistics(entries)
        if entries
    ]
    texts = {entry.term_id: entry.text for entry in entries}
    shared = [
        [
            Figure(bar.label),
            Figure("、".join(sorted(map(texts.__getitem__, bar.term_ids)))),
            Figure(bar.count, bar.term_ids),
        ]
        for bar in patterns.shared_abbreviations(entries)
    ]
    return [
        *(structure_chart(entries, source, by_class) for by_class in (False, True)),
        bar_chart(
            _("Characters kept, by position in the word"),
            in_abbreviations,
            _("Position"),
            patterns.kept_by_position(entries),
        ),
        bar_chart(
            _("Characters kept, by part of speech"),
            in_abbreviations,
            _("Part of speech"),
            patterns.kept_by_part_of_speech(entries),
        ),
        bar_chart(_("NULL rate by length"), every_answer, _("Characters"), patterns.null_by_length(entries)),
        bar_chart(
            _("NULL rate by last word"), every_answer, _("Last word"), patterns.null_by_last_word(entries)
        ),
        TableChart(
            _("Abbreviations shared by several forms"),
            every_answer,
            [_("Abbreviation"), _("Stands for"), _("Count")],
            shared,
        ),
        TableChart(
            _("Corpus statistics"), run_on(every_answer, repeats), [_("Measure"), _("Value")], statistics
        ),
    ]
