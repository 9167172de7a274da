//! What somebody asks for, before it is routed.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::data::{Data, DataFile};
use crate::job::{file_key, input_of};
use crate::spec::Field;
use crate::{Language, Text, Value, text};

/// What somebody asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub(crate) question: String,
    pub(crate) asked: Asked,
    pub(crate) data: Data,
    /// By input, the files that came with it.
    pub(crate) attached: IndexMap<String, DataFile>,
    /// As changes to a run, it leaves none of the run's own settings for reading tables.
    pub(crate) replaces_reading: bool,
    /// As changes to a run, the inputs that are no longer given.
    pub(crate) withdrawn: Vec<String>,
}

/// What a request says beside its question and data. A job keeps it, so that it can be prepared again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Asked {
    pub(crate) workflow_id: Option<String>,
    pub(crate) language: Option<Language>,
    pub(crate) inputs: IndexMap<String, Given>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) by: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_remote: bool,
    /// The request for figures that this one follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) earlier: Option<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Given {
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

    /// Takes back an input that was given, so that the question or a default fills it.
    pub fn without_input(mut self, name: &str) -> Request {
        self.asked.inputs.shift_remove(name);
        self.withdrawn.push(name.to_owned());
        self
    }

    /// An input of the type `file`, given by its content.
    pub fn attach(mut self, name: &str, file: DataFile) -> Request {
        self = self.typed_input(name, &file.name);
        self.attached.insert(name.to_owned(), file);
        self
    }

    /// An input of the type `files`, given by their contents.
    pub fn attach_all(mut self, name: &str, files: Vec<DataFile>) -> Request {
        self = self.input(name, files.iter().map(|file| &file.name).collect::<Vec<_>>());
        self.attached.extend(files.into_iter().enumerate().map(|(at, file)| (file_key(name, at), file)));
        self
    }

    /// By input, or by its [`file_key`].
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

    /// It follows an earlier job: it has that job's tables unless it brings some, and may change one part of its figures.
    pub fn following(mut self, earlier: crate::job::Job, figures: Option<Value>) -> Request {
        self.asked.earlier = figures;
        if self.data.files.is_empty() {
            let mut own = earlier.data;
            own.files.retain(|file| file.table.is_none());
            self.data = own.amended(self.data);
        }
        self
    }

    pub fn in_other_words(self, question: String) -> Request {
        Request { question, ..self }
    }

    /// It asks an earlier job's question in these words, with that job's tables and all its inputs but the `changed` ones.
    pub fn asking_again(self, earlier: crate::job::Job, question: String, changed: &[&str]) -> Request {
        let mut again = earlier.request().in_other_words(question);
        again.asked.inputs.retain(|name, _| !changed.contains(&name.as_str()));
        again.asked.language = self.asked.language.or(Language::of(&self.question)).or(Some(earlier.language));
        again.asked.by.clone_from(&self.asked.by);
        again.attached = earlier.files;
        again.attached.retain(|key, _| again.asked.inputs.contains_key(input_of(key)));
        again.amended(self)
    }

    /// As changes to a run, its data says all about how tables are read: a setting that it lacks is cleared.
    pub fn replacing_reading(self) -> Request {
        Request { replaces_reading: true, ..self }
    }

    pub fn tables(&self) -> &[DataFile] {
        &self.data.files
    }

    /// Its question, unless it names a workflow too.
    pub fn lone_question(&self) -> Option<&str> {
        self.asked.workflow_id.is_none().then_some(&self.question)
    }

    /// Whether it gives this input, if only as `none`, or takes it back.
    pub fn gives(&self, name: &str) -> bool {
        self.asked.inputs.contains_key(name) || self.withdrawn.iter().any(|own| own == name)
    }

    /// Whether it gives any input, table or key column.
    pub fn gives_anything(&self) -> bool {
        !self.asked.inputs.is_empty()
            || !self.withdrawn.is_empty()
            || self.data != Data::default()
            || self.replaces_reading
    }

    /// Refuses a request that asks for nothing. The default workflow would run on it, effects and all.
    pub fn require_substance(&self) -> Result<(), Text> {
        let is_said = |text: &str| !text.trim().is_empty();
        let has_value = |given: &Given| match given {
            Given::Value(value) => value.as_str().map_or(!value.is_none(), is_said),
            Given::Typed(text) => is_said(text),
        };
        let Asked { workflow_id, inputs, .. } = &self.asked;
        if is_said(&self.question)
            || workflow_id.as_deref().is_some_and(is_said)
            || inputs.values().any(has_value)
            || !self.data.files.is_empty()
        {
            return Ok(());
        }
        Err(text!(
            "请求是空的。请提出问题、选择工作流，或提供输入或数据。",
            "the request is empty. Give a question, a workflow, an input or data."
        ))
    }

    /// The same request with the inputs, tables and key columns that `changes` gives in place of its own.
    pub fn amended(mut self, changes: Request) -> Request {
        self.attached.retain(|key, _| !changes.gives(input_of(key)));
        self.attached.extend(changes.attached);
        self.asked.inputs.retain(|name, _| !changes.withdrawn.contains(name));
        self.asked.inputs.extend(changes.asked.inputs);
        self.asked.is_remote |= changes.asked.is_remote;
        if changes.replaces_reading {
            self.data = Data { files: self.data.files, ..Data::default() };
        }
        Request { data: self.data.amended(changes.data), ..self }
    }

    /// The same request with its question and each of its inputs put through one of these.
    pub fn reworded(mut self, text: impl Fn(&str) -> String, value: impl Fn(&Value) -> Value) -> Request {
        self.question = text(&self.question);
        for given in self.asked.inputs.values_mut() {
            match given {
                Given::Value(own) => *own = value(own),
                Given::Typed(own) => *own = text(own),
            }
        }
        self
    }

    /// A hash of what it asks for, in whichever language it is to be answered.
    pub fn fingerprint(&self) -> std::sync::Arc<str> {
        let files: Vec<Value> = self.attached.values().map(Value::of).chain(self.asked.earlier.clone()).collect();
        crate::log::digest(&(&self.question, &self.asked.workflow_id, &self.asked.inputs, &self.data), &files)
    }

    /// Like [`Request::fingerprint`], whichever way round its inputs and their fields are written.
    pub fn fingerprint_in_any_order(&self) -> std::sync::Arc<str> {
        let mut said = serde_json::json!([self.question, self.asked.workflow_id, self.asked.inputs, self.attached]);
        said.sort_all_objects();
        crate::log::digest(&(said, &self.data), [])
    }

    /// What it gives for an input, if that fits the field.
    pub fn value_of(&self, name: &str, field: &Field) -> Option<Value> {
        match self.asked.inputs.get(name)? {
            Given::Value(value) => field.accept(value).ok(),
            Given::Typed(text) => field.read(text).ok(),
        }
    }

    /// The name and text of each input that is given as text.
    pub fn text_inputs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.asked.inputs.iter().filter_map(|(name, given)| match given {
            Given::Value(value) => Some((name.as_str(), value.as_str()?)),
            Given::Typed(text) => Some((name.as_str(), text.as_str())),
        })
    }
}
