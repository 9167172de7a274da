//! A request, and the job that it becomes once it is routed and its inputs are typed.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::spec::{ModelFamily, Workflow};
use crate::suggest::suggestion;
use crate::{Blob, Catalog, Data, DataFile, Error, GateVerdict, Language, Result, Route, Value, Values, limits};

/// What somebody asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    question: String,
    asked: Asked,
    data: Data,
    /// By input, the files that came with it.
    attached: IndexMap<String, DataFile>,
}

/// What a request says beside its question and data. A job keeps it, so that it can be prepared again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Asked {
    workflow_id: Option<String>,
    language: Option<Language>,
    inputs: IndexMap<String, Given>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_remote: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Given {
    Value(Value),
    Typed(String),
}

impl Request {
    pub fn new(question: &str) -> Request {
        Request { question: question.to_owned(), ..Request::default() }
    }

    /// Runs this workflow, whatever the question says.
    pub fn workflow(mut self, id: &str) -> Request {
        self.asked.workflow_id = Some(id.to_owned());
        self
    }

    /// Answers in this language, not the question's.
    pub fn language(mut self, language: Language) -> Request {
        self.asked.language = Some(language);
        self
    }

    pub fn input(mut self, name: &str, value: impl Serialize) -> Request {
        self.asked.inputs.insert(name.to_owned(), Given::Value(Value::of(value)));
        self
    }

    /// An input as a person typed it. Its declared type decides how the text is read.
    pub fn typed_input(mut self, name: &str, text: &str) -> Request {
        self.asked.inputs.insert(name.to_owned(), Given::Typed(text.to_owned()));
        self
    }

    /// An input of the type `file`, given by its content.
    pub fn attach(mut self, name: &str, file: DataFile) -> Request {
        self = self.typed_input(name, &file.name);
        self.attached.insert(name.to_owned(), file);
        self
    }

    pub fn attached(&self) -> &IndexMap<String, DataFile> {
        &self.attached
    }

    /// It comes from somebody who may not read this machine's files, so no input of it is taken as a path.
    pub fn remote(mut self) -> Request {
        self.asked.is_remote = true;
        self
    }

    pub fn is_remote(&self) -> bool {
        self.asked.is_remote
    }

    /// Who asks, for the record.
    pub fn by(mut self, name: &str) -> Request {
        self.asked.by = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        self
    }

    pub fn asker(&self) -> Option<&str> {
        self.asked.by.as_deref()
    }

    pub fn data(self, data: Data) -> Request {
        Request { data, ..self }
    }

    pub fn tables(&self) -> &[DataFile] {
        &self.data.files
    }

    /// Whether it gives this input, if only as `none`.
    pub fn gives(&self, name: &str) -> bool {
        self.asked.inputs.contains_key(name)
    }

    /// Whether it gives any input, table or key column.
    pub fn gives_anything(&self) -> bool {
        !self.asked.inputs.is_empty() || self.data != Data::default()
    }

    /// The same request with the inputs, tables and key columns that `changes` gives in place of its own.
    pub fn amended(mut self, changes: Request) -> Request {
        self.attached.retain(|name, _| !changes.gives(name));
        self.attached.extend(changes.attached);
        self.asked.inputs.extend(changes.asked.inputs);
        self.asked.is_remote |= changes.asked.is_remote;
        Request { data: self.data.amended(changes.data), ..self }
    }

    /// A hash of what it asks for, in whichever language it is to be answered.
    pub fn fingerprint(&self) -> std::sync::Arc<str> {
        let files: Vec<Value> = self.attached.values().map(Value::of).collect();
        crate::log::digest(&(&self.question, &self.asked.workflow_id, &self.asked.inputs, &self.data), &files)
    }
}

/// All that a run starts from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    pub question: String,
    pub language: Language,
    pub route: Route,
    /// An input given as `none` stays so: neither the question nor a default fills it.
    pub inputs: Values,
    pub origins: IndexMap<String, Origin>,
    /// Closed if the question left an input unsettled.
    pub reading: GateVerdict,
    /// What reports must say about how the question was read.
    pub caveats: Vec<String>,
    pub data: Data,
    /// What each input of the type `file` held.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub files: IndexMap<String, DataFile>,
    /// Its workflow, or one that it runs, says `forbid_self_approval`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forbids_self_approval: bool,
    /// The fingerprint of a request that came with an idempotency key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<std::sync::Arc<str>>,
    asked: Asked,
}

/// Where an input's value came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "source", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    Request,
    /// These words of the question.
    Question {
        words: String,
    },
    /// The vocabulary's entry for a policy that these words of the question name.
    Policy {
        policy: String,
        words: String,
    },
    Default,
}

impl Job {
    pub fn set_input(&mut self, name: &str, value: Value, origin: Origin) {
        self.inputs.insert(name.to_owned(), value);
        self.origins.insert(name.to_owned(), origin);
    }

    /// The request that this job was prepared from, with the data that it came to have.
    pub fn request(&self) -> Request {
        Request { asked: self.asked.clone(), data: self.data.clone(), ..Request::new(&self.question) }
    }

    pub(crate) fn is_remote(&self) -> bool {
        self.asked.is_remote
    }

