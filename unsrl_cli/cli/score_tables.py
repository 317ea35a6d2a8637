"""Scores as tables for a terminal."""

from io import StringIO
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from unsrl_cli.cli.console import escape_control_characters
from unsrl_cli.evaluation.scores import Scores
lazy from unsrl_cli.evaluation.significance import Difference

type Row = tuple[str, *tuple[float | str | None, ...]]


def format_score_tables(
    scores: Scores, comparison: dict[str, Difference | None], max_rows: int, uses_colour: bool
) -> str:
    retrieval_scores = {
        "predicates": scores.predicates,
        "identification": scores.identification,
        "labelled": scores.labelled,
    }
    clustering_scores = {"system": scores.clustering, "SyntF baseline": scores.baseline}
    tables = [
        _build_table(
            "Arguments|P|R|F1", [(name, s.precision, s.recall, s.f1) for name, s in retrieval_scores.items() if s]
        ),
        _build_table(
            "Clustering|PU|CO|F1|Homogeneity|Completeness|V",
            [
                (n, s.purity, s.collocation, s.f1, s.homogeneity, s.completeness, s.v_measure)
                for n, s in clustering_scores.items()
            ],
        ),
        _build_table(
            "Comparison|F1 difference|95% interval|p",
            [
                (name, f"{d.difference:+.2f}", "{:+.2f} to {:+.2f}".format(*d.interval), f"{d.p_value:.4f}")
                for name, d in comparison.items()
                if d
            ],
        ),
        _build_table(
            "Verb|Arguments|PU|CO|F1|SyntF F1",
            [
                (
                    verb,
                    s.clustering.arguments,
                    s.clustering.purity,
                    s.clustering.collocation,
                    s.clustering.f1,
                    s.baseline.f1,
                )
                for verb, s in islice(scores.verbs.items(), max_rows)
            ],
        ),
        _build_table(
            "Role|Arguments|PU|CO|F1|Labelled F1",
            [
                (role, s.arguments, s.purity, s.collocation, s.f1, s.labelled.f1 if s.labelled else None)
                for role, s in islice(scores.roles.items(), max_rows)
            ],
        ),
    ]
    buffer = StringIO()
    console = Console(file=buffer, force_terminal=uses_colour, width=100)
    for table in tables:
        if table.row_count:
            console.print(table)
            console.print()
    return f"{buffer.getvalue()}{scores.sentences:,} sentences\nSignature: {scores.signature}\n"


def _build_table(headings: str, rows: list[Row]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings.split("|")):
        table.add_column(heading, justify="right" if column else "left")
    for name, *figures in rows:
        table.add_row(Text(escape_control_characters(name)), *map(_format_cell, figures))
    return table


def _format_cell(value: float | str | None) -> str:
    if isinstance(value, str):
        return value
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.1f}"
