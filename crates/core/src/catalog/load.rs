//! Sorting a catalogue's files into its registries.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use schemars::{JsonSchema, Schema, schema_for};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::files::{SETTINGS_FILE, is_markdown};
use super::layers::Layers;
use super::sentences::{self, SentenceFile, Sentences};
use super::{Catalog, CatalogFiles, Registry};
use crate::check::{DUPLICATE_ID, IGNORED_FILE, MISSING_KEY, UNKNOWN_NAME, WRONG_VALUE};
use crate::diagnostic::Diagnostics;
use crate::source::{self, At, SourceFile};
use crate::spec::{Artifact, BuiltIn, ModelFamily, Role, Tool, Workflow};
use crate::{Language, Text, text, threads};

/// What the loader needs from each kind of spec.
trait Spec: DeserializeOwned + JsonSchema {
    const ID_KEY: &str;
    fn schema() -> &'static Schema;
    fn id(&self) -> &str;
    fn at(&mut self) -> &mut At;
    fn overrides(&self) -> bool;
}

macro_rules! specs {
    ($($type:ty: $id:ident),*) => {$(
        impl Spec for $type {
            const ID_KEY: &str = stringify!($id);

            fn schema() -> &'static Schema {
                static SCHEMA: LazyLock<Schema> = LazyLock::new(|| schema_for!($type));
                &SCHEMA
            }

            fn id(&self) -> &str {
                &self.$id
            }

            fn at(&mut self) -> &mut At {
                &mut self.at
            }

            fn overrides(&self) -> bool {
                self.overrides
            }
        }
    )*};
}
specs!(Workflow: workflow_id, Role: role_id, ModelFamily: model_family_id, Artifact: artifact_id, Tool: tool_id);

/// What a file is, by its place.
#[derive(Clone, Copy)]
enum Kind {
    Settings,
    Sentences(Language),
    Partial,
    Entry(Registry),
}

/// What one file holds.
enum Parsed {
    Settings(Json, At),
    Sentences(SentenceFile),
    Partial(String, At),
    Workflow(Box<Workflow>),
    ModelFamily(Box<ModelFamily>),
    Tool(Box<Tool>),
    Role(Box<Role>),
    Artifact(Box<Artifact>),
}

/// Makes the tables that reading any catalogue needs, which are otherwise made on first use. It is for an idle thread.
pub fn warm_up() {
    Layers::schema();
    Workflow::schema();
    let tokens = crate::phrases::tokens("中");
    _ = crate::expr::fill("{{ [1][0] * 2 }}", crate::Values::new());
    crate::phrases::negated(&tokens, std::slice::from_ref(&(0..1)));
}

/// Loads all that can be loaded, and reports the rest.
pub fn load(files: CatalogFiles, found: &mut Diagnostics) -> Catalog {
    let specs: Vec<_> = files.specs().filter_map(|(path, bytes)| Some((path, bytes, kind_of(path, found)?))).collect();
    let read = |&(path, bytes, kind): &(&str, &[u8], Kind)| {
        let mut found = Diagnostics::default();
        let file = source::decode(path, bytes, &mut found);
        let spec = file.as_ref().and_then(|file| parse(file, kind, is_markdown(path), &mut found));
        (file, spec, found)
    };
    let parsed = threads::map(&files, &specs, |(_, bytes, _)| bytes.len(), read);
    let mut catalog = Catalog::default();
    let mut settings = Layers::default();
    let mut settings_are_sound = true;
    let mut sentences = Sentences::default();
    for ((path, _, kind), (file, spec, mistakes)) in specs.into_iter().zip(parsed) {
        found.append(mistakes);
        match (spec, kind) {
            (Some(Parsed::Sentences(file)), _) => sentences.add(file),
            (Some(Parsed::Partial(text, at)), _) => _ = catalog.library.partials.insert(partial_name(path), (text, at)),
            (Some(Parsed::Settings(written, at)), _) => settings_are_sound &= settings.add(written, at, found),
            (Some(Parsed::Workflow(spec)), _) => add(spec.with_inputs_listed(), &mut catalog.workflows, found),
            (Some(Parsed::ModelFamily(spec)), _) => add(*spec, &mut catalog.model_families, found),
            (Some(Parsed::Tool(spec)), _) => add(*spec, &mut catalog.tools, found),
            (Some(Parsed::Role(spec)), _) => add(*spec, &mut catalog.roles, found),
            (Some(Parsed::Artifact(spec)), _) => add(*spec, &mut catalog.artifacts, found),
            (None, Kind::Entry(registry)) => {
                catalog.broken.push((registry, format!("{path} {}", file.as_ref().map_or("", |file| id_line(file)))))
            }
            (None, Kind::Sentences(_)) => catalog.has_broken_sentences = true,
            (None, Kind::Partial) => {}
            (None, Kind::Settings) => (settings_are_sound, settings.has_base) = (false, true),
        }
    }
    catalog.provenances = std::mem::take(&mut settings.provenances);
    let settings = settings.merged(found);
    settings_are_sound &= settings.is_some();
    catalog.settings = settings.unwrap_or_default();
    let values = catalog.settings.settings.iter().map(|(name, setting)| (name.clone(), setting.value.clone()));
    catalog.library.settings = values.collect();
    name_from(&sentences, &mut catalog);
    catalog.library.sentences = sentences.into();
    let of_roles = catalog.roles.values().flat_map(|role| role.default_tools.iter());
    for tool in
        catalog.workflows.values().flat_map(|workflow| workflow.tools.iter()).chain(of_roles).filter_map(Tool::built_in)
    {
        catalog.tools.entry(tool.tool_id.to_string()).or_insert(tool);
    }
    if settings_are_sound && catalog.settings.default_workflow.is_empty() {
        choose_default_workflow(&mut catalog, found);
    }
    catalog.files = files;
    catalog
}

