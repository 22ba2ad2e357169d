"""Label Studio's JSON export, in which each task holds its data and its annotations."""

from collections import defaultdict
from typing import Any


def flat_task(record: dict[str, Any]) -> dict[str, Any]:
    """Return a task's data, and a field for each control that annotators filled in.

    Other records stay as they are.

    Predictions, drafts and skipped annotations are nobody's decision, and are left out.
    """
    if "annotator" in record:  # JSON-MIN is flat already, but for a text box with several entries.
        return {key: _entries(value) for key, value in record.items()}
    data, annotations = record.get("data"), record.get("annotations", record.get("completions"))
    if not (isinstance(data, dict) and isinstance(annotations, list)):
        return record
    given: dict[str, list[str]] = defaultdict(list)
    for annotation in _objects(annotations):
        spans: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for result in () if annotation.get("was_cancelled") else _objects(annotation.get("result")):
            control, value = str(result.get("from_name")), result.get("value")
            if not isinstance(value, dict):
                continue
            if isinstance(start := value.get("start"), int) and isinstance(value.get("text"), str):
                spans[control].append((start, value["text"]))
            elif isinstance(texts := value.get("text", value.get("choices")), list):
                given[control] += map(str, texts)
        # Marked stretches of the term are the characters that its abbreviation keeps.
        for control, marked in spans.items():
            given[control].append("".join(text for _start, text in sorted(marked)))
    return data | {
        name + "_" * (name in data): "\n".join(dict.fromkeys(texts)) for name, texts in given.items()
    }


def _entries(value: Any) -> Any:
    texts = value.get("text") if isinstance(value, dict) else None
    return "\n".join(map(str, texts)) if isinstance(texts, list) else value


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
