"""What the user can tell the reader, and the questions that it asks when the file does not settle them."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from core.errors import UserError


@dataclass(frozen=True)
class Choices:
    """What the user has chosen about how to read a file.

    None leaves a matter to the reader. Columns count from 0 and rows from 1.
    """

    sheet: str | None = None
    encoding: str | None = None
    # "" for a plain list.
    separator: str | None = None
    # The last row that is a title or the header; 0 if there is none.
    header_row: int | None = None
    term_column: int | None = None
    answer_columns: tuple[int, ...] | None = None
    # Whether the terms stand side by side, as in 北京大学、清华大学, and not in columns.
    every_cell: bool | None = None

    @property
    def made(self) -> dict[str, object]:
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not None}

    def __or__(self, later: "Choices") -> "Choices":
        return replace(self, **later.made)  # type: ignore[arg-type]


class LayoutQuestion(NamedTuple):
    text: str
    # By what each would mean, the likeliest first.
    options: dict[str, Choices]


class Unsettled(UserError):
    def __init__(self, question: LayoutQuestion) -> None:
        super().__init__("\n".join([question.text, *(f"• {title}" for title in question.options)]))
        self.question = question
