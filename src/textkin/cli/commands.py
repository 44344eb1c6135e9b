"""The commands and their options."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import textkin
from textkin.cli import teaching
from textkin.cli.parsing import Parser

if TYPE_CHECKING:
    from textkin.outputs.source import Columns

EPILOG = """examples:
  textkin cluster tickets.xlsx -o out
  textkin cluster reviews.csv -o out --text-column comment -k 12 --by date
  textkin predict out/model next-month.csv -o assigned.csv
  textkin update out next-month.csv -o next

exit status: 0 done; 1 the system failed, as with a full disk; 2 bad input or options; 130 interrupted"""
FILE_HELP = "CSV, TSV, xlsx, JSON, Parquet, .txt, .eml, .mbox (also .gz), a folder of texts or parts, or - for stdin"
ENCODING_HELP = "the file's encoding, such as windows-1251, in place of the detected one"


def parser() -> argparse.ArgumentParser:
    style: dict[str, Any] = {"epilog": EPILOG, "formatter_class": argparse.RawDescriptionHelpFormatter}
    top = Parser(prog="textkin", description="Sorts unlabelled texts into named clusters.", **style)
    top.add_argument("--version", action="version", version=f"textkin {textkin.__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Any, **more: Any) -> argparse.ArgumentParser:
        made = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__, **more)
        made.set_defaults(run=run)
        return made

    one = command(cluster, **style)
    one.add_argument("file", type=Path, metavar="FILE", help=FILE_HELP)
    one.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the results")
    one.add_argument(
        "-k",
        "--clusters",
        default="auto",
        metavar="N",
        help="how many clusters, or auto (the default); 8,40 fixes two levels",
    )
    one.add_argument("--levels", default=4, metavar="N", help="the most levels of themes, from 1 to 4 (the default)")
    one.add_argument("--themes", type=Path, metavar="FILE", help="your own categories: a table of name and text")
    _describing_options(one)
    one.add_argument("--method", default="kin", help="kin (the default), or cgfn, hapl, kmeans and any other method")
    one.add_argument(
        "--encoder",
        default="auto",
        help="a sentence-transformers model or folder; auto (the default) chooses by language; none uses words alone",
    )
    one.add_argument("--seed", default=0, metavar="N", help="the seed of every random step (default 0)")
    one.add_argument("--min-confidence", default=0, metavar="X", help="leave texts below it, from 0 to 1, unassigned")
    one.add_argument("--stop-words", type=Path, metavar="FILE", help="more words to keep out of names and keywords")
    one.add_argument("--namer", metavar="URL", help="send a few texts of each theme to this chat server, for names")
    one.add_argument("--namer-model", metavar="NAME", help="that server's model; its key is TEXTKIN_NAMER_KEY")
    one.add_argument("--namer-timeout", default=60, metavar="S", help="the seconds to wait for a reply (default 60)")
    one.add_argument("--no-clean", action="store_true", help="keep markup, quoted replies, footers and ids")
    one.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting of the method")
    _shared_options(one)

    one = command(predict, **style)
    one.add_argument("model", type=Path, metavar="MODEL", help="the folder DIR/model that `cluster` wrote")
    one.add_argument("file", type=Path, metavar="FILE", help=FILE_HELP)
    one.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="a .csv, .xlsx, .parquet or .jsonl"
    )
    one.add_argument("--min-confidence", metavar="X", help="leave texts below it unassigned; by default the model's")
    _shared_options(one)

    one = command(update, **style)
    one.add_argument("folder", type=Path, metavar="DIR", help="the earlier results, or their model; left as they are")
    one.add_argument("file", type=Path, metavar="FILE", help=FILE_HELP)
    one.add_argument("-o", "--output", type=Path, required=True, metavar="NEW", help="the folder for the new results")
    _describing_options(one)
    _shared_options(one)

    one = command(rename)
    one.add_argument("folder", type=Path, metavar="DIR", help="the folder of results, or a model's")
    one.add_argument("names", type=Path, nargs="?", metavar="NAMES.csv", help="by default DIR/clusters.csv")
    one.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)
    one.add_argument("-q", "--quiet", action="store_true", help="print only warnings and errors")

    teaching.add_commands(command, ENCODING_HELP)
    command(cache).add_argument("--clear", action="store_true", help="delete all vectors and converted encoders")
    command(workflow).add_argument("arguments", nargs=argparse.REMAINDER, metavar="-- ARGS", help="Snakemake's own")
    return top


def _describing_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--label-column", metavar="NAME", help="true classes, to score the clusters against")
    command.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="NAME",
        help="a column of categories, dates or numbers, to break the clusters down by; may be repeated",
    )
    command.add_argument("--date-format", metavar="FORMAT", help="the dates' format, if in doubt, such as %%d/%%m/%%Y")
    command.add_argument("--xlsx", action="store_true", help="also write clusters.xlsx, as for a workbook FILE")


def _columns(given: argparse.Namespace) -> "Columns":
    from textkin.outputs.source import Columns

    return Columns(tuple(given.text_column), given.label_column, tuple(given.by), given.date_format)


def _wants_workbook(given: argparse.Namespace) -> bool:
    return given.xlsx or given.file.suffix.lower() in (".xlsx", ".xlsm")


def _where_to_look(folder: Path) -> str:
    return f"Open {folder / 'report.html'}; the rows are in {folder / 'clustered.csv'}."


def _shared_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--text-column",
        action="append",
        default=[],
        metavar="NAME",
        help="the column of texts, if it is not evident; repeat it to join several",
    )
    command.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)
    command.add_argument("--several", action="store_true", help="add the column `also`, for texts on several themes")
    command.add_argument("--vectors", type=Path, metavar="FILE.npy", help="your own vectors, a row a text")
    command.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto", help="auto uses a GPU if it can")
    command.add_argument("--no-cache", action="store_true", help="keep no vectors of these texts for later runs")
    command.add_argument("--overwrite", action="store_true", help="replace earlier results")
    command.add_argument("-q", "--quiet", action="store_true", help="print only warnings and errors")


def cluster(given: argparse.Namespace) -> None:
    """Sort a file's texts into named clusters; write tables, a report and a model."""
    from textkin.cli.terminal import showing_progress, summarise
    from textkin.files.reading import read_words
    from textkin.options import Options, parse_settings
    from textkin.pipeline.jobs import cluster_file

    values = {
        name: getattr(given, name) for name in ("encoder", "levels", "several", "seed", "min_confidence", "device")
    }
    values |= {"n_clusters": given.clusters, "method": given.method.lower(), "cache": not given.no_cache}
    values |= {name: getattr(given, name) for name in ("namer", "namer_model", "namer_timeout")}
    values |= {"clean": not given.no_clean, "xlsx": _wants_workbook(given)}
    values["stop_words"] = read_words(given.stop_words) if given.stop_words else []
    options = Options.parse(values | {"method_settings": parse_settings(given.set)}, "the options")
    with showing_progress(given.quiet):
        record = cluster_file(
            given.file,
            given.output,
            options,
            _columns(given),
            given.vectors,
            given.overwrite,
            given.encoding,
            given.themes,
        )
    summarise(record, _where_to_look(given.output), given.quiet)


