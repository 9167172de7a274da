//! What somebody sends to start a run or to change one. Files come as their content, never as paths.

mod changes;
mod form;

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::FromRequest;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexMap;
use lockgate_core::data::{Data, DataFile, Hints};
use lockgate_core::{Language, Request, Values, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use changes::Changes;
pub use form::{Kind, READING};

use crate::desk::{Desk, said};
use crate::download::file_name;
use crate::refusal::{Answer, Refusal};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Submission {
    pub question: String,
    /// This workflow runs, whatever the question says.
    pub workflow_id: Option<String>,
    /// The id of an earlier run. Its tables are used, and the question may change one part of its own.
    pub follows: Option<String>,
    /// The default is the question's.
    pub language: Option<Language>,
    /// An input of the type `file` or `files` goes under `files`.
    pub inputs: Values,
    /// By input, its file or a list of them.
    pub files: IndexMap<String, Uploads>,
    /// Tables. Those without a `table` are merged into the panel.
    pub data: Vec<Upload>,
    /// For a new run, the name of tables that the caller keeps on the desk. They are read with any in `data`.
    pub tables: Option<String>,
    /// For a run that is resumed, the names of its tables that stay beside those in `data`.
    pub keep: Option<Vec<String>>,
    /// The column that says which entity a row is about.
    pub entity: Option<String>,
    /// The column that holds the period.
    pub time: Option<String>,
    pub reading: Hints,
    /// Who asks. On a server with tokens, the token's name is recorded instead.
    pub by: Option<String>,
    /// Inputs as a person typed them.
    #[serde(skip)]
    pub typed: IndexMap<String, String>,
    /// A form's fields of `reading`, the empty ones too.
    #[serde(skip)]
    pub typed_reading: IndexMap<String, String>,
    #[serde(skip)]
    pub is_form: bool,
    /// The inputs that a form takes back, or sets to nothing.
    #[serde(skip)]
    pub cleared: Vec<String>,
    /// The name under which a page's form has its tables kept.
    #[serde(skip)]
    pub keep_as: Option<String>,
    /// How the person answered what the page asked them before it went on.
    #[serde(skip)]
    pub sure: Option<String>,
    /// Which state of a run or of kept tables a form showed.
    #[serde(skip)]
    pub shown: Option<String>,
    /// A form's idempotency key.
    #[serde(skip)]
    pub key: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "Content")]
#[schemars(with = "Content", inline)]
pub struct Upload(DataFile);

#[derive(Default)]
pub struct Uploads(Vec<Upload>);

impl<'de> Deserialize<'de> for Uploads {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Uploads, D::Error> {
        // An untagged enum would not say what is wrong with a file.
        let all = match serde_json::Value::deserialize(deserializer)? {
            list @ serde_json::Value::Array(_) => serde_json::from_value(list),
            one => serde_json::from_value(one).map(|one| vec![one]),
        };
        all.map(Uploads).map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Uploads {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Uploads".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"anyOf": [generator.subschema_for::<Upload>(), generator.subschema_for::<Vec<Upload>>()]})
    }
}

/// A file, with either `text` or `base64`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a file as {name, text} or {name, base64}, since a path cannot be read")]
#[schemars(rename = "Upload")]
struct Content {
    /// What reports call it, such as `yearbook.csv`.
    name: String,
    text: Option<String>,
    base64: Option<String>,
    /// The name that a workflow reads it by, if it is no part of the panel.
    table: Option<String>,
}

impl TryFrom<Content> for Upload {
    type Error = String;

    fn try_from(Content { name, text, base64, table }: Content) -> Result<Upload, String> {
        let bytes = match (text, base64) {
            (Some(text), None) => text.into_bytes(),
            (None, Some(encoded)) => BASE64_STANDARD
                .decode(encoded.replace(|c: char| c.is_ascii_whitespace(), ""))
                .map_err(|error| format!("the `base64` of `{name}` cannot be read: {error}"))?,
            _ => return Err(format!("give the content of `{name}` as either `text` or `base64`")),
        };
        Ok(Upload::new(&name, &bytes, table))
    }
}

impl Upload {
    fn new(name: &str, bytes: &[u8], table: Option<String>) -> Upload {
        let mut file = DataFile::uploaded(name, bytes);
        file.table = table;
        Upload(file)
    }
}

/// An idempotency key that no request has had. With it, a form that is sent twice makes one run.
pub fn fresh_key() -> String {
    format!("{}-{}", jiff::ZonedDateTime::now().strftime("%Y%m%d"), getrandom::u64().unwrap_or_default())
}

impl Submission {
    pub fn data(&self) -> Data {
        let mut data = Data::default();
        (data.entity_column, data.time_column) = (said(self.entity.clone()), said(self.time.clone()));
        data.hints = self.reading.clone();
        self.data.iter().for_each(|Upload(file)| add(&mut data.files, file));
        data
    }

    /// The same, with its uploads after `earlier`.
    pub fn data_beside(&self, mut earlier: Vec<DataFile>) -> Data {
        self.data.iter().for_each(|Upload(file)| add(&mut earlier, file));
        let mut data = self.data();
        data.files = earlier;
        data
    }

    pub fn request(self) -> Request {
        let request = Request::new(&self.question).remote().data(self.data()).by(self.by.as_deref().unwrap_or(""));
        let request = said(self.workflow_id).iter().fold(request, |request, id| request.workflow(id));
        let request = self.language.into_iter().fold(request, Request::language);
        let request = self.inputs.iter().fold(request, |request, (name, value)| request.input(name, value));
        let request = self.typed.iter().fold(request, |request, (name, text)| request.typed_input(name, text));
        self.files.into_iter().fold(request, |request, (name, Uploads(all))| match <[Upload; 1]>::try_from(all) {
            Ok([Upload(only)]) => request.attach(&name, only),
            Err(all) => request.attach_all(&name, all.into_iter().map(|Upload(file)| file).collect()),
        })
    }
}

/// A cell's address must name one file, so a second of one name gets a number. The very same file is read once.
fn add(files: &mut Vec<DataFile>, file: &DataFile) {
    let is_same = |other: &DataFile| {
        file_name(&other.name) == file.name && other.content == file.content && other.table == file.table
    };
    if files.iter().any(is_same) {
        return;
    }
    let mut numbered = file.clone();
    for number in 2.. {
        if files.iter().all(|other| other.name != numbered.name) {
            break;
        }
        numbered.name = format!("{number}/{}", file.name);
    }
    files.push(numbered);
}

impl FromRequest<Arc<Desk>> for Submission {
    type Rejection = Refusal;

    async fn from_request(request: axum::extract::Request, desk: &Arc<Desk>) -> Answer<Submission> {
        let Changes(mut sent) = Changes::from_request(request, desk).await?;
        if sent.is_form {
            sent.reading = form::hints(&sent.typed_reading, &Data::default())?;
        }
        Ok(sent)
    }
}

/// A body of JSON, whatever its content type says. An empty one counts as `{}`.
pub struct Document<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<Desk>> for Document<T> {
    type Rejection = Refusal;

    async fn from_request(request: axum::extract::Request, desk: &Arc<Desk>) -> Answer<Document<T>> {
        let bytes = Bytes::from_request(request, desk).await.map_err(|error| Refusal::unread(error.body_text()))?;
        let json = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let unfit = |error| {
            Refusal::bad(text!(
                "请求体不是预期的 JSON：{error}。请查看 /openapi.json。",
                "the body is not the JSON that is expected: {error}. See /openapi.json."
            ))
        };
        lockgate_core::exact::from_json(if json.is_empty() { b"{}" } else { json }).map(Document).map_err(unfit)
    }
}
