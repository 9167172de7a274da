//! Each workflow as an MCP tool, over the standard input and output. There is no tool for a verdict.

use std::sync::Arc;

use lockgate_core::spec::{Field, FieldType, Workflow};
use lockgate_core::{Engine, Error, Hints, Language, Result, Status, Value};
use lockgate_runner::{Run, Runs, tables_read};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use schemars::generate::SchemaSettings;
use serde_json::{Value as Json, json};

use crate::LiveCatalog;
use crate::submission::{Submission, Upload};

const INSTRUCTIONS: &str = "Each tool runs one workflow and gives the run. Only a run whose status is `succeeded` is a \
    conclusion. With `needs_data`, call again with what `reasons` asks for. With `needs_human_review` the result is a \
    draft: tell the user its `run_id`, since only a person can approve it.";

struct Workflows {
    catalog: LiveCatalog,
    runs: Runs,
    by: String,
    language: Language,
}

/// Serves until the client closes the pipe. Its runs are recorded as those of `by`.
pub async fn serve_mcp(catalog: LiveCatalog, runs: Runs, by: &str, language: Language) -> Result<()> {
    let workflows = Workflows { catalog, runs: runs.by_whole_ids(), by: by.to_owned(), language };
    let failed = |error| Error::usage(format!("{error}. This command is for an MCP client to start."));
    let _ = workflows.serve(rmcp::transport::stdio()).await.map_err(failed)?.waiting().await;
    Ok(())
}

impl ServerHandler for Workflows {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("lockgate", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let engine = self.catalog.now().engine;
        let runnable =
            engine.catalog().workflows().filter(|workflow| engine.check_runnable(&workflow.workflow_id).is_ok());
        Ok(ListToolsResult::with_all_items(runnable.map(|workflow| tool(&engine, workflow, self.language)).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let engine = self.catalog.now().engine;
        let workflow = engine
            .catalog()
            .workflow(&call.name)
            .map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        let result = self.run(&engine, workflow, call.arguments.unwrap_or_default(), context.ct.cancelled()).await;
        Ok(result.unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error.to_string())])).into())
    }
}

impl Workflows {
    async fn run(
        &self,
        engine: &Engine,
        workflow: &Workflow,
        arguments: JsonObject,
        cancelled: impl Future<Output = ()>,
    ) -> Result<CallToolResult> {
        let request = submission(engine, workflow, arguments)?.request().by(&self.by);
        let drive = lockgate_runner::start(engine, request, Some(&self.runs))?;
        let run_id = drive.run_id().to_owned();
        let finished = tokio::select! {
            run = drive.finish(&|_| {}) => Some(run?),
            () = cancelled => None,
        };
        self.told(finished.map_or_else(|| self.runs.cancel(&run_id, Some(&self.by), None), Ok)?)
    }

    /// The run as JSON, and then each report, which a client could not otherwise read.
    fn told(&self, run: Run) -> Result<CallToolResult> {
        let (mut result, dossier) = (CallToolResult::structured(json!(run)), self.runs.dossier(&run.run_id)?);
        result.is_error = Some(matches!(run.status, Status::Failed | Status::Cancelled));
        let has_result = matches!(run.status, Status::Succeeded | Status::NeedsHumanReview);
        for name in run.artifacts.iter().filter(|name| has_result && name.ends_with(".md")) {
            result
                .content
                .extend(dossier.artifact(name)?.map(|report| ContentBlock::text(String::from_utf8_lossy(&report))));
        }
        Ok(result)
    }
}

/// The name of an argument about tables. It gives way to an input of that name.
fn argument(engine: &Engine, workflow: &Workflow, name: &str) -> String {
    let (inputs, mut name) = (engine.catalog().input_names(workflow), name.to_owned());
    while inputs.contains(&*name) {
        name.push('_');
    }
    name
}

fn field<'a>(engine: &'a Engine, workflow: &Workflow, name: &str) -> &'a Field {
    let catalog = engine.catalog();
    let own = catalog.settings().inputs.get(name);
    let families = catalog.model_families().filter(|_| workflow.routes_model_families());
    own.into_iter()
        .chain(families.filter_map(|family| family.fields.get(name)))
        .next()
        .unwrap_or(catalog.field(name, None))
}

