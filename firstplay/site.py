from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse

_APP_ORDER = ["rating", "play", "watch", "experiments", "games", "analysis", "modeling"]


class FirstplaySite(admin.AdminSite):
    site_header = site_title = "Firstplay"
    index_title = "Your studies"
    site_url = None
    enable_nav_sidebar = False  # the home page leads everywhere, and boards need the room
    index_template = "admin/home.html"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        from experiments.researchers.careful import CarefulAdmin  # its package needs the site

        bases = (admin_class, CarefulAdmin) if admin_class else (CarefulAdmin,)
        careful = type(bases[0].__name__, bases, {"__module__": bases[0].__module__})
        super().register(model_or_iterable, careful, **options)

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        from experiments.models import Study  # the site is built before the models are

        studies = Study.objects.visible_to(request.user).with_counts().order_by("-created_at")
        return super().index(request, {"studies": studies, **(extra_context or {})})

    def get_urls(self) -> list[Any]:
        """Without the shortcut that leads to any object's page, and so names anybody's study."""
        return [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        rank = {label: index for index, label in enumerate(_APP_ORDER)}
        apps = super().get_app_list(request, app_label)
        return sorted(apps, key=lambda app: rank.get(app["app_label"], len(rank)))
