use schemars::JsonSchema;

use crate::{Node, Result, State, Value};

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// What to write.
    value: Value,
}

pub fn node() -> Node {
    Node::new("set", set).title("写入一个值", "Set a value").parameters::<Parameters>()
}

fn set(state: State) -> Result<State> {
    Ok(State { value: state.argument("value"), ..state })
}
