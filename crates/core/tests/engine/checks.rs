//! A line that ends in `#! CODE TEXT` must get that diagnostic, with TEXT in its message or help. No other may.

use lockgate_core::Language;

use crate::{diagnose, files};

#[track_caller]
pub fn check(text: &str) {
    let catalog = files(text);
    let mut expected = Vec::new();
    for (path, bytes) in catalog.specs() {
        for (line, number) in str::from_utf8(bytes).unwrap().lines().zip(1..) {
            let marks = line.split("  #! ").skip(1).map(|mark| mark.split_once(' ').unwrap_or((mark, "")));
            expected.extend(marks.map(|(code, said)| (path.to_owned(), number, code.to_owned(), said.to_owned())));
        }
    }
    let found = diagnose(catalog);
    let listing = found.iter().map(|diagnostic| format!("\n{diagnostic}")).collect::<String>();
    assert_eq!(found.len(), expected.len(), "{listing}");
    for (one, (file, line, code, said)) in found.iter().zip(&expected) {
        assert!(
            (&one.file, one.line, one.code) == (file, *line, code.as_str()) && one.to_string().contains(said),
            "no {code} `{said}` at {file}:{line}:{listing}"
        );
        assert!(!one.help.is_empty() && !one.message.get(Language::Zh).is_ascii(), "no fix, or no Chinese: {one}");
    }
}

const MEMO: &str = "\n# artifacts/memo.md\n---\nartifact_id: memo\n---\nMemo";
const GATE: &str = "node: gate, with: {require: [{that: question != ''}]}";

#[test]
fn every_mistake_of_a_file_is_reported_at_once() {
    check(
        "
human_reveiw_policy: required_before_policy_circulation  #! unknown-key `human_review_policy`
outputs: [summary]  #! unwritten-output
steps:
  - {id: total, node: set, with: {vaule: 1}}  #! unknown-key `value`
  - {id: b, node: sett, with: {value: 1}}  #! unknown-name `set`
  - {id: c, node: set, with: {value: '{{ totl + b }}'}}  #! unwritten-read `total`
  - {id: d, node: set, with: {value: '{{ 1 + }}'}}  #! expression
  - {id: e, node: set, with: {value: 1}, writes: review}  #! reserved-key
  - {id: f, node: set, with: {value: 1}, timeout: soon}  #! wrong-value 30s",
    );
}

#[test]
fn a_key_must_be_written_on_every_path() {
    check(
        "
steps:
  - {id: a, node: set, when: question == 'a', with: {value: 1}}
  - {id: each, for_each: {in: [1], steps: [{id: b, node: set, with: {value: '{{ item }}'}}]}}
  - {id: c, node: wait, on_error: []}
  - id: both
    parallel:
      left: [{id: d, node: set, with: {value: 1}}]
      right: [{id: e, node: set, with: {value: '{{ d }}'}}]  #! unwritten-read both (branch right) → e
  - {id: loop, repeat: {max: 2, until: f > 0, steps: [{id: f, node: set, with: {value: 1}}]}}
  - {id: fine, node: set, with: {value: '{{ d + e + f + a | default(0) }}{% if a is defined %}{{ a }}{% endif %}'}}
  - {id: x, node: set, with: {value: '{{ a }}'}}  #! unwritten-read start → a (skipped by its `when`)
  - {id: y, node: set, with: {value: '{{ b }}'}}  #! unwritten-read each (the list is empty)
  - {id: z, node: set, with: {value: '{{ c }}'}}  #! unwritten-read c (fails)",
    );
}

