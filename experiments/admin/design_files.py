"""A study's design as a file, out and in."""

from functools import partial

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
def upload(request: HttpRequest) -> HttpResponse:
    form = upload_form(request)

    def require_the_right(study: Study) -> None:
        require(request.user, "add", study.kind)

    study = form.read(partial(import_design, owner=request.user, finish=require_the_right))
    if study:
        return done(request, study, "Imported from a design file, as a draft.")
    return render_admin(request, "import_design", "Import a design", form=form)
