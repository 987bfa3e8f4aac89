"""The peers of importing and searching. Each imports its library itself, in its own process."""

from pathlib import Path

from benchmarks.speed.cases import Result
from benchmarks.speed.exact import all_directions, highest
from benchmarks.speed.inputs import WARM_UP, stems_in
from benchmarks.speed.timing import time_call, time_each
from mathkin import Bank
from mathkin.evaluation.baselines import tokens

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def sentence_transformers(file: Path) -> Result:
    """Time encoding a file's stems with the library's defaults. Reading them and loading it are not timed."""
    from sentence_transformers import SentenceTransformer

    model, stems = SentenceTransformer(MINILM, device="cpu"), stems_in(file)
    model.encode([WARM_UP])
    return time_call(lambda: model.encode(stems), len(stems))


def exact_search(bank: Path, ids: list[str]) -> Result:
    """Time the top 5 by BM25 and by cosine, all in memory. Nothing is fused, fetched or explained."""
    import bm25s

    documents, (_, vectors) = [tokens(stem) or ["-"] for stem in _stems(bank)], all_directions(str(bank))
    lexical = bm25s.BM25()
    lexical.index(documents, show_progress=False)

    def search(row: int) -> None:
        lexical.retrieve([documents[row]], k=6, show_progress=False)
        highest(vectors @ vectors[row], 6)

    search(0)
    return time_each(search, [int(id.removeprefix("q")) for id in ids])


def semhash(bank: Path) -> Result:
    """Time indexing a bank's stored vectors and finding the repeats among them, at its defaults."""
    from semhash import SemHash

    stems, (_, vectors) = _stems(bank), all_directions(str(bank))
    return time_call(
        lambda: SemHash.from_embeddings(vectors, stems, model=None).self_deduplicate(), len(stems)
    )


def _stems(path: Path) -> list[str]:
    with Bank(path) as bank:
        return [exercise.stem for exercise in bank]
