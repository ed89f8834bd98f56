"""A wide deck's frame, and text that fits its place. Lengths are in inches, sizes in points."""

import re
import unicodedata
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE, PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Inches, Length, Pt

INK, QUIET, ACCENT, TINT, WHITE = "1B2430", "566070", "6A49AB", "F6F3FB", "FFFFFF"
COVER, LIST, TITLED = "Title Slide", "Title and Content", "Title Only"
"""The layouts that a deck keeps of python-pptx's own."""
_WIDTH, _INDENT = 13.333, 0.3
_WIDTHS = {" iljI.,:;'’": 0.245, "ftr()-": 0.35, "csxyvkz": 0.43, "mwMW%": 0.79}
_NOT_IN_XML = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def lengths(self) -> tuple[Length, ...]:
        return tuple(map(Inches, (self.left, self.top, self.width, self.height)))

    def cut(self, height: float, gap: float = 0.12) -> tuple[Box, Box]:
        """A strip from the top, and the rest."""
        taken = height + gap if height else 0
        rest = replace(self, top=self.top + taken, height=self.height - taken)
        return replace(self, height=height), rest

    def columns(self, *shares: float, gap: float = 0.3) -> list[Box]:
        unit = (self.width - gap * (len(shares) - 1)) / sum(shares)
        return [
            replace(self, left=self.left + unit * sum(shares[:at]) + gap * at, width=unit * share)
            for at, share in enumerate(shares)
        ]

    def inside(self, margin: float) -> Box:
        both = 2 * margin
        return Box(self.left + margin, self.top + margin, self.width - both, self.height - both)


KICKER, BODY = Box(0.6, 0.35, 12.13, 0.3), Box(0.6, 0.68, 12.13, 6.17)
FOOTER, _NUMBER = Box(0.6, 6.95, 11.3, 0.38), Box(12.03, 6.95, 0.7, 0.38)


@dataclass(frozen=True)
class Paragraph:
    """With `space` points before it. If `listed`, it is indented, behind a bullet if bold."""

    text: str
    size: float
    colour: str = INK
    bold: bool = False
    space: float = 0
    listed: bool = False

    def height(self, width: float) -> float:
        indent = _INDENT if self.listed else 0
        room, lines = (width - indent) / (1.03 if self.bold else 1), 0
        for line in self.text.split("\n") if self.text else ():
            used, lines = 0.0, lines + 1
            for word in line.split(" "):
                length = text_width(word, self.size)
                if used and used + length > room:
                    used, lines = 0, lines + 1
                lines += int(length // room)
                used += length % room + text_width(" ", self.size)
        return (1.22 * self.size * lines + self.space) / 72 if lines else 0


def text_width(text: str, size: float) -> float:
    """A little more than in Calibri. The font is the reader's, so it cannot be measured here."""
    return sum(map(_letter_width, text)) * size / 72


@lru_cache(4096)
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.02
    usual = 0.6 if letter.isupper() else 0.525
    return next((width for letters, width in _WIDTHS.items() if letter in letters), usual)


def height_of(paragraphs: Sequence[Paragraph], width: float) -> float:
    return sum(each.height(width) for each in paragraphs)


def fitted(paragraphs: Sequence[Paragraph], box: Box, least: float = 0.7) -> list[Paragraph]:
    """Smaller if need be, down to the `least` share of their size, and then cut short."""
    for share in (1 - (1 - least) * step / 4 for step in range(5)):
        kept = [replace(each, size=round(each.size * share)) for each in paragraphs if each.text]
        if height_of(kept, box.width) <= box.height + 0.01:
            return kept
    while height_of(kept, box.width) > box.height:
        at = max(range(len(kept)), key=lambda at: len(kept[at].text))
        if len(text := kept[at].text) < 12:
            break
        kept[at] = replace(kept[at], text=text[: int(0.9 * len(text)) - 1].rstrip() + "…")
    return kept


def printable(text: str) -> str:
    """Without what XML forbids. Office draws direction isolates as boxes, so marks stand in."""
    return re.sub("[\u2066-\u2069]", "\u200e", _NOT_IN_XML.sub(" ", text))


def xml_text(text: str) -> str:
    """Office would also read "_x0041_" as the code of a letter."""
    return re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", printable(text))


def write(frame: Any, paragraphs: Sequence[Paragraph], align: PP_ALIGN = PP_ALIGN.LEFT) -> None:
    for at, words in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
        paragraph.text, paragraph.alignment = xml_text(words.text), align
        paragraph.space_before = Pt(words.space if at else 0)
        if words.listed:
            _indent(paragraph, words.bold)
        for font in (paragraph.font, *(run.font for run in paragraph.runs)):
            font.size, font.bold = Pt(words.size), words.bold
            font.color.rgb = RGBColor.from_string(words.colour)


def put(slide: Any, box: Box, paragraphs: Sequence[Paragraph], shape: Any = None) -> None:
    """Text in a box of its own, or in a placeholder that moves there."""
    if paragraphs := fitted(paragraphs, box):
        shape = shape or slide.shapes.add_textbox(*box.lengths)
        _place(shape, box)
        write(shape.text_frame, paragraphs)


def block(slide: Any, box: Box, colour: str) -> Any:
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.lengths)
    paint(shape.fill, colour)
    shape.line.fill.background()
    shape.element.remove(shape.element.find("{*}style"))  # The theme's shadow and white text.
    return shape