/// Nothing for a file that is not read.
fn kind_of(path: &str, found: &mut Diagnostics) -> Option<Kind> {
    let folder = CatalogFiles::split(path).1.split('/').next().unwrap_or("");
    let is_yaml = CatalogFiles::is_yaml(path);
    let is_markdown = is_markdown(path);
    Some(match folder {
        _ if path.to_lowercase().ends_with("/readme.md") => return None,
        SETTINGS_FILE => Kind::Settings,
        "workflows" if is_yaml => Kind::Entry(Registry::Workflow),
        "model_specs" if is_yaml => Kind::Entry(Registry::ModelFamily),
        "tools" if is_yaml || is_markdown => Kind::Entry(Registry::Tool),
        "roles" if is_markdown => Kind::Entry(Registry::Role),
        "artifacts" if is_yaml || is_markdown => Kind::Entry(Registry::Artifact),
        "partials" if is_markdown => Kind::Partial,
        sentences::FOLDER if let Some(language) = sentences::language_of(path) => Kind::Sentences(language),
        _ => {
            report_ignored(path, folder, found);
            return None;
        }
    })
}

/// Its path inside `partials/`, without the ending.
fn partial_name(path: &str) -> String {
    let inside = CatalogFiles::split(path).1.split_once('/').map_or(path, |(_, inside)| inside);
    inside.rsplit_once('.').map_or(inside, |(stem, _)| stem).to_owned()
}

/// Gives workflows and artifacts the words that their own files leave to the sentences.
fn name_from(sentences: &Sentences, catalog: &mut Catalog) {
    let fill = |own: &mut Text, key: String| {
        if let Some(text) = sentences.text(&key).filter(|_| own.is_empty()) {
            *own = text;
        }
    };
    for (id, workflow) in &mut catalog.workflows {
        fill(&mut workflow.name, format!("{id}.name"));
        fill(&mut workflow.description, format!("{id}.description"));
    }
    for (id, artifact) in &mut catalog.artifacts {
        fill(&mut artifact.name, format!("artifacts.{id}"));
        for section in artifact.required_sections.iter_mut().filter(|section| section.en().contains('.')) {
            *section = sentences.text(section.en()).unwrap_or(section.clone());
        }
    }
}

fn parse(file: &Arc<SourceFile>, kind: Kind, is_markdown: bool, found: &mut Diagnostics) -> Option<Parsed> {
    Some(match kind {
        Kind::Sentences(language) => Parsed::Sentences(SentenceFile::read(file, language, found)?),
        Kind::Partial => Parsed::Partial(file.text().to_owned(), At::all_of(file)),
        Kind::Settings => Layers::read(file, found).map(|(written, at)| Parsed::Settings(written, at))?,
        Kind::Entry(Registry::Workflow) => Parsed::Workflow(Box::new(yaml(file, file.text(), found)?)),
        Kind::Entry(Registry::ModelFamily) => Parsed::ModelFamily(Box::new(yaml(file, file.text(), found)?)),
        Kind::Entry(Registry::Tool) => Parsed::Tool(tool(file, is_markdown, found)?.into()),
        Kind::Entry(Registry::Role) => Parsed::Role(role(file, found)?.into()),
        Kind::Entry(Registry::Artifact) => Parsed::Artifact(artifact(file, is_markdown, found)?.into()),
    })
}

fn yaml<T: Spec>(file: &Arc<SourceFile>, yaml: &str, found: &mut Diagnostics) -> Option<T> {
    let (mut spec, at): (T, At) = source::read_spec(file, yaml, T::schema(), found)?;
    *spec.at() = at;
    Some(spec)
}

fn tool(file: &Arc<SourceFile>, is_markdown: bool, found: &mut Diagnostics) -> Option<Tool> {
    let tool: Tool = if is_markdown {
        let parts = source::split(file, found)?;
        Tool { instructions: parts.body, ..yaml(file, &parts.yaml, found)? }
    } else {
        yaml(file, file.text(), found)?
    };
    let tool = Tool { parameters: tool.parameters.clone().or_else(|| tool.implied_parameters()), ..tool };
    let in_layer = |path: &str| format!("{}{path}", CatalogFiles::split(tool.at.file()).0);
    // A run keeps the documents that it could search.
    let documents =
        tool.folder.as_deref().filter(|_| matches!(tool.builtin, Some(BuiltIn::SearchDocuments | BuiltIn::MatchRules)));
    Some(Tool { files: tool.files.iter().chain(documents).map(in_layer).collect(), ..tool })
}

