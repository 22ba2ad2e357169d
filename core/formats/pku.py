"""The line format of the PKU corpus: `abbreviation: word/POS word/POS`, with `n` for NULL."""

import re
from collections.abc import Sequence
from pathlib import Path

from core.terms import Answer, Example, Form, Word

# Who the corpus's labels are credited to in a project.
ANNOTATOR = "PKU corpus"
TEST_ROWS = 2157
_LINE = re.compile(r"([^\s:：]*)\s*[:：]\s*((?:\S+/[A-Za-z]\w*(?:\s+|$))+)", re.ASCII)


def parse_line(line: str) -> tuple[str, tuple[Word, ...]] | None:
    """Return the answer as written, and the words; None if the line is not in this format."""
    match = _LINE.fullmatch(line)
    return (match[1], parse_words(match[2])) if match else None


def parse_words(text: str) -> tuple[Word, ...]:
    return tuple(Word(*token.rsplit("/", 1)) for token in text.split())


def format_words(words: Sequence[Word]) -> str:
    return " ".join(f"{word.text}/{word.pos or 'x'}" for word in words)


def format_line(answer: Answer, words: Sequence[Word]) -> str:
    return f"{'n' if answer is None else answer}: {format_words(words)}"


def read_examples(path: Path, corpus_words: bool = False) -> list[Example]:
    """Read one example from each row. Without `corpus_words`, models segment the raw text themselves."""
    examples = []
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        if parsed := parse_line(line):
            answer, words = parsed
            form = Form("".join(word.text for word in words), words if corpus_words else None)
            examples.append(Example(form, (None if answer == "n" else answer,)))
    return examples
