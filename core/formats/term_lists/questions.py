"""Taking the best reading of a list of terms, and asking where another one comes close."""

from core.formats.headers import Role, is_plain_header
from core.formats.ranking import likeliest
from core.formats.term_lists.choices import Choices, LayoutQuestion
from core.formats.term_lists.cues import is_number, is_termlike, likeness
from core.formats.term_lists.readings import Reading
from core.formats.term_lists.separators import separator_titles
from core.i18n import _

_MOST_OPTIONS = 6


def best_reading(readings: list[Reading], choices: Choices) -> tuple[Reading, LayoutQuestion | None]:
    """Return the best reading, and a question on the first matter in which a close one differs from it."""
    best, *close = likeliest(readings, lambda each: each.clues)
    # A reading is no rival if it gives the same terms and answers, or only some of the best one's aliases.
    aliases = {(best.term, (column,)) for column in best.layout.spare_columns}
    close = [each for each in close if (each.term, each.answers) not in aliases]
    rivals = [best, *(each for each in close if each.outcome != best.outcome)]
    if choices.header_row is None and _may_lose_term(best):
        above = (
            each for each in readings if each.frame.grid is best.frame.grid and not each.frame.side_by_side
        )
        rivals += [each for each in above if each.frame.top == best.frame.top - 1][:1]
    if any(each.frame.grid is not best.frame.grid for each in rivals):
        return best, _ask_separator(rivals)
    if choices.term_column is None and not choices.every_cell and _lacks_full_forms(best):
        others = (each for each in readings if each.frame.grid is best.frame.grid and not each.answers)
        return best, _ask_columns([*rivals, *(each for each in others if any(map(is_termlike, each.terms)))])
    if len({each.frame.top for each in rivals if not each.frame.side_by_side}) > 1:
        return best, _ask_top([each for each in rivals if not each.frame.side_by_side])
    return best, _ask_columns(rivals) if len(rivals) > 1 else None


def _may_lose_term(best: Reading) -> bool:
    """Say whether the header is only a guess, so that it could as well be a term and its nickname."""
    frame = best.frame
    if not frame.header or len(frame.roles) > 1 or any(each.names_either for each in frame.headings):
        return False
    heads_numbers = any(len(cells) > 1 and all(map(is_number, cells)) for cells in frame.columns)
    return (
        frame.headings[best.term].role is Role.UNKNOWN
        and is_termlike(frame.names[best.term])
        and not heads_numbers
    )


def _lacks_full_forms(best: Reading) -> bool:
    """Say whether the best reading's terms look like answers, categories or codes, or are every cell."""
    frame, role = best.frame, best.frame.headings[best.term].role
    shown = (likeness(row.cells[at], row.cells[best.term]) for row in frame.body for at in best.answers)
    if not frame.body or any(shown):
        return False
    if role in (Role.FULL_FORM, Role.NAME):
        return not best.terms and not frame.grid.has_field_names
    is_misnamed = role in (Role.ANSWER, Role.OTHER) and Role.ANSWER in frame.roles
    are_codes = len(frame.names) > 1 and not any(map(is_termlike, best.terms))
    return is_misnamed or are_codes or bool(frame.side_by_side)


def _ask_separator(rivals: list[Reading]) -> LayoutQuestion:
    cut = next(each.frame for each in rivals if each.frame.grid.separator)
    row = max(cut.side_by_side or cut.rows, key=lambda row: row.length > 1)
    line = (cut.grid.separator or "").join(row.filled)[:40]
    return LayoutQuestion(_("How should “{line}” be read?").format(line=line), dict(map(_cut_option, rivals)))


def _ask_top(rivals: list[Reading]) -> LayoutQuestion:
    least = min(each.frame.top for each in rivals)
    row, options = rivals[0].frame.rows[least], {}
    for frame in (each.frame for each in rivals):
        title = _("Row {number} is a term") if frame.top == least else _("The terms start below row {number}")
        number = row.number if frame.top == least else frame.last_row
        options[title.format(number=number)] = Choices(header_row=frame.last_row)
    text = _("Is row {number} ({text}) a title or a header, or is it a term?")
    return LayoutQuestion(text.format(number=row.number, text=" | ".join(row.filled)[:40]), options)


def _ask_columns(rivals: list[Reading]) -> LayoutQuestion:
    best, names = rivals[0], rivals[0].frame.names
    if not best.terms and names[best.term]:
        text = _("The column “{name}” holds no full forms.").format(name=names[best.term])
    elif is_plain_header(names):
        text = _("It is unclear which columns hold the full forms and the abbreviations.")
    else:
        text = _(
            "It is unclear which columns hold the full forms and the abbreviations. "
            "Head them 全称 and 简称, or choose."
        )
    alike = [each for each in rivals if each.frame.top == best.frame.top]
    return LayoutQuestion(text, dict(map(_column_option, alike[:_MOST_OPTIONS])))


def _cut_option(reading: Reading) -> tuple[str, Choices]:
    separator = reading.frame.grid.separator
    mark = separator_titles().get(separator or "", separator)
    if reading.frame.side_by_side:
        title = _("These are several terms (separator: {mark})")
        return title.format(mark=mark), Choices(separator=separator, every_cell=True)
    title = (
        _("These are the columns of a table (separator: {mark})") if separator else _("Each line is one term")
    )
    return title.format(mark=mark), Choices(separator=separator)


def _column_option(reading: Reading) -> tuple[str, Choices]:
    frame = reading.frame

    def named(at: int) -> str:
        example = "".join(frame.columns[at][:1])
        return f"{at + 1} ({': '.join(filter(None, (frame.names[at][:12], example[:14])))})"

    if frame.side_by_side:
        return _("Every cell is a term"), Choices(every_cell=True)
    title = _("Full forms in column {term}, with no abbreviations")
    if reading.answers:
        title = _("Full forms in column {term}, abbreviations in column {answers}")
    title = title.format(term=named(reading.term), answers=", ".join(map(named, reading.answers)))
    return title, Choices(term_column=reading.term, answer_columns=reading.answers)
