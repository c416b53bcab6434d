"""`site` on the imported catalogue, beside Zensical alone on the same pages, or beside another release of nanospec."""

import shutil
import sys
from pathlib import Path

from harness import NANOSPEC, Command, Timing, agree, argument_parser, in_turns, report, scratch, timed

import nanospec


def built_afresh(command: Command, site: Path) -> Timing:
    shutil.rmtree(site, ignore_errors=True)
    return timed(command)


def pages_in(site: Path) -> set[Path]:
    return {path.relative_to(site) for path in site.rglob("*.html") if not path.name.endswith(".yaml.html")}


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=3)
    parser.add_argument("--beside", type=Path, help="the `nanospec` program of another release, with its `site` extra")
    options = parser.parse_args()
    with scratch() as folder:
        pages, our_site, their_site = folder / "docs", folder / "ours", folder / "site"
        nanospec.import_hakari(options.shared / "catalogue", folder / "specs")
        tasks = nanospec.generate(folder / "specs", out=pages).tasks
        settings = folder / "mkdocs.yml"
        settings.write_text("site_name: Plain\nuse_directory_urls: false\ntheme: {features: [navigation.prune]}\n")
        plain = [sys.executable, "-m", "zensical", "build", "--clean", "--config-file", settings]
        other = [options.beside, "site", pages, "--out", their_site] if options.beside else plain
        ours, theirs = in_turns(
            options.rounds,
            lambda: built_afresh([*NANOSPEC, "site", pages, "--out", our_site], our_site),
            lambda: built_afresh(other, their_site),
        )
        agree(pages_in(our_site) == pages_in(their_site), "the pages' addresses")
    report(f"site, {tasks} tasks", ours, theirs)
