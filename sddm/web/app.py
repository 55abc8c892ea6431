"""The application: who may ask, what is shown when something fails, and progress."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Flask, Response, current_app, jsonify, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ClientDisconnected, HTTPException, SecurityError

from sddm.api import SddmError, options_spelt, progress_shown
from sddm.web import sentences, study, words
from sddm.web.asking import Models
from sddm.web.pages import render
from sddm.web.wording import as_label

# A table comes back with each step, as base64.
MAX_REQUEST_BYTES = study.MAX_BYTES * 4 // 3 + 500_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' "
    "'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_FAULTS = {
    404: "There is no such page. Choose a screen above.",
    405: "That address cannot be opened by itself. Choose a screen above.",
    413: study.TOO_LARGE,
    500: "Something went wrong in sddm itself. The window in which it was started has the details.",
}


def create_app(models: Models) -> Flask:
    app = Flask(__name__)
    app.config.update(
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
        MAX_FORM_PARTS=study.MAX_COLUMNS + 100,
    )
    app.extensions.update(models=models, progress={})
    app.before_request(_refuse_other_sites)
    app.after_request(_with_headers)
    app.register_error_handler(SddmError, lambda error: _fault(str(error), 400))
    app.register_error_handler(HTTPException, _refusal)
    app.add_url_rule("/", "home", lambda: redirect("/sentences"))
    app.add_url_rule("/progress/<job>", view_func=progress)
    routes: list[tuple[str, Callable[..., ResponseReturnValue], str]] = [
        ("/sentences", sentences.sentences, "GET"),
        ("/sentences/course", sentences.course, "GET"),
        ("/sentences/nouns", sentences.nouns, "GET"),
        ("/words", words.words, "GET"),
        ("/study", study.start, "GET"),
        ("/study", study.step, "POST"),
        (f"/study/<any({', '.join(study.DOWNLOADS)}):what>", study.download, "POST"),
    ]
    for path, view, method in routes:
        app.add_url_rule(path, view_func=_watched(view), methods=[method])
    return app


def _refuse_other_sites() -> ResponseReturnValue | None:
    """Flask checks the Host, and has nothing for the Origin. Another port is another site."""
    own = f"http://{request.host}"
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if is_foreign or request.headers.get("Origin", own) != own:
        # A link in a lab's wiki still leads somewhere, once its reader has clicked again.
        is_link = request.method == "GET" and request.url_rule
        message = "Another website sent you here, and sddm answers only you."
        return _fault(message, 403, request.full_path if is_link else None)
    return None


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refusal(error: HTTPException) -> ResponseReturnValue:
    if isinstance(error, SecurityError):
        return Response("sddm answers only at 127.0.0.1 and localhost.", 400, mimetype="text/plain")
    status = error.code or 500
    return _fault(_FAULTS.get(status, "The request was incomplete. Please start again."), status)


def _fault(message: str, status: int, onward: str | None = None) -> ResponseReturnValue:
    return render("fault.html", screen=None, fault=message, onward=onward), status


def _watched(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    """While it runs, options have the page's names, and the page's script can ask how far it is."""

    @wraps(view)
    def watched(**arguments: Any) -> ResponseReturnValue:
        jobs, job = current_app.extensions["progress"], request.headers.get("X-Job")
        has_gone = request.environ.get("waitress.client_disconnected", bool)

        def show(doing: str, done: int, total: int) -> None:
            if has_gone():
                raise ClientDisconnected
            jobs[job] = {"doing": doing, "done": done, "total": total}

        try:
            with options_spelt(as_label), progress_shown(show):
                return view(**arguments)
        finally:
            jobs.pop(job, None)

    return watched


def progress(job: str) -> Response:
    return jsonify(current_app.extensions["progress"].get(job))
