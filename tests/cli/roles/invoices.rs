//! The invoice example against an accounting system that is slow to list what it has paid.

use std::collections::BTreeSet;

use serde_json::json;

use super::server::Server;
use crate::{Desk, in_repository, text};

#[test]
fn two_copies_of_an_invoice_that_are_approved_at_once_are_one_payment() {
    let books = Server::start(|_, _| ("200 OK", json!({"payments": [], "id": "P-1"}).to_string()));
    let desk = Desk::new();
    let extended = format!("extends: {}", json!(in_repository("examples/invoice-approval")));
    let variables = format!("LLM_BASE_URL=script:script.yaml\nBOOKS_URL={}\nBOOKS_TOKEN=books-0123456789", books.url);
    desk.write("lockgate.yaml", extended).write(".env", variables).write("scan.txt", "Tea 4.50");
    desk.write("tools/mail.yaml", "{tool_id: mail, override: true, command: [python3, -c, 'print(input())']}");
    for (vendor, number) in [("青岚 Tea", "A-17"), ("青岚 TEA ", "a-17"), ("青岚 Tea", "A-18")] {
        let invoice =
            json!({"vendor": vendor, "number": number, "total": 4.5, "lines": [{"item": "Tea", "amount": 4.5}]});
        desk.write("script.yaml", json!({"rules": [{"reply": invoice.to_string()}]}).to_string());
        let run = desk.json("run --workflow invoice --input scan=scan.txt");
        let run =
            desk.json(&format!("review {} approve --by managers --answer cost_centre=office", text(&run["run_id"])));
        assert_eq!(run["status"], "succeeded", "{run}");
    }
    let heard = books.heard();
    let payments = heard.iter().filter(|heard| heard.head.starts_with("POST"));
    let keys: Vec<&str> =
        payments.flat_map(|heard| heard.head.lines()).filter(|line| line.starts_with("idempotency-key")).collect();
    assert_eq!((keys.len(), keys[0], keys.iter().collect::<BTreeSet<_>>().len()), (3, keys[1], 2));
}
