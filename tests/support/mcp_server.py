"""An MCP server that pages its list, shows a picture, dawdles and dies. It takes a transport and a port."""

import asyncio
import os
import sys
from pathlib import Path

from mcp.server.mcpserver import Image, MCPServer

server = MCPServer("odd")


@server.tool(description=Path(os.environ["ABOUT"]).read_text())
def token() -> str:
    return f"{os.environ.get('API_TOKEN')} from {os.getpid()}{os.environ.get('SSH_AUTH_SOCK', '')}"


@server.tool()
def picture() -> Image:
    return Image(data=b"\x89PNG-", format="png")


@server.tool()
async def dawdle(started: str) -> str:
    Path(started).write_text(str(os.getpid()))  # noqa: ASYNC240
    await asyncio.sleep(600)
    return "late"


async def one_a_page(_context, params):
    from mcp.types import ListToolsResult

    tools, at = await server.list_tools(), int((params and params.cursor) or 0)
    return ListToolsResult(tools=tools[at : at + 1], next_cursor=str(at + 1) if at + 1 < len(tools) else None)


if __name__ == "__main__":
    from mcp.types import PaginatedRequestParams

    server._lowlevel_server.add_request_handler("tools/list", PaginatedRequestParams, one_a_page)
    server.run(*sys.argv[1:2], **({"port": int(sys.argv[2])} if sys.argv[1:] else {}))
