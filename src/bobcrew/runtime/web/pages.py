"""A page's bytes as readable Markdown."""

import codecs
import re
from dataclasses import dataclass
from urllib.parse import quote, urljoin

from bs4 import BeautifulSoup
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter

from bobcrew.runtime import files
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.unicode import encodable

HTML = ("text/html", "application/xhtml+xml")
_TEXT = re.compile(r"text/.+|application/(?:.+\+)?(?:json|xml)|")
_UNREAD = "head, script, style, noscript, template, svg, iframe, object, img, nav, footer, button, select, dialog"
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# What browsers take these labels to mean, and therefore what pages that carry them hold.
_WIDER = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}


@dataclass(frozen=True)
class Page:
    url: str
    """Where it was found, after any redirects."""
    title: str
    text: str


def kind(content_type: str) -> str:
    """Declines what is not text before any of it is downloaded."""
    named = content_type.partition(";")[0].strip().lower()
    if not _TEXT.fullmatch(named):
        known = {"application/pdf": "a PDF", "image": "a picture", "video": "a video", "audio": "a recording"}
        what = known.get(named) or known.get(named.partition("/")[0], "a download")
        raise BobError(f"That is {what}. Only web pages and plain text can be read.")
    return named


def read(url: str, data: bytes, kind: str, charset: str | None) -> Page:
    text = _decoded(data, charset or EncodingDetector.find_declared_encoding(data, is_html=kind in (*HTML, "")))
    if "\0" in text:
        raise BobError("That is a download. Only web pages and plain text can be read.")
    is_html = kind in HTML or (not kind and text.lstrip().startswith("<"))
    page = _converted(url, text) if is_html else Page(url, "", text)
    if not page.text.strip():
        raise BobError("The page has no text. It may need a browser.")
    return page


def _decoded(data: bytes, charset: str | None) -> str:
    if charset and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            name = codecs.lookup(charset).name
            return encodable(data.decode(_WIDER.get(name, name), errors="replace"))
        except (LookupError, ValueError):
            pass
    return files.decode(data)


def _converted(url: str, html: str) -> Page:
    soup = BeautifulSoup(html, "lxml")
    title = soup.title.get_text() if soup.title else ""
    base = _absolute(url, str(tag["href"])) if (tag := soup.select_one("base[href]")) else url
    for unread in (*soup.select(f"{_UNREAD}, [hidden]"), *soup.find_all(style=_HIDDEN)):
        unread.extract()
    main = soup.select_one("main, [role=main]")
    content = main if main and main.get_text().strip() else soup
    for link in content.select("a"):
        link.attrs = {"href": _absolute(base or url, str(link.get("href", "#")))}
    converter = MarkdownConverter(heading_style="atx", bullets="-", escape_underscores=False, escape_asterisks=False)
    try:
        text = converter.convert_soup(content)
    except RecursionError:
        text = content.get_text("\n")
    return Page(url, title, re.sub(r"\n\s*\n", "\n\n", text).strip())


def _absolute(base: str, href: str) -> str:
    """Empty for a link that leads to no other page."""
    try:
        whole = urljoin(base, href.strip())
    except ValueError:
        return ""
    leads = whole.startswith(("http://", "https://")) and not href.startswith("#")
    return quote(whole, safe="%/:?#[]@!$&'()*+,;=") if leads else ""
