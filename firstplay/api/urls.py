from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib import admin
from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from firstplay.api import data, exports, games, jobs, studies

router = SimpleRouter(use_regex_path=False)
router.register("games", games.Games)
router.register("studies", studies.Studies)
router.register("studies/<slug:slug>/exports", exports.Exports)
router.register("jobs", jobs.Jobs)

_docs = csp_update({"style-src": [UNSAFE_INLINE]})(
    SpectacularSwaggerSplitView.as_view(url_name="api:schema")
)

app_name = "api"
urlpatterns = [
    path("", admin.site.admin_view(_docs), name="docs"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("studies/<slug:slug>/tables/", data.Tables.as_view()),
    path("studies/<slug:slug>/tables/<slug:table>/", data.Rows.as_view()),
    path("studies/<slug:slug>/predictions/", data.Predictions.as_view()),
    path("studies/<slug:slug>/recruiter-ids/", data.RecruiterIds.as_view()),
    *router.urls,
]
