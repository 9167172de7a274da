//! What steps say that bears on the result, for a reader who is not shown the steps.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::{IndexMap, IndexSet};
use lockgate_core::trace::{Entry, Outcome};
use lockgate_core::{Language, text};
use lockgate_runner::Run;

use super::files;

const MOST: usize = 10;

#[derive(Default)]
pub struct Cautions(Mutex<Heard>);

#[derive(Default)]
struct Heard {
    /// Of gates and models.
    warnings: IndexSet<String>,
    /// What a report says at its foot.
    footnotes: IndexSet<String>,
    /// By path, the title and the error of each step whose last try failed.
    failures: IndexMap<Arc<str>, (Arc<str>, String)>,
}

impl Cautions {
    pub fn step(&self, entry: &Entry) {
        let heard = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let details = entry.details();
        heard.warnings.extend(details.gate.iter().flat_map(|gate| &gate.warnings).map(|one| one.message.clone()));
        if let Some((_, result)) = entry.writes.as_ref().filter(|_| &*entry.node == "run_model") {
            let warnings = result.get("warnings").and_then(|all| all.items()).unwrap_or_default();
            heard.warnings.extend(warnings.iter().filter_map(|one| one.get("message")?.as_str().map(str::to_owned)));
        }
        heard.footnotes.extend(details.notices.iter().filter(|one| !one.prominent).map(|one| one.text.clone()));
        match details.error.as_ref().filter(|_| entry.outcome == Outcome::Failed) {
            Some(error) => _ = heard.failures.insert(entry.path.clone(), (entry.title.clone(), error.clone())),
            None => _ = heard.failures.shift_remove(&entry.path),
        }
    }

    /// Those that the run does not tell by itself.
    pub fn beside(self, run: &Run, language: Language) -> Vec<String> {
        let Heard { warnings, footnotes, failures } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let finding = run.outputs.get("finding").and_then(|finding| finding.as_str()).map(str::to_owned);
        let told: Vec<String> = run.why().chain(run.notices.iter().cloned()).chain(finding).collect();
        let is_new = |said: &str| !told.iter().any(|told| told.contains(said));

        // A block fails with the error of the step inside it.
        let mut errors = IndexSet::new();
        let failures = failures.into_values().filter(|(_, error)| is_new(error) && errors.insert(error.clone()));
        let failures = failures.map(|(title, error)| {
            text!("步骤“{title}”出错：{error}", "The step “{title}” failed: {error}").into_language(language)
        });
        let footnotes = footnotes.into_iter().filter(|_| !files::has_report(run));
        let mut all: Vec<String> =
            failures.chain(warnings.into_iter().chain(footnotes).filter(|said| is_new(said))).collect();
        if let more @ 1.. = all.len().saturating_sub(MOST) {
            all.truncate(MOST);
            all.push(text!("……另有 {more} 条，见运行轨迹", "… and {more} more, in the trace").into_language(language));
        }
        all
    }
}
