"""The program's icon and the installer's side picture, drawn from the SVG icon."""

import struct
from pathlib import Path

from bundle import ROOT
from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_ICON_SIZES = (16, 20, 24, 32, 40, 48, 64, 256)


def _draw(width: int, height: int, background: str, place: QRectF) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32)
    image.fill(QColor(background))
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "jiancheng.svg")).render(painter, place)
    return image


def _png(size: int) -> bytes:
    buffer = QBuffer()
    _draw(size, size, "transparent", QRectF(0, 0, size, size)).save(buffer, "PNG")
    return bytes(buffer.data().data())


def write_icon(path: Path) -> None:
    """Write an .ico file of several sizes. Qt writes only one size, so the directory is packed here."""
    pictures = [_png(size) for size in _ICON_SIZES]
    directory = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(directory) + 16 * len(pictures)
    for size, picture in zip(_ICON_SIZES, pictures, strict=True):
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    path.write_bytes(directory + b"".join(pictures))


def write_side_picture(path: Path) -> None:
    """Write the installer's side picture, at twice its 164 by 314 pixels, for high-density screens."""
    image = _draw(328, 628, "#e2eefb", QRectF(76, 96, 176, 176))
    if not image.convertToFormat(QImage.Format.Format_RGB888).save(str(path), "BMP"):
        raise OSError(f"Could not write {path}")
