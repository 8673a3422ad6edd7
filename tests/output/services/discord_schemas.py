"""What Discord accepts in the four requests that we send, as JSON Schemas.

The types and limits are those of Discord's OpenAPI description, github.com/discord/discord-api-spec
(MIT), at commit 74fda0fad044407ea280043a03ffc9bc64c4e49e. Only the fields that we use are here, and
any other is a fault, so that a new field has to be looked up there first.
"""

from jsonschema import Draft202012Validator


def _object(*required, **fields):
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": fields, "required": list(required)}


def _list(item, most):
    return {"type": "array", "items": item, "maxItems": most}


def _text(most, **more):
    return {"type": "string", "maxLength": most, **more}


_EMBED = _object(
    title=_text(256),
    description=_text(4096),
    color={"type": "integer", "minimum": 0, "maximum": 0xFFFFFF},
    image=_object(url=_text(2048, pattern=r"^[a-z]+://[!-~]+$")),
    fields=_list(_object("name", "value", name=_text(256), value=_text(1024)), 25),
)
_ATTACHMENT = _object(
    "id", id={"type": "string", "pattern": "^(0|[1-9][0-9]*)$"}, filename=_text(1024, minLength=1)
)
_MESSAGE = {
    "embeds": _list(_EMBED, 10),
    "attachments": _list(_ATTACHMENT, 10),
    "allowed_mentions": _object(
        parse=_list({"enum": ["users", "roles", "everyone"]}, 3) | {"uniqueItems": True}
    ),
}
SCHEMAS = {
    "execute_webhook": _object(**_MESSAGE),
    "update_webhook_message": _object(**_MESSAGE),
    "create_message": _object(**_MESSAGE, nonce=_text(25), enforce_nonce={"type": "boolean"}),
    "update_message": _object(**_MESSAGE),
}
"""By the description's own name for each operation."""


def faults(operation, body):
    """Each way in which a body breaks its schema, as the field's path and the rule's name."""
    errors = Draft202012Validator(SCHEMAS[operation]).iter_errors(body)
    return [f"{error.json_path}: {error.validator}" for error in errors]
