"""Write the overloads of the call around the cursor as LSP signature help."""

from nextcall_model.suggestion import Overload, Signatures
from nextcall_server.lsp.transport import Json


def signature_help(signatures: Signatures, with_offsets: bool) -> Json:
    written = [_signature(signatures, overload, with_offsets) for overload in signatures.overloads]
    return {
        "signatures": written,
        "activeSignature": signatures.active_overload,
        "activeParameter": written[signatures.active_overload]["activeParameter"],
    }


def _signature(signatures: Signatures, overload: Overload, with_offsets: bool) -> Json:
    label = f"{signatures.name}("
    parameters: list[Json] = []
    for parameter in overload.parameters:
        label += ", " if parameters else ""
        start = _utf16_length(label)
        label += parameter
        parameters.append({"label": [start, _utf16_length(label)] if with_offsets else parameter})
    active = signatures.active_parameter
    if overload.parameters and "..." in overload.parameters[-1]:
        active = min(active, len(parameters) - 1)
    result = f" : {overload.result}" if overload.result else ""
    return {"label": f"{label}){result}", "parameters": parameters, "activeParameter": active}


def _utf16_length(text: str) -> int:
    """Offsets into a label are in UTF-16, whatever encoding positions have."""
    return len(text.encode("utf-16-le")) // 2
