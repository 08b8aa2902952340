from django.urls import include, path

urlpatterns = [
    path("api/", include("annotator.api.urls")),
    path("", include("annotator.pages.urls")),
]

handler400 = "annotator.pages.errors.bad_request"
handler403 = "annotator.pages.errors.forbidden"
handler404 = "annotator.pages.errors.not_found"
handler500 = "annotator.pages.errors.fault"
