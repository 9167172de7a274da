//! Who may use a server. The file holds only hashes, and is read at each request, so a revocation counts at once.

use std::path::PathBuf;
use std::{fmt, fs, io};

use axum::http::StatusCode;
use jiff::Timestamp;
use lockgate_core::log::Blob;
use lockgate_core::review::is_same_person;
use lockgate_core::suggest::suggestion;
use lockgate_core::{Error, Result, text};
use serde::{Deserialize, Serialize};

use crate::refusal::{Answer, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Grant {
    Submit,
    Review,
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Holder {
    pub name: String,
    pub grants: Vec<Grant>,
    /// A `human_review` step may name these among its approvers.
    #[serde(default)]
    pub groups: Vec<String>,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

impl Holder {
    pub fn has_expired(&self) -> bool {
        self.expires_at.is_some_and(|at| at <= Timestamp::now())
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    holder: Holder,
    /// A token is 256 random bits, so it needs neither salt nor a slow hash.
    blake3: String,
}

#[derive(Default, Serialize, Deserialize)]
struct File {
    tokens: Vec<Entry>,
}

#[derive(Clone)]
pub struct Tokens(PathBuf);

fn hash(token: &str) -> String {
    Blob::new(token.trim().as_bytes()).hash().to_owned()
}

fn in_force(holder: Option<Holder>) -> Answer<Holder> {
    let cause = match holder {
        Some(holder) if !holder.has_expired() => return Ok(holder),
        Some(Holder { expires_at: Some(at), .. }) => {
            let at = at.strftime("%Y-%m-%d %H:%M:%S UTC").to_string();
            text!(
                "这个令牌已于 {at} 过期。请向管理员申请新的。",
                "this token expired at {at}. Ask whoever runs the server for a new one."
            )
        }
        _ => text!(
            "本服务器不认识这个令牌。请检查，或向管理员申请新的。",
            "this server does not know that token. Check it, or ask for a new one."
        ),
    };
    Err(Refusal::new(StatusCode::UNAUTHORIZED, cause))
}

impl Tokens {
    pub fn at(file: impl Into<PathBuf>) -> Tokens {
        Tokens(file.into())
    }

    pub(crate) fn file(&self) -> &std::path::Path {
        &self.0
    }

    /// Whether a token has ever been made. A server stays closed when the last is revoked or expires.
    pub fn are_in_use(&self) -> bool {
        self.0.try_exists().unwrap_or(true)
    }

    pub fn holders(&self) -> Result<Vec<Holder>> {
        Ok(self.read()?.tokens.into_iter().map(|entry| entry.holder).collect())
    }

    /// Those on any token of one person that is in force.
    pub fn groups_of(&self, name: &str) -> Result<Vec<String>> {
        let own =
            self.holders()?.into_iter().filter(|holder| is_same_person(&holder.name, name) && !holder.has_expired());
        Ok(own.flat_map(|holder| holder.groups).collect())
    }

    pub(crate) fn holder_of(&self, token: &str) -> Answer<Holder> {
        let wanted = hash(token);
        in_force(self.read()?.tokens.into_iter().find(|entry| entry.blake3 == wanted).map(|entry| entry.holder))
    }

    /// Refuses if the token has been revoked, or has expired, since `holder` showed it.
    pub(crate) fn confirm(&self, holder: &Holder) -> Answer<()> {
        in_force(self.holders()?.into_iter().find(|known| known == holder)).map(drop)
    }

    /// Gives the new token, which is not kept.
    pub fn add(
        &self,
        name: &str,
        grants: &[Grant],
        groups: &[String],
        expires_at: Option<Timestamp>,
    ) -> Result<String> {
        let name = name.trim();
        let mut bytes = [0; 32];
        if name.is_empty() || name.contains(char::is_control) {
            return Err(Error::usage(text!(
                "令牌属于某个人。请给出此人的姓名，不要换行。",
                "a token belongs to a person. Give their name, on one line."
            )));
        }
        getrandom::fill(&mut bytes).map_err(|error| {
            Error::usage(text!("系统没能提供随机字节：{error}", "the system gave no random bytes: {error}"))
        })?;
        let token = format!("lockgate_{}", bytes.map(|byte| format!("{byte:02x}")).concat());
        let holder = Holder {
            name: name.to_owned(),
            grants: grants.to_vec(),
            groups: groups.iter().map(|group| group.trim().to_owned()).collect(),
            created_at: Timestamp::now(),
            expires_at,
        };
        self.change(|entries| {
            entries.push(Entry { holder, blake3: hash(&token) });
            Ok(token)
        })
    }

    /// Removes every token of one person, and says how many there were.
    pub fn revoke(&self, name: &str) -> Result<usize> {
        self.change(|entries| match entries.extract_if(.., |entry| entry.holder.name == name.trim()).count() {
            0 if entries.is_empty() => {
                Err(Error::usage(text!("{} 中没有令牌。", "{} holds no tokens.", self.0.display())))
            }
            0 => {
                let help = suggestion(name, entries.iter().map(|entry| &*entry.holder.name));
                Err(Error::usage(text!("`{name}` 没有令牌。{}", "`{name}` has no token. {}", help)))
            }
            count => Ok(count),
        })
    }

    fn read(&self) -> Result<File> {
        match fs::read(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(File::default()),
            Err(error) => Err(self.unusable(error)),
            Ok(bytes) => serde_json::from_str(&lockgate_core::encoding::decode(&bytes, None).text)
                .map_err(|error| self.unusable(error.into())),
        }
    }

    fn change<T>(&self, edit: impl FnOnce(&mut Vec<Entry>) -> Result<T>) -> Result<T> {
        // Two edits at once could otherwise undo a revocation.
        let _lock = crate::disk::lock(&self.0.with_extension("lock")).map_err(|error| self.unusable(error))?;
        let mut file = self.read()?;
        let done = edit(&mut file.tokens)?;
        let json = format!("{:#}\n", serde_json::json!(file));
        crate::disk::replace(&self.0, json.as_bytes()).map(|()| done).map_err(|error| self.unusable(error))
    }

    fn unusable(&self, error: io::Error) -> Error {
        Error::Store(text!(
            "无法使用 {} 中的令牌：{error}。请修复该文件，或用 `--tokens` 另指定一个。",
            "cannot use the tokens in {}: {error}. Mend the file, or name another with `--tokens`.",
            self.0.display()
        ))
    }
}
