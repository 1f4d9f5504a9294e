"""Received pictures: checked, and put in a form that a page or a document can hold."""

import io
import re
import warnings

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from bobcrew.runtime.received.kinds import Unreadable, damaged

MAX_PIXELS = 64_000_000
ENDINGS = {
    "PNG": (".png",),
    "JPEG": (".jpg", ".jpeg"),
    "GIF": (".gif",),
    "WEBP": (".webp",),
    "BMP": (".bmp",),
}
SVG = ".svg"
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_ACTIVE = re.compile(r"<(?:\w+:)?(?:script|iframe)\b|\son[a-z]+\s*=|javascript:", re.IGNORECASE)
_JPEG_QUALITY = 90

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def endings_of(data: bytes) -> tuple[str, ...] | None:
    """None if it is no picture."""
    too_large = Unreadable(f"has more than the limit of {MAX_PIXELS:,} pixels. Send a smaller picture.")
    try:
        with _opened(data) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            picture.draft(None, (1, 1))
            picture.load()
            return ENDINGS[_format(picture)]
    except Image.DecompressionBombError:
        raise too_large from None
    except Unreadable:
        raise
    except Exception as error:  # Each of Pillow's decoders fails in ways of its own.
        # A text may start with "BM" too.
        if data.startswith(_SIGNATURES) or (b"\0" in data and not isinstance(error, UnidentifiedImageError)):
            raise damaged("picture") from None
        return None


def check_drawing(svg: str) -> None:
    if _ACTIVE.search(svg):
        raise Unreadable("is an SVG picture with a script in it, which I do not take. Save it as PNG, and send that.")


def for_publishing(data: bytes) -> bytes:
    """Without a camera's notes, which can say where the photo was taken."""
    with _opened(data) as picture:
        if not picture.getexif().get_ifd(ExifTags.IFD.GPSInfo):
            return data
        return _saved(picture, _format(picture))


def for_print(data: bytes) -> bytes:
    """Upright, as PNG or JPEG."""
    with _opened(data) as picture:
        return _saved(picture, "JPEG" if _format(picture) == "JPEG" else "PNG")


def _opened(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=list(ENDINGS))


def _format(picture: Image.Image) -> str:
    # Phones save a photo with its preview as MPO, which is a JPEG to every other program.
    return "JPEG" if picture.format == "MPO" else str(picture.format)


def _saved(picture: Image.Image, form: str) -> bytes:
    upright = ImageOps.exif_transpose(picture).convert("RGB" if form == "JPEG" else "RGBA")
    profile, upright.info = picture.mode != "CMYK" and picture.info.get("icc_profile"), {}
    upright.save(saved := io.BytesIO(), form, quality=_JPEG_QUALITY, icc_profile=profile or None)
    return saved.getvalue()
