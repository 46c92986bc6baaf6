from django.contrib import admin
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from django.views.generic import TemplateView


def health(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"database": "down"}, status=503)
    return JsonResponse({"database": "ok"})


urlpatterns = [
    path("", TemplateView.as_view(template_name="welcome.html")),
    path("health/", health),
    path("admin/studies/<slug:slug>/", include("experiments.admin.pages")),
    path("admin/studies/<slug:slug>/", include("experiments.play.pages")),
    path("admin/studies/<slug:slug>/", include("experiments.watch.pages")),
    path("admin/studies/<slug:slug>/", include("analysis.pages")),
    path("admin/", admin.site.urls),
    path("", include("experiments.urls")),
    path("", include("experiments.rating.urls")),
    path("", include("experiments.play.urls")),
    path("", include("experiments.watch.urls")),
]
