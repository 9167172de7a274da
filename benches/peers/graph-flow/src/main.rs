//! The loop of `benches/catalogue/workflows/loop.yaml` in graph-flow. Prints its seconds, which leave out the set-up.
//!
//!     graph-flow-peer STEPS [--sessions]
//!
//! With `--sessions`, its runner loads and saves the session around each step, in memory.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use graph_flow::{
    Context, ExecutionStatus, FlowRunner, GraphBuilder, InMemorySessionStorage, NextAction, Result, Session,
    SessionStorage, Task, TaskResult,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct Add(NextAction);
struct End;

fn count(context: &Context) -> u64 {
    context.get("count").unwrap_or(0)
}

#[async_trait]
impl Task for Add {
    async fn run(&self, context: Context) -> Result<TaskResult> {
        context.set("count", count(&context) + 1)?;
        Ok(TaskResult::new(None, self.0.clone()))
    }
}

#[async_trait]
impl Task for End {
    async fn run(&self, context: Context) -> Result<TaskResult> {
        Ok(TaskResult::new(Some(count(&context).to_string()), NextAction::End))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let steps: u64 = std::env::args().nth(1).and_then(|steps| steps.parse().ok()).expect("a number of steps");
    let saves = std::env::args().any(|flag| flag == "--sessions");
    let add = Arc::new(Add(if saves { NextAction::Continue } else { NextAction::ContinueAndExecute }));
    let is_done = move |context: &Context| count(context) >= steps;
    let graph = GraphBuilder::new("loop").add_task(add.clone()).add_task(Arc::new(End));
    let graph = Arc::new(graph.add_conditional_edge(add.id(), is_done, End.id(), add.id()).build()?);
    let mut session = Session::new_from_task("only".into(), add.id());
    let storage = Arc::new(InMemorySessionStorage::new());
    storage.save(session.clone()).await?;
    let runner = FlowRunner::new(graph.clone(), storage);

    let began = Instant::now();
    let ended = loop {
        let result = if saves { runner.run("only").await? } else { graph.execute_session(&mut session).await? };
        if matches!(result.status, ExecutionStatus::Completed) {
            break result;
        }
    };
    let seconds = began.elapsed().as_secs_f64();
    assert_eq!(ended.response, Some(steps.to_string()));
    println!("{seconds}");
    Ok(())
}
