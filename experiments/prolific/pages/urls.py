from django.urls import path

from experiments.prolific.pages import draft, intake, payment, tab

urlpatterns = [
    path("prolific/", tab.prolific, name="prolific"),
    path("prolific/draft/", draft.draft, name="prolific_draft"),
    path("prolific/draft/unlink/", tab.unlink, name="prolific_unlink"),
    path("prolific/publish/", intake.publish, name="prolific_publish"),
    path("prolific/places/", intake.places, name="prolific_places"),
    path("prolific/follow/", intake.follow, name="prolific_follow"),
    path("prolific/check/", tab.check_now, name="prolific_check"),
    path("prolific/submissions/", tab.remedy, name="prolific_remedy"),
    path("pay/batches/<int:number>/prolific/", payment.pay, name="prolific_pay"),
    path("pay/batches/<int:number>/outcome/", payment.outcome, name="prolific_outcome"),
]
