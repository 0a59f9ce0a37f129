"""meshdb embed and search"""

from typing import Annotated

import typer

from meshdb.api.database import MeshDB
from meshdb.commands.modelling import Ray
from meshdb.commands.output import print_records
from meshdb.models.options import DEFAULT_EMBEDDING_ENCODER

SentenceEncoder = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help=f"A Hugging Face encoder or a folder. Default: {DEFAULT_EMBEDDING_ENCODER}."),
]
PublicationYears = Annotated[
    str | None, typer.Option("--years", "--year", metavar="A-B", help="Only articles published in these years, or one.")
]


def embed(db: MeshDB, encoder: SentenceEncoder = None, years: PublicationYears = None, ray: Ray = None) -> None:
    """Embed the sentences of titles and abstracts into a FAISS index. Nothing is embedded twice."""
    print_records(db.embed(encoder, years=years, ray=ray).to_dicts())


def search(
    db: MeshDB,
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="A phrase or a sentence.")],
    top: Annotated[int, typer.Option(metavar="N", help="Sentences to show.")] = 10,
    years: PublicationYears = None,
    descriptor: Annotated[str | None, typer.Option(metavar="D", help="Only articles that NLM indexed with it.")] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The index to search. Default: the one last added to.")
    ] = None,
) -> None:
    """Show the embedded sentences nearest to a text, with their PMID and year."""
    found = db.search(" ".join(text), top=top, years=years, descriptor=descriptor, encoder=encoder)
    print_records(found.to_dicts(), formats={"score": "{:.3f}".format})
