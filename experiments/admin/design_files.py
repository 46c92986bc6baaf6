"""A study's design as a file, out and in."""

from functools import partial

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse

from experiments.admin.uploads import upload_form
from experiments.design.files import import_design, write_design
from experiments.models import Study
from experiments.researchers.access import require
from experiments.researchers.downloads import attachment
from experiments.researchers.pages import done, render_admin, staff_page, study_page


@study_page
def download(request: HttpRequest, study: Study) -> HttpResponse:
    if study.citation:
        raise Http404("An imported study ran with its authors' design.")
    return attachment(write_design(study), f"{study.slug}.yaml", "application/yaml")


@staff_page("games.add_game")
@transaction.atomic
def upload(request: HttpRequest) -> HttpResponse:
    form = upload_form(request)
    study = form.read(partial(import_design, owner=request.user))
    if study:
        require(request.user, "add", study.kind)
        return done(request, study, "Imported from a design file, as a draft.")
    return render_admin(request, "import_design", "Import a design", form=form)
