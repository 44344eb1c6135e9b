"""A table, and its rendering as CSV, Markdown, LaTeX and HTML."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

SUPERSCRIPTS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖ"
LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: rf"\textsuperscript{{{normalize('NFKC', character)}}}" for character in SUPERSCRIPTS},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "[": "{[}",
    "]": "{]}",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
    "≥": r"$\geq$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "§": r"$^\S$",
    "¶": r"$^\P$",
    "‖": r"$^\|$",
    "ε": r"$\varepsilon$",
    "λ": r"$\lambda$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "η": r"$\eta$",
}
# Compiled alone, the file is a document. Read by \input, it is just the table, and needs booktabs and graphicx.
LATEX_OPENING = r"""\expandafter\ifx\csname @nodocument\endcsname\relax\let\textkinend\relax\else
\documentclass{article}\usepackage{booktabs,graphicx}\usepackage[a4paper,margin=20mm]{geometry}
\def\textkinend{\end{document}}\begin{document}\fi"""
LETTERS_A_COLUMN = 52
"""A wider table spans both columns of a page."""


@dataclass(frozen=True)
class Cell:
    text: str
    rank: int = 0
    """1 is set in bold, and 2 is underlined."""


@dataclass(frozen=True)
class Panel:
    """A block of rows under a header of its own. A table that would be too wide stacks several."""

    header: list[str]
    sections: dict[str, list[list[Cell]]]
    """Rows under their heading, which may be empty."""
    groups: list[tuple[str, int]] = field(default_factory=list)
    """Titles above the header, each with the number of columns that it spans."""

    @property
    def letters(self) -> int:
        """Roughly how wide it is."""
        rows = [self.header, *([cell.text for cell in row] for rows in self.sections.values() for row in rows)]
        return sum(max(map(len, column)) + 1 for column in zip(*rows, strict=True))

    @property
    def flat_header(self) -> list[str]:
        """The header in one line, with each group's title before its first column."""
        titles = [title if column == 0 else "" for title, width in self.groups for column in range(width)]
        return [
            f"{title} {name}".strip()
            for title, name in zip(titles or [""] * len(self.header), self.header, strict=True)
        ]


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    panels: list[Panel]
    data: list[dict[str, Any]]
    """The same content for programs: one observation a row, with numbers as numbers."""
    text_columns: int = 1
    """How many leading columns are aligned left."""
    shares: tuple[float, ...] = ()
    """For a table of prose, each column's share of the page's width. Its lines are wrapped."""
    footnote: str = ""

    def render(self, suffix: str, label: str = "") -> str:
        """In LaTeX, the table is `\\label`led `tab:` and then `label`."""
        if suffix == "tex":
            return self._latex(label)
        return {"csv": self._csv, "md": self._markdown, "html": self._html}[suffix]()

    def _csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(self.data[0]) if self.data else ["dataset"], lineterminator="\n")
        writer.writeheader()
        writer.writerows(
            {key: round(v, 2) if isinstance(v, float) else v for key, v in row.items()} for row in self.data
        )
        return text.getvalue()

    def _markdown(self) -> str:
        def escape(text: str) -> str:
            return re.sub(r"([\\`*<>\[\]|]|\b_|_\b)", r"\\\1", text)

        lines = [f"### {escape(self.title)}"]
        for panel in self.panels:
            width = len(panel.header)
            grid = [list(map(escape, panel.flat_header)), self._alignments(width, ":--", "--:")]
            for heading, rows in panel.sections.items():
                grid += [[f"*{escape(heading)}*", *[""] * (width - 1)]] if heading else []
                grid += [_marked(row, escape, "**%s**", "<ins>%s</ins>") for row in rows]
            lines += ["", *(f"| {' | '.join(cells)} |" for cells in grid)]
        return "\n\n".join(filter(None, ["\n".join(lines), escape(self.caption), escape(self.footnote)])) + "\n"

    def _latex(self, label: str) -> str:
        wide = self.footnote or any(panel.letters > LETTERS_A_COLUMN for panel in self.panels)
        environment = "table*" if wide else "table"
        title = re.sub(r"^Table \d+: (.)", lambda match: match[1].upper(), self.title)  # LaTeX numbers tables itself.
        lines = [
            LATEX_OPENING,
            rf"\begin{{{environment}}}[tp]",
            rf"\caption{{{_latex(f'{title}. {self.caption}')}}}\label{{tab:{label}}}",
            r"\medskip\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            *(self._tabular() if self.panels else ()),
            *([rf"\par\smallskip\raggedright\scriptsize {_latex(self.footnote)}"] if self.footnote else ()),
            rf"\end{{{environment}}}",
            r"\textkinend",
        ]
        return "\n".join([*lines, ""])

    def _tabular(self) -> Iterator[str]:
        """One grid for all panels, so that their columns line up. It shrinks if the template leaves too little room."""
        width = max(len(panel.header) for panel in self.panels)
        columns = [rf"p{{{share}\linewidth}}" for share in self.shares] or self._alignments(width, "l", "r")

        def line(cells: list[str]) -> str:
            ragged = [rf"\raggedright {cell}" for cell in cells] if self.shares else cells
            return " & ".join(ragged) + (r" \tabularnewline[2pt]" if self.shares else r" \\")

        def cell(text: str) -> str:
            return re.sub(r" \$\\pm\$ ([\d.]+)", r"{\\tiny$\\pm$\1}", _latex(text))

        yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield rf"\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}"
        for panel in self.panels:
            yield r"\toprule" if panel is self.panels[0] else r"\midrule[\heavyrulewidth]"
            if panel.groups:
                yield line([rf"\multicolumn{{{span}}}{{c}}{{{_latex(title)}}}" for title, span in panel.groups])
                first = 1
                for title, span in panel.groups:
                    yield from [rf"\cmidrule(l){{{first}-{first + span - 1}}}"] if title else ()
                    first += span
            yield line(list(map(_latex, panel.header)))
            for heading, rows in panel.sections.items():
                yield r"\midrule"
                yield from [rf"\multicolumn{{{width}}}{{@{{}}l}}{{\emph{{{_latex(heading)}}}}} \\"] if heading else ()
                yield from (line(_marked(row, cell, r"\textbf{%s}", r"\underline{%s}")) for row in rows)
        yield r"\bottomrule"
        yield r"\end{tabular}}"

    def _html(self) -> str:
        def line(tag: str, texts: list[str]) -> str:
            cells = zip(self._alignments(len(texts), "", ' class="number"'), texts, strict=True)
            return f"<tr>{''.join(f'<{tag}{style}>{text}</{tag}>' for style, text in cells)}</tr>"

        lines = [f'<div class="{"prose" if self.shares else "scroll"}">']
        for panel in self.panels:
            groups = "".join(f'<th colspan="{n}" class="group">{html.escape(title)}</th>' for title, n in panel.groups)
            lines += ["<table><thead>", *([f"<tr>{groups}</tr>"] if groups else [])]
            lines += [line("th", list(map(html.escape, panel.header))), "</thead>"]
            for heading, rows in panel.sections.items():
                lines.append("<tbody>")
                lines += [f'<tr><th colspan="{len(panel.header)}">{html.escape(heading)}</th></tr>'] if heading else []
                lines += [
                    *(line("td", _marked(row, html.escape, "<b>%s</b>", "<u>%s</u>")) for row in rows),
                    "</tbody>",
                ]
            lines.append("</table>")
        notes = [f"<p>{html.escape(text)}</p>" for text in (self.caption, self.footnote) if text]
        return "\n".join([*lines, "</div>", *notes, ""])

    def _alignments(self, width: int, left: str, right: str) -> list[str]:
        return [left if column < self.text_columns else right for column in range(width)]


def _latex(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in text)


def _marked(row: list[Cell], escape: Callable[[str], str], best: str, second: str) -> list[str]:
    return [("%s", best, second)[cell.rank] % escape(cell.text) for cell in row]
