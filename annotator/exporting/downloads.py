from django.http import FileResponse, Http404

from annotator.exporting.exports import FORMATS
from annotator.models import Export
from classifier.translation import tr


def download_of(kept: Export) -> FileResponse:
    if not kept.path.is_file():
        raise Http404(tr("This export's file is no longer on the server. Export again."))
    media_type = FORMATS[kept.format].media_type
    return FileResponse(
        kept.path.open("rb"), as_attachment=True, filename=kept.file_name, content_type=media_type
    )
