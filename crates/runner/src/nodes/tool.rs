use std::process::Stdio;

use lockgate_core::spec::Tool;
use lockgate_core::{Error, Node, Registry, Result, State, Value, Values, text};
use schemars::JsonSchema;
use serde_json::Value as Json;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::script::Script;

const MOST_OUTPUT: usize = 16 << 20;
/// How much of the end of a tool's stderr its error shows.
const SHOWN_CHARACTERS: usize = 600;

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
        .with_effects()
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
    let (id, shown) = (&tool.tool_id, Value::of(&arguments).preview(200));
    if let Some(result) = state.service::<Script>().ok().and_then(|script| script.call(id, &Value::of(&arguments))) {
        state
            .note(text!("{id} 的结果由测试用例给出，参数 {shown}", "The test case scripted {id}, called with {shown}"));
        return Ok(state.write(result?));
    }
    let failed = |why: String| Error::step(format!("the tool `{id}` {why}"));
    let (program, words) = tool.command.split_first().ok_or_else(|| failed("has an empty `command`".into()))?;
    let catalog = state.catalog();
    let folder = catalog.files().folder().unwrap_or(".".as_ref());
    // Platforms differ on whether `./run` is found from the old folder or the new.
    let mut command = Command::new(if program.contains(['/', '\\']) { folder.join(program) } else { program.into() });
    command.args(words).current_dir(folder).env_remove("LLM_API_KEY").kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| failed(format!("could not start `{program}`: {error}; install it, or correct `command`, which is a list such as [python3, script.py]")))?;
    let mut group = Group(child.id());

    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async {
        // A tool need not read its input.
        if let Some(mut stdin) = stdin {
            let _ = stdin.write_all(format!("{arguments}\n").as_bytes()).await;
        }
        Ok(())
    };
    let ((), out, err, status) = tokio::try_join!(feed, bounded(stdout), bounded(stderr), child.wait())
        .map_err(|error| failed(error.to_string()))?;
    group.0 = None;
    if !status.success() {
        let end: Vec<char> = err.trim().chars().rev().take(SHOWN_CHARACTERS).collect();
        let said = if end.is_empty() { String::new() } else { format!(": {}", end.iter().rev().collect::<String>()) };
        return Err(failed(format!("failed ({status}){said}")));
    }
    state.note(text!("已调用 {id}，参数 {shown}", "Called {id} with {shown}"));
    Ok(state.write(serde_json::from_str(&out).unwrap_or_else(|_| Json::from(out.trim_end_matches(['\r', '\n'])))))
}

async fn bounded(pipe: Option<impl AsyncRead + Unpin>) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe
        && pipe.take(MOST_OUTPUT as u64 + 1).read_to_end(&mut bytes).await? > MOST_OUTPUT
    {
        return Err(std::io::Error::other(format!(
            "printed past the limit of {} MB; have it write a file and print the path",
            MOST_OUTPUT >> 20
        )));
    }
    Ok(lockgate_data::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes)).into_owned())
}

/// Ends whatever the tool started, if the step is abandoned while it runs.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(leader) = self.0.and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)) {
            let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
        }
    }
}
