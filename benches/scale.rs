//! How time, memory and the store grow with the steps of a run, and with the number of runs.
//!
//! Each workload runs in a process of its own, so that its peak memory is its own. Only Linux reports that.

mod measure;

use std::path::Path;
use std::time::Instant;

use lockgate_core::{Engine, Request, Result, RunFilter, Status};
use lockgate_runner::{Batch, Runs};

const LOOP: &str = r#"
workflow_id: count
required_inputs: [n]
steps:
  - {id: total, node: set, with: {value: 0}}
  - id: rounds
    repeat:
      max: 1000000
      until: total == input.n
      steps: [{id: add, node: set, writes: total, with: {value: "{{ total + 1 }}"}}]
  - {id: ask, node: human_review}
"#;

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    if let [_, workload, size, store] = &std::env::args().collect::<Vec<_>>()[..] {
        let (began, size) = (Instant::now(), size.parse()?);
        work(workload, size, &Runs::at(store)?).await?;
        let (seconds, stored) = (began.elapsed().as_secs_f64(), Path::new(store).join("runs.sqlite").metadata()?.len());
        println!(
            "| {workload} | {size} | {seconds:.3} s | {} | {:.1} MB |",
            measure::peak_memory(),
            stored as f64 / 1e6
        );
        return Ok(());
    }
    println!("| Workload | Size | Time | Peak memory | Store |");
    for workloads in [&["steps", "approve", "verify"][..], &["batch", "list", "filter", "list-all"]] {
        for size in ["10000", "100000"] {
            let store = tempfile::tempdir()?;
            for workload in workloads {
                measure::in_own_process(&[workload, size], store.path())?;
            }
        }
    }
    Ok(())
}

async fn work(workload: &str, size: usize, runs: &Runs) -> Result<()> {
    let engine = Engine::new([("workflows/count.yaml", LOOP)].into_iter().collect(), &lockgate_runner::nodes())?;
    let (request, mut filter) = (|n: usize| Request::new("count").input("n", n), RunFilter::default());
    filter.limit = (workload != "list-all").then_some(30);
    match workload {
        "steps" => drop(lockgate_runner::start(&engine, request(size), Some(runs))?.finish(&|_| {}).await?),
        "approve" => {
            let approval = lockgate_runner::Decision::new(lockgate_core::Verdict::Approve, "bench");
            assert_eq!(runs.review("-", &approval)?.finish(&|_| {}).await?.status, Status::Succeeded);
        }
        "verify" => assert!(runs.verify("-", None)?.intact),
        "batch" => {
            let requests = (0..size).map(|_| Ok(request(1))).collect();
            Batch::open(&engine, Some(runs), &["bench"], false)?
                .run(requests, 8, |runs| assert!(runs.iter().all(|(_, run)| run.is_ok())))
                .await?;
        }
        "filter" => {
            filter.statuses = vec![Status::Failed];
            assert!(runs.list(&filter)?.is_empty());
        }
        _ => assert_eq!(runs.list(&filter)?.len(), filter.limit.unwrap_or(size)),
    }
    Ok(())
}
