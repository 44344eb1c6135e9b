"""A table, and its rendering as CSV, Markdown, LaTeX and HTML."""

import csv
import html
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "[": "{[}",
    "]": "{]}",
    "±": r"$\pm$",
    "–": "--",
    "≥": r"$\geq$",
    "ε": r"$\varepsilon$",
    "λ": r"$\lambda$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "η": r"$\eta$",
}
# Compiled alone, the file is a document. Read by \input, it is just the table, and needs booktabs and longtable.
LATEX_OPENING = r"""\expandafter\ifx\csname @nodocument\endcsname\relax\let\textkinend\relax\else
\documentclass{article}\usepackage{booktabs,longtable}\usepackage[a4paper,landscape,margin=15mm]{geometry}
\def\textkinend{\end{document}}\begin{document}\fi
{\footnotesize\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\linewidth}\LTchunksize=200"""


@dataclass(frozen=True)
class Cell:
    text: str
    rank: int = 0
    """1 for the best of a column, 2 for the second."""


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: list[str]
    sections: dict[str, list[list[Cell]]]
    """Rows under their heading, which may be empty."""
    data: list[dict[str, Any]]
    """The same content for programs: one observation a row, with numbers as numbers."""
    text_columns: int = 1
    """How many leading columns are aligned left."""

    def render(self, suffix: str) -> str:
        return {"csv": self._csv, "md": self._markdown, "tex": self._latex, "html": self._html}[suffix]()

    def _csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(self.data[0]) if self.data else self.header, lineterminator="\n")
        writer.writeheader()
        writer.writerows(
            {key: round(v, 2) if isinstance(v, float) else v for key, v in row.items()} for row in self.data
        )
        return text.getvalue()

    def _markdown(self) -> str:
        def escape(text: str) -> str:
            return re.sub(r"([\\`*<>\[\]|]|\b_|_\b)", r"\\\1", text)

        lines = [f"### {escape(self.title)}"]
        for heading, rows in self.sections.items():
            grid = [list(map(escape, self.header)), self._alignments(":--", "--:")]
            grid += [_marked(row, escape, "**%s**", "<ins>%s</ins>") for row in rows]
            lines += ["", f"**{escape(heading)}**"] if heading else []
            lines += ["", *(f"| {' | '.join(cells)} |" for cells in grid)]
        return "\n".join([*lines, "", escape(self.caption), ""])

    def _latex(self) -> str:
        def escape(text: str) -> str:
            return "".join(LATEX.get(character, character) for character in text)

        header = " & ".join(map(escape, self.header)) + r" \\"
        title = re.sub(r"^Table \d+: (.)", lambda match: match[1].upper(), self.title)  # LaTeX numbers tables itself.
        lines = [
            LATEX_OPENING,
            rf"\begin{{longtable}}{{{''.join(self._alignments('l', 'r'))}}}",
            rf"\caption{{{escape(title)}.}} \\ \endfirsthead \toprule {header} \midrule \endhead",
            rf"\toprule {header}",  # As an ordinary row it lines up with the columns on the first pass.
        ]
        for heading, rows in self.sections.items():
            lines.append(r"\midrule")
            lines += [rf"\multicolumn{{{len(self.header)}}}{{l}}{{\emph{{{escape(heading)}}}}} \\*"] if heading else []
            lines += [" & ".join(_marked(row, escape, r"\textbf{%s}", r"\underline{%s}")) + r" \\" for row in rows]
        ending = [r"\bottomrule", r"\end{longtable}", rf"\noindent {escape(self.caption)}\par}}", r"\textkinend", ""]
        return "\n".join(lines + ending)

    def _html(self) -> str:
        def line(tag: str, texts: list[str]) -> str:
            cells = zip(self._alignments("", ' class="number"'), texts, strict=True)
            return f"<tr>{''.join(f'<{tag}{style}>{text}</{tag}>' for style, text in cells)}</tr>"

        lines = ["<table>", f"<thead>{line('th', list(map(html.escape, self.header)))}</thead>"]
        for heading, rows in self.sections.items():
            lines.append("<tbody>")
            lines += [f'<tr><th colspan="{len(self.header)}">{html.escape(heading)}</th></tr>'] if heading else []
            lines += [*(line("td", _marked(row, html.escape, "<b>%s</b>", "<u>%s</u>")) for row in rows), "</tbody>"]
        return "\n".join(['<div class="scroll">', *lines, "</table></div>", f"<p>{html.escape(self.caption)}</p>", ""])

    def _alignments(self, left: str, right: str) -> list[str]:
        return [left if column < self.text_columns else right for column in range(len(self.header))]


def _marked(row: list[Cell], escape: Callable[[str], str], best: str, second: str) -> list[str]:
    return [("%s", best, second)[cell.rank] % escape(cell.text) for cell in row]