    /// The file that an input of the type `file` stands for.
    pub(crate) fn file(&self, path: &str) -> Option<&DataFile> {
        let stands_for = |name: &str| self.inputs.get(name).is_some_and(|own| own.as_str() == Some(path));
        self.files.iter().find(|(name, _)| stands_for(name)).map(|(_, file)| file)
    }

    /// Who asked, if they said.
    pub fn asker(&self) -> Option<&str> {
        self.asked.by.as_deref()
    }

    /// The names of the inputs whose values are not those of `other`.
    pub fn inputs_unlike(&self, other: &Job) -> Vec<String> {
        let names: IndexSet<&String> = self.inputs.keys().chain(other.inputs.keys()).collect();
        let hash = |job: &Job, name: &str| job.inputs.get(name).map(|value| crate::log::digest(&(), [value]));
        names.into_iter().filter(|name| hash(self, name) != hash(other, name)).cloned().collect()
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let given = self.asked.inputs.values_mut().filter_map(|given| match given {
            Given::Value(value) => Some(value),
            Given::Typed(_) => None,
        });
        self.inputs.values_mut().chain(given)
    }

    pub(crate) fn blobs(&self) -> impl Iterator<Item = &Blob> {
        self.data.files.iter().chain(self.files.values()).map(|file| &file.content)
    }
}

impl Catalog {
    /// Routes a request and checks its inputs against the workflow's.
    pub fn prepare(&self, request: Request) -> Result<Job> {
        let Request { question, asked, data, .. } = request;
        let Asked { workflow_id, language, inputs: given, .. } = asked.clone();
        if question.chars().count() > limits::QUESTION_CHARACTERS {
            let limit = limits::QUESTION_CHARACTERS;
            return Err(Error::usage(format!(
                "the question is past the limit of {limit} characters. Pass long text as an input."
            )));
        }
        let as_written = |name: &str| match given.get(name)? {
            Given::Value(value) => Some((name.to_owned(), value.clone())),
            Given::Typed(text) => Some((name.to_owned(), text.trim().into())).filter(|_| !text.trim().is_empty()),
        };
        let overrides = given.keys().filter_map(|name| as_written(name)).collect();
        let route = self.route_request(&question, workflow_id.as_deref(), &overrides)?;
        let (workflow, family) = (self.workflow(&route.workflow_id)?, self.family_of(&route));
        let language = language.or_else(|| Language::of(&question)).unwrap_or(self.settings.language);
        let (inputs, origins, caveats, files) = Default::default();
        let mut job = Job {
            question,
            language,
            route,
            inputs,
            origins,
            reading: GateVerdict::open(),
            caveats,
            data,
            files,
            forbids_self_approval: false,
            fingerprint: None,
            asked,
        };
        for (name, given) in &given {
            job.set_input(name, self.accept(workflow, family, name, given)?, Origin::Request);
        }
        Ok(job)
    }

    /// The model family that a route leads to, if any.
    pub fn family_of(&self, route: &Route) -> Option<&ModelFamily> {
        self.model_families.get(&route.model_family.as_ref()?.model_family_id)
    }

    fn accept(&self, workflow: &Workflow, family: Option<&ModelFamily>, name: &str, given: &Given) -> Result<Value> {
        let names = self.input_names(workflow);
        if !names.contains(name) {
            let help = if names.is_empty() { "It takes none.".into() } else { suggestion(name, names) };
            return Err(Error::usage(format!(
                "the workflow `{}` has no input `{name}`. {}",
                workflow.workflow_id,
                help.en()
            )));
        }
        let field = self.field(name, family);
        let accepted = match given {
            Given::Value(value) => field.accept(value),
            Given::Typed(text) => field.read(text),
        };
        accepted.map_err(|problem| Error::usage(format!("the input `{name}` {problem}")))
    }

    /// Types the inputs that a step hands to a sub-workflow. A `none` is as good as absent.
    pub(crate) fn accept_all(
        &self,
        workflow: &Workflow,
        family: Option<&ModelFamily>,
        inputs: Values,
    ) -> Result<Values> {
        let accept = |(name, value): (String, Value)| {
            Ok((name.clone(), self.accept(workflow, family, &name, &Given::Value(value))?))
        };
        inputs.into_iter().filter(|(_, value)| !value.is_none()).map(accept).collect()
    }

    /// Every input of `workflow`: as given, or else its default, or else `none`. Closes `verdict` for each that is
    /// required and absent. A model's request fields get their defaults from its gate.
    pub(crate) fn complete_inputs(
        &self,
        workflow: &Workflow,
        given: &Values,
        verdict: &mut GateVerdict,
        language: Language,
    ) -> Values {
        let mut inputs = Values::new();
        for name in self.input_names(workflow) {
            let field = self.field(name, None);
            let default = || field.accept(field.default.as_ref()?).ok();
            let value = given.get(name).cloned().or_else(default).unwrap_or_default();
            if value.is_none()
                && workflow.required_inputs.has(name)
                && !verdict.missing_inputs.iter().any(|known| known == name)
            {
                verdict.lacks_input(name, field.label.get(language), language);
            }
            inputs.insert(name.to_owned(), value);
        }
        inputs
    }
}
