"""The system's clipboard, for text."""

import copykitten


def copy(text: str) -> bool:
    """False if there is no clipboard to be had."""
    try:
        copykitten.copy(text)
    except copykitten.CopykittenError:
        return False
    return True


def paste() -> str:
    """Empty if it holds no text."""
    try:
        return copykitten.paste()
    except copykitten.CopykittenError:
        return ""
