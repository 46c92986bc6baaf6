"""The Monitor tab."""

from collections import Counter, defaultdict

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from analysis.fieldwork.arms import spreads
from experiments.models import Participant, Study
from experiments.participation.places import is_full
from experiments.recruiting import monitor as figures
from experiments.recruiting.funnel import funnel
from experiments.recruiting.quality import SIGNS, signs_in
from experiments.researchers.pages import choose_kind, render_page, study_page

_FLAGGED_A_PAGE = 50


@study_page
def monitor(request: HttpRequest, study: Study) -> HttpResponse:
    kind, kinds = choose_kind(request, study.participants.all())
    people = study.participants.filter(kind=kind)
    is_human = kind == Participant.Kind.HUMAN
    signs_by_person = defaultdict(list)
    people_by_sign = Counter[str]()
    for row in signs_in(study) if is_human else ():
        signs_by_person[row["id"], row["participant"]].append(row["sign"])
        people_by_sign[row["sign"]] += 1
    most_first = sorted(signs_by_person.items(), key=lambda person: -len(person[1]))
    levels = funnel(study, people)
    return render_page(
        request,
        study,
        "monitor",
        kind=kind,
        kinds=kinds,
        full=is_full(study),
        spreads=spreads(study, people),
        funnel=levels,
        most_reached=max((level.reached for level in levels), default=0),
        statuses=figures.statuses(people),
        turnaways=figures.turnaways(study) if is_human else {},
        pace=figures.pace(study, people) if is_human else None,
        coverage=figures.coverage(study, people),
        signs=[(sign, about, people_by_sign[sign]) for sign, about in SIGNS.items()],
        flagged=Paginator(most_first, _FLAGGED_A_PAGE).get_page(request.GET.get("page")),
    )
