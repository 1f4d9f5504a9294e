"""What the Cloud API takes, and how a phone shows it. Written from Meta's reference, and not from Bob's code."""

import io
import re

from support.services import Heard

OFFICE = "application/vnd.openxmlformats-officedocument"
PICTURES = ("image/jpeg", "image/png")
UPLOADS = (
    *("audio/aac", "audio/mp4", "audio/mpeg", "audio/amr", "audio/ogg", "audio/opus", "video/mp4", "video/3gpp"),
    *("application/vnd.ms-powerpoint", "application/msword", "application/vnd.ms-excel", "application/pdf"),
    *(f"{OFFICE}.wordprocessingml.document", f"{OFFICE}.presentationml.presentation", f"{OFFICE}.spreadsheetml.sheet"),
    *("text/plain", "image/webp", *PICTURES),
)
FIELDS = {"messaging_product", "recipient_type", "to", "recipient", "type", "biz_opaque_callback_data", "context"}
_CODE = re.compile(r"```(.+?)```|(?<![^\W_])`(?!\s)([^`\n]+)(?<!\s)`(?![^\W_])", re.DOTALL)
# A joiner is no boundary here. That is what people report of the apps, and Meta does not document it.
_MARKED = re.compile(r"(?<![^\W_])(?<!\u2060)([*_~])(?!\s)([^\n]+?)(?<!\s)\1(?![^\W_])(?!\u2060)")


class Refusal(Exception):
    def __init__(self, code, details, status=400, *, subcode=None, fault=False):
        self.code, self.details, self.status, self.subcode, self.fault = code, details, status, subcode, fault

    @property
    def json(self):
        error = {"message": f"(#{self.code}) {self.details}", "type": "OAuthException", "code": self.code}
        error |= {"error_subcode": self.subcode} if self.subcode else {}
        error |= {"error_data": {"messaging_product": "whatsapp", "details": self.details}} if self.code > 1000 else {}
        return {"error": {**error, "fbtrace_id": "Az8or2yhqkZfEZ"}}


def require(holds, details, code=100):
    if not holds:
        raise Refusal(code, details, fault=True)


def within(text, most, name):
    require(isinstance(text, str) and text.strip(), f"The parameter {name} is required.")
    require(len(text.encode("utf-16-le")) // 2 <= most, f"Param {name} must be at most {most} characters long.")
    return text


def shown(markup):
    heard, kept = Heard(), []

    def code(found):
        heard.blocks += [found[1]] if found[1] else []
        kept.append(found[1] or found[2])
        return "\0"

    def unmarked(found):
        inner = _MARKED.sub(unmarked, found[2])
        heard.bold += [inner] if found[1] == "*" else []
        return inner

    outside = _CODE.sub(code, markup.replace("\u2060`\u2060", "\1"))
    heard.text = re.sub("\0", lambda _: kept.pop(0), _MARKED.sub(unmarked, outside)).replace("\1", "`")
    return heard


def taken(message, uploads):
    """A free-form message as the person gets it, or None if it is one that fails after it is accepted."""
    kind = message["type"]
    content = message[kind]
    if kind == "text":
        require(content.get("preview_url") is not True, "Bob is to show no previews.")
        return shown(within(content.get("body"), 4096, "text['body']"))
    if kind == "interactive":
        heard = shown(within(content["body"]["text"], 1024, "interactive['body']['text']"))
        heard.buttons = _choices(content["type"], content["action"])
        return heard
    require(kind in ("image", "document"), "Unsupported message type", 131051)
    require(content.get("id") in uploads, f"Param {kind}['id'] is not a valid whatsapp business account media id")
    media_type, data = uploads[content["id"]]
    if kind == "document":
        return Heard(files={content.get("filename", "Untitled"): data})
    require("filename" not in content, 'Unexpected key "filename" on param "image".')
    return Heard(pictures=[data]) if media_type in PICTURES and _is_showable(data) else None


def _choices(kind, action):
    if kind == "button":
        require({one["type"] for one in action["buttons"]} == {"reply"}, "Invalid button type")
        choices, most, title, id_length = [one["reply"] for one in action["buttons"]], 3, 20, 256
        require(len({one["title"] for one in choices}) == len(choices), "Duplicate button title", 131009)
    else:
        require(kind == "list", "Invalid interactive type")
        within(action["button"], 20, "action['button']")
        choices, most, title, id_length = [row for one in action["sections"] for row in one["rows"]], 10, 24, 200
    require(1 <= len(choices) == len({one["id"] for one in choices}) <= most, "Invalid buttons count", 131009)
    for one in choices:
        within(one["id"], id_length, "id"), within(one["title"], title, "title")
        within(one.get("description") or "-", 72, "description")
    return {one["title"]: {"type": f"{kind}_reply", f"{kind}_reply": one} for one in choices}


def _is_showable(data):
    from PIL import Image

    return len(data) <= 5 * 1024 * 1024 and Image.open(io.BytesIO(data)).mode in ("RGB", "RGBA")
