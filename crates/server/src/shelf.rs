//! Tables that people keep, by name, for later questions. Each set is a folder: its files under their hashes, and a
//! list of them. A run keeps its own copy, so changing a set changes no run.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use lockgate_core::data::Data;
use lockgate_core::log::Blob;
use lockgate_core::{Error, text};
use serde::{Deserialize, Serialize};

use crate::desk::{Caller, Desk};
use crate::refusal::{Answer, Refusal};
use crate::{Grant, disk};

const LIST: &str = "tables.json";
/// For one person.
const MOST_SETS: usize = 100;
const LONGEST_NAME: usize = 100;

/// This is a stored format: add to it, and never change it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Kept {
    /// The name of its folder.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    /// The holder of the token that made it.
    owner: Option<String>,
    pub changed_at: Timestamp,
    pub data: Data,
}

/// The sets that one caller may use.
pub struct Shelf<'a> {
    folder: PathBuf,
    caller: &'a Caller,
    most_bytes: usize,
}

impl Desk {
    pub fn shelf<'a>(&self, caller: &'a Caller) -> Answer<Shelf<'a>> {
        caller.require(Grant::Submit)?;
        Ok(Shelf { folder: self.runs.kept_tables(), caller, most_bytes: self.settings.upload_bytes })
    }
}

