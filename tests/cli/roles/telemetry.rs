use super::server::{Server, says};

#[test]
fn spans_go_to_the_collector_that_the_environment_names() {
    let (model, collector) = (Server::playing(vec![says("Hello.")]), Server::playing(vec![("200 OK", String::new())]));
    let desk = super::desk(&model, "", "");
    let output = desk
        .command("run 'a private question' --json")
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url)
        .output()
        .unwrap();
    let (run, heard): (serde_json::Value, _) = (serde_json::from_slice(&output.stdout).unwrap(), collector.heard());
    assert!(heard[0].head.starts_with("POST /v1/traces "));
    let spans: String = heard.iter().map(|one| String::from_utf8_lossy(&one.bytes)).collect();
    // Protocol buffers keep text as it is.
    assert_eq!(
        [crate::text(&run["run_id"]), "answer", "lockgate", "private"].map(|words| spans.contains(words)),
        [true, true, true, false]
    );
}
