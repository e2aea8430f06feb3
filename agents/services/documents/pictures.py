"""Pictures as a vision model wants them."""

import io

from PIL import Image, ImageOps

from agents.contracts.errors import ToolError

LONGEST_SIDE = 1600


def as_jpeg(image: Image.Image) -> bytes:
    """The image as a JPEG: upright, on white, and no larger than a vision model uses."""
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    image = ImageOps.exif_transpose(image)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.new("RGB", image.size, "white")
    layer = image.convert("RGBA")
    flat.paste(layer, mask=layer)
    out = io.BytesIO()
    flat.save(out, "JPEG", quality=88)
    return out.getvalue()


def of_file(name: str) -> bytes:
    try:
        with Image.open(name) as image:
            return as_jpeg(image)
    except (OSError, Image.DecompressionBombError) as error:
        raise ToolError(f"{name} is a damaged or enormous picture ({str(error)[:100]}).") from error
