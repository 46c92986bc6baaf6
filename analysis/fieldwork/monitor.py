"""The Monitor tab."""

from collections import Counter, defaultdict

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from experiments.models import Participant, Study
from experiments.participation.places import is_full
from experiments.recruiting import monitor as figures
from experiments.recruiting.quality import SIGNS, signs_in
from experiments.researchers.pages import choose_kind, render_page, study_page


@study_page
def monitor(request: HttpRequest, study: Study) -> HttpResponse:
    kind, kinds = choose_kind(request, study.participants.all())
    people, human = study.participants.filter(kind=kind), kind == Participant.Kind.HUMAN
    flagged, signs = defaultdict(list), Counter[str]()
    for row in signs_in(study) if human else ():
        flagged[row["id"], row["participant"]].append(row["sign"])
        signs[row["sign"]] += 1
    most_first = sorted(flagged.items(), key=lambda person: -len(person[1]))
    return render_page(
        request,
        study,
        "monitor",
        kind=kind,
        kinds=kinds,
        full=is_full(study),
        funnel=figures.funnel(people),
        statuses=figures.statuses(people),
        turnaways=figures.turnaways(study) if human else {},
        pace=figures.pace(study, people) if human else None,
        coverage=figures.coverage(study, people),
        signs=[(sign, about, signs[sign]) for sign, about in SIGNS.items()],
        flagged=Paginator(most_first, 50).get_page(request.GET.get("page")),
    )
