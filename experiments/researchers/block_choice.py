"""For the pages that show one block at a time. Their template includes block_choice.html."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest

from experiments.models import Block


def choose_block(request: HttpRequest, blocks: Sequence[Block]) -> Block:
    """The one that the address names, or else the first."""
    key = request.GET.get("block")
    for block in blocks:
        if not key or block.key == key:
            return block
    raise Http404("This study has no such block. Go back, and reload the page.")
