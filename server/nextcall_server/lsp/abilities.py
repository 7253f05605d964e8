"""What this client can do."""

from dataclasses import dataclass

from nextcall_server.lsp.transport import dig


@dataclass(frozen=True)
class Abilities:
    snippets: bool = False
    label_details: bool = False
    deprecation_tags: bool = False
    markdown: bool = False
    parameter_offsets: bool = False
    filters_by_prefix: bool = False
    parameter_hints_command: bool = False
    progress: bool = False
    status: bool = False
    configuration: bool = False
    watches_files: bool = False
    registers_configuration: bool = False

    @staticmethod
    def of(initialize: object) -> "Abilities":
        client = dig(initialize, "capabilities")
        item = dig(client, "textDocument", "completion", "completionItem")
        signature = dig(client, "textDocument", "signatureHelp", "signatureInformation")
        return Abilities(
            snippets=bool(dig(item, "snippetSupport")),
            label_details=bool(dig(item, "labelDetailsSupport")),
            deprecation_tags=bool(dig(item, "tagSupport")),
            markdown="markdown" in str(dig(item, "documentationFormat")),
            parameter_offsets=bool(dig(signature, "parameterInformation", "labelOffsetSupport")),
            # No capability says either of these two. VS Code and its forks, whatever their names, parse with `marked`.
            filters_by_prefix=dig(initialize, "clientInfo", "name") == "Neovim",
            parameter_hints_command=dig(client, "general", "markdown", "parser") == "marked",
            progress=bool(dig(client, "window", "workDoneProgress")),
            status=bool(dig(client, "experimental", "nextcallStatus")),
            configuration=bool(dig(client, "workspace", "configuration")),
            watches_files=bool(dig(client, "workspace", "didChangeWatchedFiles", "dynamicRegistration")),
            registers_configuration=bool(dig(client, "workspace", "didChangeConfiguration", "dynamicRegistration")),
        )
