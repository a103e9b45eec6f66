"""Reading and writing data files. See docs/files.md."""

from algorithms.core.data.schema_edits import with_class
from orebench.files.loading import load, load_text
from orebench.files.source import encoding_was_guessed
from orebench.files.writing import write, write_table

OPEN_FILTER = (
    "Data files (*.csv *.tsv *.tab *.txt *.data *.test *.dat *.xlsx *.xlsm *.xlsb *.xls *.ods "
    "*.arff *.basket *.seq *.bif *.json *.jsonl *.ndjson *.sqlite *.sqlite3 *.db *.parquet "
    "*.libsvm *.svm *.sav *.zsav *.por *.dta *.sas7bdat *.xpt *.zip *.gz *.bz2 *.xz);;All files (*)"
)
SAVE_FILTERS = "CSV (*.csv);;Excel workbook (*.xlsx);;ARFF (*.arff)"

__all__ = [
    "OPEN_FILTER",
    "SAVE_FILTERS",
    "encoding_was_guessed",
    "load",
    "load_text",
    "with_class",
    "write",
    "write_table",
]
