use lockgate_core::spec::ArtifactKind;
use lockgate_core::{Blob, Draft, DraftFile, Error, Node, Registry, Result, State, text};
use lockgate_report::markdown;
use schemars::JsonSchema;

use crate::files::{RunFolder, folder_of_step};

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// The id of the artifact, which is also the key that gets its path.
    artifact: String,
}

pub fn node() -> Node {
    Node::blocking("render", render)
        .title("生成文件", "Write a file")
        .parameters::<Parameters>()
        .refers("artifact", Registry::Artifact)
}

fn render(mut state: State) -> Result<State> {
    let (catalog, language, id) = (state.catalog(), state.language(), state.argument("artifact").parse::<String>()?);
    let (artifact, filled) = (catalog.artifact(&id)?, state.fill_artifact(&id, markdown::escape)?);
    let title = artifact.name.or(language, &id);
    let (ending, marked, unmarked) = if artifact.kind() == ArtifactKind::MarkdownReport {
        let body = filled.as_str().unwrap_or_default();
        for section in artifact
            .required_sections
            .iter()
            .map(|section| section.get(language))
            .filter(|section| !markdown::has_section(body, section))
        {
            state.raise(
                "missing_section",
                text!(
                    "{title}缺少“{section}”一节，或该节为空。",
                    "{title} lacks its section “{section}”, or has it empty."
                ),
            );
        }
        let report = markdown::with_notices(body, &state.notices());
        ("md", markdown::marked_as_draft(&report, language), report)
    } else {
        let json = serde_json::to_string_pretty(&filled).map_err(|error| Error::step(error.to_string()))? + "\n";
        ("json", json.clone(), json)
    };

    let name = format!("{}/{}.{ending}", folder_of_step(state.path()), id.strip_suffix("_path").unwrap_or(&id));
    let path = state.service::<RunFolder>()?.on_blackboard(&name);
    state.note(text!("已起草：{title}", "Drafted: {title}"));
    let file = DraftFile { name, marked: Blob::new(marked.into_bytes()), unmarked: Blob::new(unmarked.into_bytes()) };
    state.draft(Draft { artifact_id: id.clone(), path: path.clone(), files: vec![file] });
    Ok(state.write(path))
}
