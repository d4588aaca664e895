"""The base of everything that can be written as data."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Definition(BaseModel):
    """An immutable description. Its typed fields are its schema.

    A field typed as a definition takes an instance, an inline table, or (if the class has an
    `asset_type`) an asset's id. In a table, `type = "Name"` picks a subclass.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        use_attribute_docstrings=False,
    )

    asset_type: ClassVar[str] = ""
    """The folder that holds assets of this class, such as `effects`."""

    id: str = ""
    """`feature:type/name`, set by the loader. Python definitions may set their own."""
