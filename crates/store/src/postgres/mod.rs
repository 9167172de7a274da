//! The store in one schema of a PostgreSQL database, for many machines at once.

mod address;
mod locks;
mod outbox;
mod pool;
mod queries;
mod schema;
pub(crate) mod source;

use std::sync::Arc;

use lockgate_core::log::{Append, Blob, Head, Link, Lock, Removed, RunFilter, RunSummary, Store};
use lockgate_core::{Error, Result, Text, text};
use tokio_postgres::Client;

use address::Address;
use locks::Locks;
use pool::{Pool, patiently};

/// What a process is to the scheduler, if the store has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    /// It knows of none. If it changes a run that a scheduler has, the scheduler is told all the same.
    Alone,
    /// Whichever run it changes becomes the scheduler's.
    Client,
    /// It acts for the scheduler, which so needs no telling.
    Worker,
}

pub struct PostgresStore {
    pool: Pool,
    locks: Arc<Locks>,
    writer: Writer,
    id: String,
    shown: String,
    /// It is in an older format, and this connection may not change that.
    is_outdated: bool,
}

#[derive(Clone, Debug)]
enum Fault {
    /// The same may work in a moment.
    Passing(Text),
    Lasting(Text),
    Damage(String),
}

impl Fault {
    fn damage(error: impl std::fmt::Display) -> Fault {
        Fault::Damage(error.to_string())
    }

    fn at(self, shown: &str) -> Error {
        match self {
            Fault::Damage(cause) => {
                Error::Damaged(text!("存储 {shown} 已损坏：{cause}", "the store {shown} is damaged: {cause}"))
            }
            Fault::Passing(cause) | Fault::Lasting(cause) => Error::Store(text!(
                "无法使用存储 {shown}：{}。请确认 PostgreSQL 正在运行且可以写入，并检查地址、密码、`sslmode` 和 `sslrootcert`；已提交的内容都是安全的。",
                "cannot use the store {shown}: {}. Check that PostgreSQL is running and takes writes, and the address, the password, `sslmode` and `sslrootcert`; all that was committed is safe.",
                cause
            )),
        }
    }
}

fn cause(error: &tokio_postgres::Error) -> String {
    let deeper = || std::error::Error::source(error).map_or(error.to_string(), |source| format!("{error}: {source}"));
    error.as_db_error().map_or_else(deeper, |refusal| refusal.message().to_owned())
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Fault {
        // The connection, a deadlock, a restart, a session that timed out, too many connections, and a server that a
        // failover has made a standby.
        let passing = ["08", "40", "57P", "25P03", "53300", "25006"];
        let is_of_socket =
            error.is_closed() || std::error::Error::source(&error).is_some_and(|source| source.is::<std::io::Error>());
        match error.code().map_or(is_of_socket, |code| passing.iter().any(|class| code.code().starts_with(class))) {
            true => Fault::Passing(cause(&error).into()),
            false => Fault::Lasting(cause(&error).into()),
        }
    }
}

impl PostgresStore {
    /// Connects, and creates the store's tables or brings them up to this version's format.
    pub fn open(url: &str, writer: Writer) -> Result<PostgresStore> {
        let shown = crate::without_password(url);
        let unfit = |why: Text| {
            Error::usage(text!(
                "`{shown}` 不能用作存储：{}。请写成 postgres://用户@主机:5432/数据库 这样。",
                "`{shown}` cannot be a store: {}. Write it like postgres://USER@HOST:5432/DATABASE.",
                why
            ))
        };
        let address = Arc::new(Address::parse(url).map_err(unfit)?);
        let pool = Pool::new(address.clone());
        // Only once: an address that is wrong should be refused at once.
        let (version, id) = pool
            .once(async |client| schema::migrate(client, &address.schema).await)
            .map_err(|fault| fault.at(&shown))?;
        let known = schema::MIGRATIONS.len();
        if version > known {
            return Err(crate::sql::too_new(shown, version, known));
        }
        Ok(PostgresStore { pool, locks: Locks::new(address), writer, id, shown, is_outdated: version < known })
    }

    fn with<T>(&self, work: impl AsyncFn(&mut Client) -> Result<T, Fault>) -> Result<T> {
        patiently(|| self.pool.once(&work)).map_err(|fault| fault.at(&self.shown))
    }

    fn key(&self, run_id: &str) -> i64 {
        i64::from_str_radix(&Blob::new(format!("{} {run_id}", self.id).into_bytes()).hash()[..15], 16)
            .unwrap_or_default()
    }
}

impl Store for PostgresStore {
    fn id(&self) -> &str {
        &self.id
    }

    fn commit(&self, appends: &[Append]) -> Result<()> {
        if self.is_outdated {
            return Err(Error::Store(text!(
                "存储 {} 还是旧格式，而当前用户只能读取它。请以它的所有者身份执行一次 `lockgate runs`，即可完成迁移。",
                "the store {} is in an older format, and this user can only read it. Run `lockgate runs` once as its owner, which migrates it.",
                self.shown
            )));
        }
        let committed = self.with(async |client| queries::append(client, appends, self.writer).await)?;
        if committed { Ok(()) } else { Err(Error::Conflict) }
    }

    fn asker(&self, run_id: &str) -> Result<Option<String>> {
        self.with(async |client| queries::asker(client, run_id).await)
    }

    fn head(&self, run_id: &str) -> Result<Option<Head>> {
        self.with(async |client| queries::head(client, run_id).await)
    }

    fn read(&self, run_id: &str) -> Result<Option<(Head, Vec<Link>)>> {
        self.with(async |client| queries::read(client, run_id).await)
    }

    fn blob(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        self.with(async |client| queries::blob(client, hash).await)
    }

    fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>> {
        self.with(async |client| queries::runs(client, filter).await)
    }

    fn count(&self, filter: &RunFilter) -> Result<usize> {
        self.with(async |client| queries::count(client, filter).await)
    }

    fn lock(&self, run_id: &str) -> Result<Option<Lock>> {
        let held = patiently(|| self.locks.take(self.key(run_id))).map_err(|fault| fault.at(&self.shown))?;
        Ok(held.map(|held| Box::new(held) as Lock))
    }

    fn is_locked(&self, run_id: &str) -> Result<bool> {
        self.with(async |client| Ok(!queries::locked(client, &[self.key(run_id)]).await?.is_empty()))
    }

    fn remove(&self, runs: &[RunSummary], is_rehearsal: bool) -> Result<Removed> {
        let keys: Vec<i64> = runs.iter().map(|run| self.key(&run.run_id)).collect();
        self.with(async |client| {
            let held = queries::locked(client, &keys).await?;
            let idle: Vec<&RunSummary> =
                runs.iter().zip(&keys).filter(|(_, key)| !held.contains(key)).map(|(run, _)| run).collect();
            queries::remove(client, &idle, is_rehearsal).await
        })
    }
}
