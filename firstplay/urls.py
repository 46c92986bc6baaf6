from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView

from experiments.admin import designs, uploads
from firstplay.api.tokens import tokens
from firstplay.health import health

urlpatterns = [
    path("", TemplateView.as_view(template_name="welcome.html")),
    path("health/", health),
    path("api/v1/", include("firstplay.api.urls")),
    path("admin/studies/<slug:slug>/", include("experiments.admin.pages")),
    path("admin/studies/<slug:slug>/", include("experiments.tasks.play.pages")),
    path("admin/studies/<slug:slug>/", include("experiments.tasks.watch.pages")),
    path("admin/studies/<slug:slug>/", include("analysis.pages")),
    path("admin/explorer/", include("analysis.explorer.pages")),
    path("admin/import-design/", designs.upload, name="import_design"),
    path("admin/upload-games/", uploads.game_list, name="upload_games"),
    path("admin/tokens/", admin.site.admin_view(tokens), name="tokens"),
    path("admin/", admin.site.urls),
    path("", include("experiments.participation.web.urls")),
    path("", include("experiments.tasks.rating.urls")),
    path("", include("experiments.tasks.play.urls")),
    path("", include("experiments.tasks.watch.urls")),
]
