from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse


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
        # The site is built before the models are, so these cannot be imported earlier.
        from experiments.researchers.access import may_any, readable_studies
        from experiments.researchers.tools import tools_for
        from groundwork.jobs.models import Job

        studies = readable_studies(request.user)
        at_work = studies.filter(jobs__status=Job.Status.ACTIVE)
        context = {
            "studies": studies.with_counts().order_by("-created_at"),
            "with_active_jobs": set(at_work.values_list("pk", flat=True)),
            "may_add": may_any(request.user, "add"),
            "tools": tools_for(request.user),
        }
        return super().index(request, context | (extra_context or {}))

    def get_urls(self) -> list[Any]:
        """Without the shortcut that leads to any object's page, and so names anybody's study."""
        return [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]
