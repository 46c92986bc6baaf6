from importlib.util import find_spec

from django.conf import settings
from django.contrib import admin
from django.urls import URLResolver, include, path
from django.views.generic import TemplateView

from experiments.admin import design_files, imports, presets, uploads
from experiments.participation.web import pages
from experiments.prolific.pages.token import prolific_token
from firstplay.api.tokens import tokens
from firstplay.health import health


def _of_tasks(prefix: str, module: str) -> list[URLResolver]:
    """A task may have admin `pages`, and `urls` for participants' browsers."""
    names = [f"{app}.{module}" for app in settings.TASK_APPS]
    return [path(prefix, include(name)) for name in names if find_spec(name)]


handler404 = pages.not_found
handler500 = pages.server_error

urlpatterns = [
    path("", TemplateView.as_view(template_name="welcome.html")),
    path("health/", health),
    path("api/v1/", include("firstplay.api.urls")),
    path("admin/studies/<slug:slug>/", include("experiments.admin.pages")),
    *_of_tasks("admin/studies/<slug:slug>/", "pages"),
    path("admin/studies/<slug:slug>/", include("analysis.pages")),
    path("admin/explorer/", include("analysis.explorer.pages")),
    path("admin/new-study/", admin.site.admin_view(presets.choose), name="new_study"),
    path("admin/new-study/<slug:preset>/", admin.site.admin_view(presets.create), name="preset"),
    path(
        "admin/new-study/examples/<slug:example>/",
        admin.site.admin_view(presets.create_example),
        name="example",
    ),
    path("admin/import-design/", design_files.upload, name="import_design"),
    path("admin/import-matches/", imports.matches, name="import_matches"),
    path("admin/import-judgements/", imports.judgements, name="import_judgements"),
    path("admin/upload-games/", uploads.game_list, name="upload_games"),
    path("admin/tokens/", admin.site.admin_view(tokens), name="tokens"),
    path("admin/prolific-token/", admin.site.admin_view(prolific_token), name="prolific_token"),
    path("admin/", admin.site.urls),
    path("", include("experiments.participation.web.urls")),
    *_of_tasks("", "urls"),
]
