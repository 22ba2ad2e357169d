from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermFile
from core.lookup.sheets import as_short_forms, short_forms_in


def test_the_question_about_columns_asks_for_the_short_forms():
    table = as_short_forms(
        TermFile("名单,名录\n北大,张三丰\n清华,李四光\n复旦,王五常\n".encode(), "a.csv").read(
            Choices(header_row=1)
        )
    )
    [question] = table.questions
    assert "short forms" in question.text
    assert set(question.options) == {
        "Short forms in column 1 (名单: 北大)",
        "Short forms in column 2 (名录: 张三丰)",
    }
    chosen = as_short_forms(table.choose(question.options["Short forms in column 1 (名单: 北大)"]))
    assert short_forms_in(chosen)[0] == ["北大", "清华", "复旦"]
