"""The published JSON Schema of the language. `bob mc schema` prints it."""

import json
from typing import Any

from pydantic.json_schema import CoreModeRef, CoreRef, DefsRef, GenerateJsonSchema

from bobcrew.workshops.minecraft.blueprint.document import Blueprint


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def get_defs_ref(self, core_mode_ref: CoreModeRef) -> DefsRef:
        """A component and an operation may share a name, and Python's paths are no part of the language."""
        path, mode = core_mode_ref
        return super().get_defs_ref(
            (CoreRef(path.replace(":", "Component:")) if ".components." in path else path, mode)
        )


def text() -> str:
    schema = {"$schema": _Generator.schema_dialect, **Blueprint.model_json_schema(schema_generator=_Generator)}
    schema["properties"]["$schema"] = {"description": "Where an editor finds this schema.", "type": "string"}
    return json.dumps(schema, indent=1) + "\n"