def predict(given: argparse.Namespace) -> None:
    """Put new texts into a saved model's clusters."""
    from textkin.cli.terminal import showing_progress, summarise
    from textkin.options import Options
    from textkin.pipeline.predicting import predict_file

    values = {"device": given.device, "cache": not given.no_cache, "min_confidence": given.min_confidence}
    values["several"] = given.several
    options = Options.parse({name: value for name, value in values.items() if value is not None}, "the options")
    with showing_progress(given.quiet):
        record = predict_file(
            given.model,
            given.file,
            given.output,
            given.text_column,
            given.vectors,
            options,
            given.overwrite,
            given.encoding,
        )
    summarise(record, f"Wrote {given.output}.", given.quiet)


def update(given: argparse.Namespace) -> None:
    """Sort a new file into earlier clusters, add its new themes, and say what grew and shrank."""
    from textkin.cli.terminal import showing_progress, summarise
    from textkin.options import Options
    from textkin.pipeline.updating import update_folder

    asked = {name: True for name, on in (("xlsx", _wants_workbook(given)), ("several", given.several)) if on}
    options = Options.parse(
        asked | {"device": given.device} | ({"cache": False} if given.no_cache else {}), "the options"
    )
    files = given.folder, given.file, given.output
    with showing_progress(given.quiet):
        record = update_folder(*files, _columns(given), given.vectors, options, given.overwrite, given.encoding)
    summarise(record, _where_to_look(given.output), given.quiet)


def rename(given: argparse.Namespace) -> None:
    """Apply what was edited in clusters.csv, levels.csv or clustered.csv to the results; equal names merge."""
    from textkin.pipeline.renaming import rename_folder

    teaching.revise(given, lambda: rename_folder(given.folder, given.names, given.encoding))


def cache(given: argparse.Namespace) -> None:
    """Show where the vectors of your texts are cached, or clear them."""
    from textkin.encoders.cache import clear, size
    from textkin.hardware import cache_folder

    if given.clear:
        clear()
    print(f"{cache_folder()} holds {size() / 1e6:,.1f} MB.")


def workflow(given: argparse.Namespace) -> None:
    """Run the Snakemake workflow of the two papers in the current folder."""
    from textkin.workflow.home import snakemake_command

    command = snakemake_command(given.arguments[1:] if given.arguments[:1] == ["--"] else given.arguments)
    os.execv(command[0], command)