def paint(fill: Any, colour: str) -> None:
    fill.solid()
    fill.fore_color.rgb = RGBColor.from_string(colour)


def new_deck(title: str) -> Any:
    """python-pptx's blank deck made wide, without the traces of that file's own author."""
    deck: Any = Presentation()
    stretch = Inches(_WIDTH) / deck.slide_width
    deck.slide_width = Inches(_WIDTH)
    del deck.element.sldSz.attrib["type"]
    for layout in list(deck.slide_layouts):
        if layout.name not in (COVER, LIST, TITLED):
            deck.slide_layouts.remove(layout)
    places = {PP_PLACEHOLDER.TITLE: BODY.cut(0.85)[0], PP_PLACEHOLDER.BODY: BODY.cut(0.85)[1]}
    places |= {PP_PLACEHOLDER.SLIDE_NUMBER: _NUMBER}
    for shape in deck.slide_master.placeholders:
        if box := places.get(shape.placeholder_format.type):
            _place(shape, box)
        else:
            shape.left = round(shape.left * stretch)
    style = deck.slide_master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")[0]
    style.set("algn", "l")
    style.find("{*}defRPr").attrib.update({"sz": "2400", "b": "1"})
    package = deck.part.package
    thumbnail = package.part_related_by(RELATIONSHIP_TYPE.THUMBNAIL)
    package.drop_rel(package.relate_to(thumbnail, RELATIONSHIP_TYPE.THUMBNAIL))
    about = deck.core_properties
    about.title, about.author, about.last_modified_by = printable(title)[:255], "", ""
    about.comments, about.created, about.modified = "", datetime.now(), datetime.now()
    return deck


def new_slide(deck: Any, layout_name: str) -> Any:
    layout = deck.slide_layouts.get_by_name(layout_name)
    slide = deck.slides.add_slide(layout)
    for shape in layout.placeholders if layout_name != COVER else ():
        if shape.placeholder_format.type == PP_PLACEHOLDER.SLIDE_NUMBER:
            slide.shapes.element.append(number := deepcopy(shape.element))
            number.nvSpPr.cNvPr.id = len(slide.shapes) + 1
    return slide


def _indent(paragraph: Any, bullet: bool) -> None:
    look = paragraph._p.get_or_add_pPr()
    look.set("marL", str(Inches(_INDENT)))
    look.set("indent", str(Inches(-_INDENT if bullet else 0)))
    if bullet:
        look.append(look.makeelement(qn("a:buFont"), typeface="Arial"))
        look.append(look.makeelement(qn("a:buChar"), char="•"))


def _place(shape: Any, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = box.lengths
    frame = shape.text_frame
    frame.word_wrap = True
    frame.auto_size, frame.vertical_anchor = MSO_AUTO_SIZE.NONE, MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
