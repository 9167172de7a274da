//! A submission to something that exists: a run, or tables that are kept.

use std::sync::Arc;

use axum::extract::{FromRequest, Multipart};
use axum::http::StatusCode;
use lockgate_core::data::{Data, DataFile, Hints};
use lockgate_core::job::Origin;
use lockgate_core::{Request, text};
use lockgate_runner::Snapshot;

use super::{Document, Submission, Upload, form};
use crate::desk::{Desk, said};
use crate::refusal::{Answer, Refusal};

pub struct Changes(pub Submission);

impl Changes {
    /// A setting that is not sent stays as the run has it, and one that is sent empty goes.
    pub fn to(mut self, snapshot: &Snapshot) -> Answer<Request> {
        let sent = &self.0;
        if !sent.question.is_empty() || sent.workflow_id.is_some() || sent.language.is_some() {
            return Err(Refusal::bad(text!(
                "运行的问题、工作流和语言不能更改。如需更改，请提交新的运行。",
                "a run keeps its question, workflow and language. To change them, submit a new run."
            )));
        } else if sent.tables.is_some() {
            return Err(Refusal::bad(text!(
                "`tables` 只用于新的运行。请在 `data` 中给出文件。",
                "`tables` is only for a new run. Give the files in `data`."
            )));
        }
        self.check_is_of(snapshot.run.revision)?;
        let job = snapshot.job();
        let files = self.files_after(&job.data.files, &|file| Ok(snapshot.with_bytes(file)?))?;
        let replaces_reading = self.0.is_form && self.settle_reading(&job.data)?;
        let Changes(mut sent) = self;
        if sent.is_form && !replaces_reading {
            // A form that is sent as it was shown changes nothing.
            (sent.entity, sent.time, sent.reading) = (None, None, Hints::default());
        }
        let mut data = sent.data();
        data.files = files;
        let mut cleared = std::mem::take(&mut sent.cleared);
        cleared.retain(|name| !sent.typed.contains_key(name) && !sent.files.contains_key(name));
        let request = cleared.iter().fold(sent.request().data(data), |request, name| {
            match job.origins.get(name) == Some(&Origin::Request) {
                true => request.without_input(name),
                false => request.input(name, ()),
            }
        });
        Ok(if replaces_reading { request.replacing_reading() } else { request })
    }

    /// A form that was left open lacks what has been added since, and would take that away.
    pub fn check_is_of(&self, now: impl ToString) -> Answer<()> {
        let outdated = text!("你打开页面之后，这里已有改动。", "this has been changed since you opened the page.");
        match &self.0.shown {
            Some(shown) if *shown != now.to_string() => Err(Refusal::new(StatusCode::CONFLICT, outdated)),
            _ => Ok(()),
        }
    }

    /// What a form makes of kept tables, whose files have their bytes.
    pub fn into_tables(mut self, earlier: &Data) -> Answer<Data> {
        self.0.keep.get_or_insert_with(|| earlier.files.iter().map(|file| file.name.clone()).collect());
        let files = self.files_after(&earlier.files, &|file| Ok(file.clone()))?;
        self.settle_reading(earlier)?;
        let mut data = self.0.data();
        data.files = if files.is_empty() { earlier.files.clone() } else { files };
        Ok(data)
    }

    /// The files that take the place of `earlier`, or none if those stay as they are.
    fn files_after(
        &mut self,
        earlier: &[DataFile],
        with_bytes: &dyn Fn(&DataFile) -> Answer<DataFile>,
    ) -> Answer<Vec<DataFile>> {
        let Changes(sent) = self;
        let Some(keep) = sent.keep.take() else { return Ok(sent.data().files) };
        if let Some(name) = keep.iter().find(|name| earlier.iter().all(|file| file.name != **name)) {
            let help = lockgate_core::suggest::suggestion(name, earlier.iter().map(|file| &*file.name));
            return Err(Refusal::bad(text!(
                "没有可保留的表格 `{name}`。{}",
                "there is no table `{name}` to keep. {}",
                help
            )));
        }
        let goes = |file: &&DataFile| !keep.contains(&file.name);
        // The sample stands in again for a panel that has no file.
        if sent.data.is_empty() && earlier.iter().filter(goes).all(|file| file.sample && keep.is_empty()) {
            return Ok(Vec::new());
        }
        // The only table needs no name.
        if let Some(first) = earlier.first().filter(|first| earlier.iter().all(|file| file.table == first.table)) {
            sent.data.iter_mut().for_each(|Upload(file)| file.table = file.table.take().or(first.table.clone()));
        }
        let staying = earlier.iter().filter(|file| !goes(file)).map(with_bytes).collect::<Answer<_>>()?;
        let files = sent.data_beside(staying).files;
        match earlier.iter().find(|gone| !gone.sample && files.iter().all(|file| file.table != gone.table)) {
            None => Ok(files),
            Some(last) => Err(Refusal::bad(text!(
                "去掉 {} 就没有表格可读了。请保留它，或添加别的文件。",
                "without {} there would be no table to read. Keep it, or add another file.",
                last.name
            ))),
        }
    }

    /// Fills in the settings that a form left out, and says whether any differs from those of `earlier`.
    fn settle_reading(&mut self, earlier: &Data) -> Answer<bool> {
        let Changes(sent) = self;
        sent.entity = said(sent.entity.take().or(earlier.entity_column.clone()));
        sent.time = said(sent.time.take().or(earlier.time_column.clone()));
        sent.reading = form::hints(&sent.typed_reading, earlier)?;
        Ok(sent.entity != earlier.entity_column || sent.time != earlier.time_column || sent.reading != earlier.hints)
    }
}

impl FromRequest<Arc<Desk>> for Changes {
    type Rejection = Refusal;

    async fn from_request(request: axum::extract::Request, desk: &Arc<Desk>) -> Answer<Changes> {
        let kind = crate::guard::value(request.headers(), "content-type").unwrap_or_default();
        if !kind.starts_with("multipart/form-data") {
            return Document::from_request(request, desk).await.map(|Document(sent)| Changes(sent));
        }
        let parts =
            Multipart::from_request(request, desk).await.map_err(|error| Refusal::malformed(&error.body_text()))?;
        form::read(parts).await.map(|sent| Changes(Submission { is_form: true, ..sent }))
    }
}
