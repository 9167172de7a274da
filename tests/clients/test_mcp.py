import asyncio
import json

import jsonschema
from conftest import BINARY
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


def talk(desk, *calls):
    """The tools by name, and then the result of each call."""

    def wire(model):
        return model.model_dump(by_alias=True)

    async def session():
        server = StdioServerParameters(command=BINARY, args=["mcp", "--by", "Agent"], cwd=desk.folder, env=desk.env)
        async with stdio_client(server) as pipes, ClientSession(*pipes) as client:
            await client.initialize()
            tools = {tool.name: wire(tool) for tool in (await client.list_tools()).tools}
            return [tools] + [wire(await client.call_tool(*call)) for call in calls]

    return asyncio.run(session())


def test_each_workflow_is_a_tool_and_none_approves(desk):
    few = {"question": "因果推断", "data": [{"name": "t.csv", "text": desk.counties(3, "t.csv").read_text("utf-8")}]}
    few |= {"time": "year", "reading": {"skip": ["990103"]}}
    asked = {"question": "How did Qinglan County do?", "period": 2023}
    tools, done, short, waiting, forged = talk(
        desk,
        ("general_monitoring", asked),
        ("model_analysis", few),
        ("model_analysis", {"question": "用因果推断评估这项补贴政策的效果"}),
        ("model_analysis", {"review": "approve"}),
    )
    assert sorted(tools) == sorted(workflow["id"] for workflow in desk.json("list")["workflows"])
    for tool in tools.values():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
    jsonschema.validate(asked, tools["general_monitoring"]["inputSchema"])
    jsonschema.validate(few, tools["model_analysis"]["inputSchema"])

    run = done["structuredContent"]
    assert (run["status"], run["submitted_by"]) == ("succeeded", "Agent")
    assert json.loads(done["content"][0]["text"]) == desk.json("show", run["run_id"])
    assert "Qinglan County" in done["content"][1]["text"]
    assert short["structuredContent"]["missing"]["county_count"] == {"need": 8, "have": 2}
    assert waiting["structuredContent"]["status"] == "needs_human_review"
    assert forged["isError"] and "has no input `review`" in forged["content"][0]["text"]


def test_an_input_of_the_type_file_takes_content_and_never_a_path(desk):
    desk.write("lockgate.yaml", "inputs: {doc: {type: file}}")
    desk.write("private.csv", "a,b\n1,2\n")
    step = "{id: t, node: load_table, with: {table: t, file: '{{ input.doc }}'}}"
    desk.write("workflows/w.yaml", f"{{workflow_id: w, required_inputs: [doc], outputs: [t], steps: [{step}]}}")
    sent = {"name": "sent.csv", "text": "a,b\n1,2\n3,4\n"}
    tools, by_path, by_content = talk(desk, ("w", {"doc": "private.csv"}), ("w", {"doc": sent}))
    assert tools["w"]["inputSchema"]["required"] == ["doc"]
    assert by_path["isError"] and "a path cannot be read" in by_path["content"][0]["text"]
    assert by_content["structuredContent"]["outputs"]["t"]["row_count"] == 2
