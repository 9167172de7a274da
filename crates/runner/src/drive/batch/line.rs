//! What makes a line of a batch the same as one that was given before.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use lockgate_core::log::Blob;
use lockgate_core::spec::FieldType;
use lockgate_core::{Request, Value};

use crate::intake::Intake;
use crate::intake::user_files::read_data_file;
use crate::store::run_id;

pub struct Line<'a> {
    request: &'a Request,
    /// A hash of what it asks for, of the files that it names, and of what its result rests on.
    pub key: String,
}

pub fn lines<'a>(intake: &Intake, requests: impl Iterator<Item = &'a Request>) -> Vec<Line<'a>> {
    let catalog = intake.engine.catalog();
    let of_families = catalog.model_families().flat_map(|family| &family.fields);
    let fields = catalog
        .settings()
        .inputs
        .iter()
        .chain(of_families)
        .chain(catalog.workflows().flat_map(|workflow| &workflow.inputs));
    let (lists, fields): (Vec<_>, Vec<_>) = fields.partition(|(_, field)| field.kind == FieldType::Files);
    let take_files: HashSet<&str> =
        fields.iter().filter(|(_, field)| field.kind == FieldType::File).map(|(name, _)| name.as_str()).collect();
    let (mut files, mut catalogues) = (HashMap::new(), HashMap::new());
    let mut numbered = numbering();
    let line = |request: &'a Request| {
        let mut named: Vec<_> = request.text_inputs().filter(|(name, _)| take_files.contains(name)).collect();
        named.sort_unstable();
        let mut said = request.fingerprint_in_any_order().to_string();
        // A pipe can be read only once. A line whose file cannot be read at all is refused when its turn comes.
        let listed: Vec<Value> =
            lists.iter().filter_map(|(name, field)| request.value_of(name, field)?.items()).flatten().collect();
        let paths = named.into_iter().map(|(_, path)| path).chain(listed.iter().filter_map(Value::as_str));
        for path in paths.map(|path| Path::new(path.trim())).filter(|path| path.is_file()) {
            let hash = || read_data_file(path).map(|file| file.content.hash().to_owned()).unwrap_or_default();
            said += files.entry(path.to_owned()).or_insert_with(hash);
        }
        if let Ok(job) = catalog.prepare(request.clone()) {
            said += catalogues.entry(job.route.workflow_id).or_insert_with_key(|id| catalogue_of(intake, id));
        }
        Line { request, key: Blob::new(numbered(said.into()).into_bytes()).hash()[..24].to_owned() }
    };
    requests.map(line).collect()
}

/// A hash of the catalogue, since a result may not hold under another. Nothing for a workflow that pays, sends or
/// writes: no edit may have that done twice.
fn catalogue_of(intake: &Intake, workflow_id: &str) -> String {
    let pin = intake.pin(workflow_id).ok().filter(|_| !intake.engine.may_act(workflow_id));
    pin.map_or(String::new(), |pin| Blob::new(serde_json::json!(pin).to_string().into_bytes()).hash().to_owned())
}

/// By key, the id that each line's run would have in a batch that store format 1 left unfinished.
pub fn ids_in_format_1(batch_id: &str, lines: &[Line]) -> impl Iterator<Item = (String, String)> {
    let mut numbered = numbering();
    lines.iter().map(move |line| (line.key.clone(), run_id::in_batch(batch_id, &numbered(line.request.fingerprint()))))
}

/// Two lines that say the same are still two runs.
fn numbering() -> impl FnMut(Arc<str>) -> String {
    let mut seen = HashMap::new();
    move |said| {
        let count = seen.entry(said.clone()).and_modify(|count| *count += 1).or_insert(0);
        format!("{said} {count}")
    }
}
