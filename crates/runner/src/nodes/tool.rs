use std::time::Duration;

use lockgate_core::spec::Tool;
use lockgate_core::{Call, Error, Node, Pin, Registry, Result, State, Value, Values, text};
use schemars::JsonSchema;
use serde_json::Value as Json;

use crate::files::RunFolder;
use crate::script::Script;
use crate::{process, tool_folder};

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// The id of a tool that the workflow lists.
    tool: String,
    /// What the tool gets, as JSON on its standard input.
    arguments: Option<Values>,
}

pub fn node() -> Node {
    Node::asynchronous("tool", tool)
        .title("调用工具", "Call a tool")
        .parameters::<Parameters>()
        .refers("tool", Registry::Tool)
        .with_calls()
}

/// The tool that a step names, and its arguments once they have been held against the tool's schema.
fn call_of(state: &State) -> Result<(Tool, Json)> {
    let tool = state.catalog().tool(&state.argument("tool").parse::<String>()?)?.clone();
    let arguments = Json::Object(state.argument("arguments").parse::<Option<_>>()?.unwrap_or_default());
    if let Some(schema) = &tool.parameters {
        let id = &tool.tool_id;
        let validator = jsonschema::validator_for(&Json::Object(schema.clone()))
            .map_err(|error| Error::step(format!("the `parameters` of the tool `{id}` are no JSON Schema: {error}")))?;
        validator.validate(&arguments).map_err(|error| {
            Error::step(format!("the arguments do not fit the `parameters` of the tool `{id}`: {error}"))
        })?;
    }
    Ok((tool, arguments))
}

async fn tool(mut state: State) -> Result<State> {
    let (tool, arguments) = call_of(&state)?;
    let arguments = Value::of(arguments);
    let result = call(&mut state, &tool, &arguments, arguments.clone(), None, |_| Ok(())).await?;
    Ok(state.write(result))
}

/// Calls a tool, unless the record has its result. The log keeps `recorded` in place of the arguments, and no
/// result that `accept` refuses.
pub async fn call(
    state: &mut State,
    tool: &Tool,
    arguments: &Value,
    recorded: Value,
    patience: Option<Duration>,
    accept: impl Fn(&Value) -> Result<()>,
) -> Result<Value> {
    let (catalog, script) = (state.catalog(), state.service::<Script>().ok());
    let (pin, run, id) = (state.service::<Pin>()?, state.service::<RunFolder>()?, &tool.tool_id);
    let shown = recorded.preview(200);
    // With its command and files, so that an edited tool is not taken to give what the old one gave.
    let files: Vec<_> = tool.files.iter().flat_map(|path| pin.files_at(path)).collect();
    let request = [("arguments", recorded), ("command", Value::of(&tool.command)), ("files", Value::of(files))];
    let call = Call::new(id, request.into_iter().collect()).repeatable(tool.repeatable.unwrap_or(true));
    let (mut is_scripted, mut is_unpacked, mut was_called) = (false, false, false);
    let make = async |key: std::sync::Arc<str>| {
        if let Some(result) = script.as_ref().and_then(|script| script.call(id, arguments)) {
            is_scripted = true;
            return result;
        }
        let folder;
        (folder, is_unpacked) = tool_folder::folder_for(tool, &catalog, &pin, &run)?;
        let input = format!("{}\n", serde_json::json!(run.with_true_paths(arguments)));
        was_called = true;
        let (running, limit) = (process::run(tool, &folder, &input, &key), tool.timeout().or(patience));
        let out = match limit {
None => running.await?,
Some(limit) => tokio::time::timeout(limit, running).await.map_err(|_| Error::CutOff(format!("the tool `{id}` had not finished after {limit:?}, and was ended; if it needs longer, raise `timeout` in its file")))??,
};
        let result =
            Value::of(serde_json::from_str(&out).unwrap_or_else(|_| Json::from(out.trim_end_matches(['\r', '\n']))));
        accept(&result).map(|()| result)
    };
    let result = state.call(call, make).await?;
    state.note(match is_scripted {
        true => text!("{id} 的结果由测试用例给出，参数 {shown}", "The test case scripted {id}, called with {shown}"),
        false if !was_called => text!(
            "未再次调用 {id}：沿用记录中的结果，参数 {shown}",
            "Did not call {id} again: took the recorded result for {shown}"
        ),
        false => text!("已调用 {id}，参数 {shown}", "Called {id} with {shown}"),
    });
    if is_unpacked {
        state.note(text!(
            "目录中该工具的文件已改动或不存在，因此使用运行开始时保存的副本",
            "It ran on the copy that the run keeps, since its files in the catalogue have changed or gone"
        ));
    }
    Ok(result)
}
