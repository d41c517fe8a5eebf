"""The API through which a sandboxed command asks what was written and what exists."""

from collections.abc import Callable

from flask import Flask, Response, jsonify

from .log import RequestLog


def control_app(log: RequestLog, snapshot: Callable[[], dict[str, list[str]]]) -> Flask:
    app = Flask(__name__)

    @app.get("/requests")
    def requests() -> Response:
        return jsonify([request.redacted() for request in log.requests])

    @app.delete("/requests")
    def clear() -> Response:
        log.clear()
        return Response(status=204)

    @app.get("/writes")
    def writes() -> Response:
        return jsonify([request.redacted() for request in log.writes()])

    @app.get("/snapshot")
    def resources() -> Response:
        return jsonify(snapshot())

    return app