fn role(file: &Arc<SourceFile>, found: &mut Diagnostics) -> Option<Role> {
    let parts = source::split(file, found)?;
    Some(Role { prompt: parts.body, ..yaml(file, &parts.yaml, found)? })
}

fn artifact(file: &Arc<SourceFile>, is_markdown: bool, found: &mut Diagnostics) -> Option<Artifact> {
    let artifact: Artifact = if is_markdown {
        let parts = source::split(file, found)?;
        Artifact { body: Some((parts.body, parts.body_at)), ..yaml(file, &parts.yaml, found)? }
    } else {
        yaml(file, file.text(), found)?
    };
    let help = text!(
        "报告（markdown_report）是 `.md` 文件，正文即模板；数据集（json_dataset）和表格（table）是带 `value` 的 `.yaml` 文件。",
        "A markdown_report is a `.md` file whose body is its template. A json_dataset or a table is a `.yaml` file with a `value`."
    );
    if artifact.kind.is_some_and(|kind| kind != artifact.kind()) || is_markdown && artifact.value.is_some() {
        let key = if artifact.value.is_some() && is_markdown { "value" } else { "kind" };
        found.report(
            &WRONG_VALUE,
            &artifact.at.key(key),
            text!("`{key}` 与文件类型不符", "`{key}` does not fit this type of file"),
            help,
        );
    } else if !is_markdown && artifact.value.is_none() {
        found.report(&MISSING_KEY, &artifact.at, text!("缺少 `value`", "`value` is missing"), help);
    }
    Some(artifact)
}

fn add<T: Spec>(mut spec: T, registry: &mut BTreeMap<String, T>, found: &mut Diagnostics) {
    let id = spec.id().to_owned();
    let key = T::ID_KEY;
    let other = registry.get_mut(&id).map(|first| first.at().file().to_owned());
    let is_of_base = |other: &String, at: &At| CatalogFiles::split(other).0 != CatalogFiles::split(at.file()).0;
    let overrides = spec.overrides();
    let at = spec.at().clone();
    match other {
        Some(other) if !overrides || !is_of_base(&other, &at) => {
            let message = text!("`{id}` 已在 {other} 中定义", "`{id}` is already defined in {other}");
            let help = match is_of_base(&other, &at) {
                true => text!(
                    "若要取代基础目录里的那一个，加上 `override: true`；否则换个 `{key}`。",
                    "To replace the base catalogue's, add `override: true`. Otherwise give this one another `{key}`."
                ),
                false => text!("给其中一个换个 `{key}`。", "Give one of them another `{key}`."),
            };
            found.report(&DUPLICATE_ID, &at.field(key), message, help);
            return;
        }
        None if overrides => {
            let help = crate::suggest::suggestion(&id, registry.keys().map(String::as_str));
            let help = text!("{}若它是新增的，删去 `override`。", "{} If it is new, remove `override`.", help);
            found.report(
                &UNKNOWN_NAME,
                &at.key("override"),
                text!("基础目录里没有可取代的 `{id}`", "no base catalogue has a `{id}` to override"),
                help,
            );
        }
        _ => {}
    }
    registry.insert(id, spec);
}

fn id_line(file: &SourceFile) -> &str {
    file.text().lines().find(|line| line.contains("_id")).unwrap_or("")
}

fn report_ignored(path: &str, folder: &str, found: &mut Diagnostics) {
    let endings = match folder {
        "roles" | "partials" => "`.md`",
        sentences::FOLDER => "`/zh.yaml`, `/en.yaml`",
        "artifacts" => "`.md`, `.yaml`, `.yml`",
        _ => "`.yaml`, `.yml`",
    };
    let message = text!("这个文件没有被读取", "this file is not read");
    let help = text!(
        "{folder}/ 里的文件名要以 {endings} 结尾；请改名或移走。",
        "Files in {folder}/ end in {endings}. Rename it, or move it out."
    );
    found.report(&IGNORED_FILE, &At::whole_file(path), message, help);
}

fn choose_default_workflow(catalog: &mut Catalog, found: &mut Diagnostics) {
    match catalog.workflows.values().next() {
        Some(only) if catalog.workflows.len() == 1 => catalog.settings.default_workflow = only.workflow_id.clone(),
        _ if catalog.broken.iter().any(|(registry, _)| *registry == Registry::Workflow) => {}
        _ => {
            let help = text!(
                "加上 `default_workflow:`，写 workflows/ 里某个工作流的 id；没有命中触发词的问题交给它。",
                "Add `default_workflow:` with the id of a workflow in workflows/. It takes the questions that match no phrase."
            );
            found.report(
                &MISSING_KEY,
                &At::whole_file(SETTINGS_FILE),
                text!("缺少 `default_workflow`", "`default_workflow` is missing"),
                help,
            );
        }
    }
}
