"""The yardstick for importing and exporting: plain scripts over csv, SQLAlchemy's ORM and openpyxl.

python -m benchmarks.plain_tables import DATABASE TERMS.csv
python -m benchmarks.plain_tables export DATABASE OUT.xlsx
python -m benchmarks.plain_tables fill DATABASE SHEET.xlsx OUT.xlsx

A sheet has a header, and the columns 编号, 全称 and 简称.
"""

import csv
import sys
from pathlib import Path

from sqlalchemy import create_engine, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Base(DeclarativeBase):
    pass


class Term(Base):
    __tablename__ = "terms"

    id: Mapped[int] = mapped_column(primary_key=True)
    code: Mapped[str]
    text: Mapped[str] = mapped_column(unique=True)
    abbreviation: Mapped[str | None]
    status: Mapped[str]


def import_csv(session: Session, source: str) -> None:
    seen = set(session.scalars(select(Term.text)))
    with Path(source).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            text, answer = row["全称"].strip(), row["简称"].strip()
            if text and text not in seen:
                seen.add(text)
                status = "Abbreviated" if answer else "Unlabelled"
                session.add(Term(code=row["编号"], text=text, abbreviation=answer or None, status=status))
    session.commit()


def export_xlsx(session: Session, out: str) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["全称", "简称", "编号", "状态"])
    for term in session.scalars(select(Term).order_by(Term.id)):
        sheet.append([term.text, term.abbreviation, term.code, term.status])
    book.save(out)


def fill_workbook(session: Session, source: str, out: str) -> None:
    import openpyxl

    answers = dict(session.execute(select(Term.text, Term.abbreviation)).all())
    book = openpyxl.load_workbook(source)
    for _code, term, answer in book.active.iter_rows(min_row=2, max_col=3):
        answer.value = answers.get(term.value)
    book.save(out)


if __name__ == "__main__":
    command, database, *paths = sys.argv[1:]
    engine = create_engine(f"sqlite:///{database}")
    Base.metadata.create_all(engine)
    with Session(engine) as opened:
        {"import": import_csv, "export": export_xlsx, "fill": fill_workbook}[command](opened, *paths)