fn submission(engine: &Engine, workflow: &Workflow, arguments: JsonObject) -> Result<Submission> {
    let mut all = Submission { workflow_id: Some(workflow.workflow_id.to_string()), ..Submission::default() };
    for (name, value) in arguments.into_iter().filter(|(_, value)| !value.is_null()) {
        let unfit = |error| Error::usage(format!("the argument `{name}`: {error}."));
        if name == "question" {
            all.question = serde_json::from_value(value.clone()).map_err(unfit)?;
        }
        let is = |own: &str| name == argument(engine, workflow, own);
        if is("data") {
            all.data = serde_json::from_value(value).map_err(unfit)?;
        } else if is("reading") {
            all.reading = serde_json::from_value(value).map_err(unfit)?;
        } else if is("entity") || is("time") {
            *if is("time") { &mut all.time } else { &mut all.entity } = serde_json::from_value(value).map_err(unfit)?;
        } else if field(engine, workflow, &name).kind == FieldType::File {
            all.files.insert(name.clone(), serde_json::from_value(value).map_err(unfit)?);
        } else if name != "question" || engine.catalog().input_names(workflow).contains("question") {
            all.inputs.insert(name, Value::of(value));
        }
    }
    Ok(all)
}

fn tool(engine: &Engine, workflow: &Workflow, language: Language) -> Tool {
    let (id, catalog) = (&*workflow.workflow_id, engine.catalog());
    let mut properties = json!({"question": {"type": "string", "description": "What the user wants to know, in their own words. It sets the language, and may fill inputs."}});
    for name in catalog.input_names(workflow) {
        properties[name] = schema(field(engine, workflow, name), language);
    }
    if workflow.routes_model_families() {
        let methods = catalog.model_families().flat_map(|family| family.methods.keys());
        properties["model_family_id"] = json!({"type": "string", "enum": catalog.model_families().map(|family| &family.model_family_id).collect::<Vec<_>>()});
        properties["model_method"] =
            json!({"type": "string", "description": format!("One of: {}", Language::En.list(methods))});
    }
    let tables = tables_read(engine, id);
    if tables.panel || !tables.named.is_empty() {
        let panel = tables.panel.then(|| "Those without a `table` make up the panel.".to_owned());
        let named =
            (!tables.named.is_empty()).then(|| format!("`table` may be: {}.", Language::En.list(&tables.named)));
        let description = ["Tables.".to_owned()].into_iter().chain(panel).chain(named).collect::<Vec<_>>().join(" ");
        let column = |of: &str| json!({"type": "string", "description": format!("The column of the {of}, if it was not recognised.")});
        let data = json!({"type": "array", "items": inlined::<Upload>(), "description": description});
        for (name, schema) in
            [("data", data), ("entity", column("entity")), ("time", column("period")), ("reading", inlined::<Hints>())]
        {
            properties[argument(engine, workflow, name)] = schema;
        }
    }
    let cannot_be_filled = |name: &&str| {
        let field = field(engine, workflow, name);
        !field.from_question && field.default.is_none() && field.cues.is_empty() && field.phrases.is_empty()
    };
    let required: Vec<&str> = workflow.required_inputs.iter().filter(cannot_be_filled).collect();
    let schema =
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    let (title, schema) = (workflow.name.or(language, id), Arc::new(schema.as_object().cloned().unwrap_or_default()));
    Tool::new(id.to_owned(), workflow.description.or(language, title).to_owned(), schema).with_title(title)
}

fn inlined<T: schemars::JsonSchema>() -> Json {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().subschema_for::<T>().into()
}

fn schema(field: &Field, language: Language) -> Json {
    let choices: Vec<&str> = field.choices.iter().collect();
    let mut schema = match field.kind {
        FieldType::Any => json!({}),
        FieldType::File => inlined::<Upload>(),
        FieldType::Number => json!({"type": "number"}),
        FieldType::Integer => json!({"type": "integer"}),
        FieldType::Horizon => json!({"type": "integer", "minimum": 1}),
        FieldType::Boolean => json!({"type": "boolean"}),
        FieldType::Object => json!({"type": "object"}),
        FieldType::List => json!({"type": "array", "items": {}}),
        FieldType::Metrics | FieldType::Columns => json!({"type": "array", "items": {"type": "string"}}),
        FieldType::Period => json!({"anyOf": [{"type": "string"}, {"type": "integer"}]}),
        _ if choices.is_empty() => json!({"type": "string"}),
        _ => json!({"type": "string", "enum": choices}),
    };
    let label = Some(field.label.get(language).to_owned()).filter(|label| !label.is_empty());
    let choices =
        (!choices.is_empty() && schema.get("enum").is_none()).then(|| format!("one of {}", choices.join(", ")));
    let default = field.default.as_ref().map(|default| format!("by default {}", default.preview(100)));
    let said: Vec<String> = label.into_iter().chain(choices).chain(default).collect();
    if !said.is_empty() {
        schema["description"] = said.join("; ").into();
    }
    schema
}