impl Shelf<'_> {
    /// The last to change is first. Their files are without their bytes.
    pub fn list(&self) -> Answer<Vec<Kept>> {
        let mut all = Vec::new();
        for entry in unless_absent(fs::read_dir(&self.folder))?.into_iter().flatten() {
            let folder = entry.map_err(unusable)?.path();
            if folder.is_dir()
                && let Some(json) = unless_absent(fs::read(folder.join(LIST)))?
            {
                let id = folder.file_name().unwrap_or_default().to_string_lossy().into();
                match serde_json::from_slice(&json) {
                    Ok(kept) => all.push(Kept { id, ..kept }),
                    // Nothing says whose it is, and it must not stop everybody else.
                    Err(error) => tracing::error!("cannot read {}: {error}", folder.join(LIST).display()),
                }
            }
        }
        all.retain(|kept| self.may_use(kept));
        all.sort_by_key(|kept| std::cmp::Reverse(kept.changed_at));
        Ok(all)
    }

    /// One from before the server had tokens is nobody's own, as a run with no name is.
    fn may_use(&self, kept: &Kept) -> bool {
        match (self.caller.name(None), &kept.owner) {
            (Some(name), Some(owner)) => name == *owner,
            _ => self.caller.may(Grant::Review),
        }
    }

    /// The set with this id or name, with the bytes of its files.
    pub fn open(&self, wanted: &str) -> Answer<Kept> {
        let _lock = self.lock()?;
        self.with_bytes(self.find(wanted)?)
    }

    /// Refuses whatever [`Shelf::create`] would.
    pub fn has_room_for(&self, name: &str, data: &Data) -> Answer<()> {
        self.check(&self.new_set(name, data.clone())?)
    }

    pub fn create(&self, name: &str, data: Data) -> Answer<Kept> {
        let _lock = self.lock()?;
        self.write(self.new_set(name, data)?)
    }

    /// A form that is sent twice makes one set.
    fn new_set(&self, name: &str, data: Data) -> Answer<Kept> {
        let (all, name) = (self.list()?, name.trim().to_owned());
        let id = match all.iter().find(|kept| kept.name == name && kept.data == data) {
            Some(same) => same.id.clone(),
            None if all.len() < MOST_SETS => crate::submission::fresh_key(),
            None => {
                return Err(Refusal::bad(text!(
                    "每人最多保存 {MOST_SETS} 组表格。请先删除不再需要的。",
                    "one person can keep at most {MOST_SETS} sets of tables. Delete one that you no longer need."
                )));
            }
        };
        Ok(Kept { id, name, owner: self.caller.name(None), changed_at: Timestamp::now(), data })
    }

    /// `edit` is given the set as it is now, and nobody else changes it meanwhile.
    pub fn change(&self, wanted: &str, edit: impl FnOnce(&mut Kept) -> Answer<()>) -> Answer<Kept> {
        let _lock = self.lock()?;
        let mut kept = self.with_bytes(self.find(wanted)?)?;
        edit(&mut kept)?;
        self.write(Kept { changed_at: Timestamp::now(), ..kept })
    }

    pub fn delete(&self, wanted: &str) -> Answer<()> {
        let _lock = self.lock()?;
        let folder = self.folder.join(self.find(wanted)?.id);
        // The list goes first, so that no set is left with some of its files.
        fs::remove_file(folder.join(LIST)).and_then(|()| fs::remove_dir_all(folder)).map_err(unusable)
    }

    fn lock(&self) -> Answer<fs::File> {
        disk::lock(&self.folder.join("lock")).map_err(unusable)
    }

    /// The same, without the bytes.
    pub fn find(&self, wanted: &str) -> Answer<Kept> {
        let found = self.list()?.into_iter().find(|kept| kept.id == wanted || kept.name == wanted);
        found.ok_or_else(|| Refusal {
            message: text!(
                "这组表格已被删除，或者你没有保存过它。“表格”页面列出了现有的。",
                "that set of tables has been deleted, or is none that you keep. The Tables page lists yours."
            ),
            ..Refusal::absent(wanted)
        })
    }

    fn with_bytes(&self, mut kept: Kept) -> Answer<Kept> {
        for file in &mut kept.data.files {
            let path = self.folder.join(&kept.id).join(file.content.hash());
            let found = unless_absent(fs::read(&path))?.map(Blob::new);
            file.content = found.filter(|found| *found == file.content).ok_or_else(|| damaged(&path))?;
        }
        Ok(kept)
    }

    fn write(&self, mut kept: Kept) -> Answer<Kept> {
        kept.name = kept.name.trim().to_owned();
        self.check(&kept)?;
        let folder = self.folder.join(&kept.id);
        let contents: Vec<&Blob> = kept.data.files.iter().map(|file| &file.content).collect();
        let write = || {
            for content in contents.iter().filter(|content| !folder.join(content.hash()).exists()) {
                disk::replace(&folder.join(content.hash()), content.bytes().ok_or(ErrorKind::NotFound)?)?;
            }
            disk::replace(&folder.join(LIST), serde_json::json!(kept).to_string().as_bytes())?;
            let is_used =
                |name: &std::ffi::OsStr| name == LIST || contents.iter().any(|content| name == content.hash());
            let mut unused = fs::read_dir(&folder)?.flatten().filter(|entry| !is_used(&entry.file_name()));
            unused.try_for_each(|entry| fs::remove_file(entry.path()))
        };
        write().map_err(unusable)?;
        Ok(kept)
    }

    fn check(&self, Kept { id, name, data, .. }: &Kept) -> Answer<()> {
        let size: usize = data.files.iter().filter_map(|file| file.content.bytes()).map(|bytes| bytes.len()).sum();
        let megabytes = self.most_bytes >> 20;
        Err(Refusal::bad(if name.is_empty() || name.chars().count() > LONGEST_NAME {
            text!(
                "请给这些表格起一个名称，最多 {LONGEST_NAME} 个字符。",
                "give the tables a name of at most {LONGEST_NAME} characters."
            )
        } else if self.list()?.iter().any(|other| other.name == *name && other.id != *id) {
            text!(
                "已经有名为“{name}”的表格。请换一个名称，或在“表格”页面向其中添加。",
                "there are tables called “{name}” already. Choose another name, or add to them on the Tables page."
            )
        } else if data.files.is_empty() {
            text!("没有可保存的表格。请至少选择一个文件。", "there are no tables to keep. Choose at least one file.")
        } else if size > self.most_bytes {
            text!(
                "一组表格合计不能超过 {megabytes} MB。请去掉不再需要的文件。",
                "a set of tables holds at most {megabytes} MB. Take out the files that you no longer need."
            )
        } else {
            return Ok(());
        }))
    }
}

fn unless_absent<T>(read: io::Result<T>) -> Answer<Option<T>> {
    match read {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(unusable),
    }
}

fn unusable(error: io::Error) -> Refusal {
    Error::Store(text!("无法使用保存表格的文件夹：{error}", "cannot use the folder of kept tables: {error}")).into()
}

fn damaged(path: &Path) -> Refusal {
    Error::Damaged(text!("{} 不是当初保存的内容", "{} is not what was kept", path.display())).into()
}