#[test]
fn fields_are_checked_in_steps_and_in_report_templates() {
    check(
        "
optional_inputs: [amount]
steps:
  - {id: shape, node: set, with: {value: {rows: 1, inner: {n: '{{ input.amount }}'}}}}
  - {id: g, node: gate, with: {require: [{that: shape.inner.m > 1}]}}  #! unknown-field `shape.inner` has no field `m`
  - {id: b, node: set, with: {value: '{{ g.pased }}'}}  #! unknown-field `passed`
  - {id: c, node: set, with: {value: \"{{ input['amuont'] }}\"}}  #! unknown-field `amount`
  - {id: write, node: render, with: {artifact: memo}}
# artifacts/memo.md
---
artifact_id: memo
---

{% for row in [1] %}{{ row }}{{ shape.rows }}{% endfor %}
{{ shape.rwos }}  #! unknown-field `rows`",
    );
}

#[test]
fn a_gate_counts_only_if_every_path_crosses_it() {
    let after = |steps: &str, mark: &str| {
        check(&format!(
            "steps:\n  - {}\n  - {{id: write, node: render, with: {{artifact: memo}}}}{mark}{MEMO}",
            steps.replace("GATE", GATE)
        ))
    };
    after("{id: s, switch: {cases: [{when: question == 'a', steps: [{id: g, GATE}]}], default: [{id: h, GATE}]}}", "");
    after("{id: p, parallel: {left: [], right: [{id: g, GATE}]}}", "");
    after("{id: r, repeat: {max: 2, steps: [{id: g, GATE}]}}", "");
    after(
        "{id: s, switch: {cases: [{when: question == 'a', steps: [{id: g, GATE}]}]}}",
        "  #! ungated start → s (no case is true) → write",
    );
    after("{id: g, when: question == 'a', GATE}", "  #! ungated");
    after("{id: e, for_each: {in: [], steps: [{id: g, GATE}]}}", "  #! ungated");
    after("{id: p, on_error: [], parallel: {only: [{id: g, GATE}]}}", "  #! ungated p (fails)");
    after("{id: g, node: gate, with: {require: [{that: question != '', otherwise: review}]}}", "  #! ungated");
}

#[test]
fn gatedness_passes_into_and_out_of_sub_workflows() {
    let (call, write) =
        ("{id: call, node: workflow, with: {workflow: v}}", "{id: write, node: render, with: {artifact: memo}}");
    check(&format!(
        "steps: [{call}, {write}]\n# workflows/v.yaml\n{{workflow_id: v, steps: [{{id: g, {GATE}}}]}}{MEMO}"
    ));
    let inward =
        format!("steps: [{{id: g, {GATE}}}, {call}]\n# workflows/v.yaml\n{{workflow_id: v, steps: [{write}]}}{MEMO}");
    check(&inward);
    assert!(lockgate_core::Engine::new(files(&inward), &crate::nodes()).unwrap().check_runnable("v").is_err());
    check(&format!(
        "steps: [{call}]  #! ungated call ⇒ start → write\n# workflows/v.yaml\n{{workflow_id: v, steps: [{write}]}}  #! ungated{MEMO}"
    ));
}

#[test]
fn recursion_shows_its_cycle() {
    check(
        "
steps: [{id: a, node: workflow, with: {workflow: v}}]  #! recursion w → v → w
# workflows/v.yaml
{workflow_id: v, steps: [{id: a, node: workflow, with: {workflow: w}}]}  #! recursion v → w → v",
    );
}

#[test]
fn limits_refuse_what_no_one_needs() {
    let bomb: String = (1..9).map(|n| format!("    - &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    for (text, said) in [
        (format!("steps:\n- id: a\n  node: set\n  with:\n   value:\n    - &a0 x\n{bomb}"), "aliases expanded"),
        (format!("steps: {}{}", "[".repeat(200), "]".repeat(200)), "limit of 100 levels"),
        (format!("name: {}\nsteps: []", "x".repeat(3 << 20)), "limit of 2 MB"),
        (
            format!("steps: [{{id: a, node: set, with: {{value: '{{{{ 1{} }}}}'}}}}]", " + 1".repeat(50_000)),
            "limit of 400 operators",
        ),
    ] {
        let found = diagnose(files(&text));
        assert!(found.len() == 1 && found[0].to_string().contains(said), "{found:?}");
    }
}

#[test]
fn is_defined_guards_the_steps_behind_it() {
    check(
        "
steps:
  - {id: a, node: set, when: question == 'a', with: {value: {x: 1}}}
  - {id: a2, node: set, when: question == 'b', with: {value: {y: 1}}, writes: a}
  - {id: b, node: set, when: a.x is defined, with: {value: '{{ a.x }}'}}
  - id: pick
    switch:
      cases: [{when: a is not defined, steps: [{id: c, node: set, with: {value: '{{ a }}'}}]}]  #! unwritten-read
      default: [{id: d, node: set, with: {value: '{{ a }}'}}]
  - {id: fill, node: set, when: a is not defined, with: {value: 0}, writes: a}
  - {id: e, node: set, with: {value: '{{ a }}'}}
  - {id: ask, node: human_review, on_error: []}  #! malformed-step",
    );
}

#[test]
fn a_missing_key_is_reported_at_the_key_that_should_hold_it() {
    check("steps:\n  - id: again\n    repeat:  #! missing-key `max`\n      until: true\n      steps: []");
}

#[test]
fn a_unit_converts_by_a_positive_factor_to_one_that_is_declared() {
    check(
        "
steps: []
# lockgate.yaml
vocabulary:
  units:
    kg: {aliases: 千克}
    t: {base: kg, factor: 1000}
    kt: {base: t, factor: 1000}
    斤: {base: 千克, factor: 0.5}  #! unknown-name Did you mean `kg`?
    mg: {base: gram, factor: 0.001}  #! unknown-name add `gram: {}`
    担: {base: kg, factor: 0}  #! wrong-value above 0
    两: {base: kg}  #! missing-key both `base` and `factor`
    钱: {factor: 5}  #! missing-key both `base` and `factor`
    a: {base: b, factor: 2}  #! wrong-value leads back
    b: {base: a, factor: 2}  #! wrong-value leads back
    c: {base: a, factor: 2}",
    );
}
