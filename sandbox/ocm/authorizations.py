"""The authorizations service, which tells a caller what it may do."""

from flask import Blueprint

from .documents import Doc
from .errors import require
from .shapes import TEXT, Shape
from .web import body, world

routes = Blueprint("authorizations", __name__, url_prefix="/api/authorizations/v1")

_ABOUT = ("organization_id", "cluster_id", "cluster_uuid", "subscription_id")
_REVIEW = Shape({"action!": TEXT, "resource_type!": TEXT, **dict.fromkeys(_ABOUT, TEXT)})


@routes.post("/self_access_review")
def review_own_access() -> Doc:
    review = body(_REVIEW)
    require(review["action"] in ("get", "list", "create", "delete", "update"), "The action is not valid")
    return {**review, "allowed": review["action"] not in world().settings.reviewed_as_denied}
