"""The SDK's own client, driving `burr mcp` over stdio."""

import asyncio
import os

from mcp import Client, StdioServerParameters

from tests.support import Burr


def drive(scenario):
    async def connected():
        program, *arguments = Burr.command
        server = StdioServerParameters(
            command=program, args=[*arguments, "mcp"], env=dict(os.environ), cwd=os.getcwd()
        )
        async with Client(server) as client:

            async def call(tool, fails=False, **given):
                result = await client.call_tool(tool, given)
                assert result.is_error == fails, result.content
                return result.content[0].text

            await scenario(client, call)

    asyncio.run(connected())
