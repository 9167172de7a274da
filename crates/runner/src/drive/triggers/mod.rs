//! Runs that start by themselves. Each has an id that follows from its occasion, so the store lets in only one.

mod of_case;
mod request;
mod scheduler;

use lockgate_core::trigger::Occasion;
use lockgate_core::{Engine, Error, Result, text};

pub(crate) use of_case::opening;
pub use request::as_upload;
use request::request_of;
pub use scheduler::Scheduler;

use crate::drive::Runs;
use crate::drive::queue::Submitted;
use crate::intake::environment;
use crate::store::run_id;

/// The names that their runs are recorded under.
const WEBHOOK: &str = "webhook";
pub const SCHEDULE: &str = "schedule";
/// Anybody may try secrets at a webhook, as often as they like.
const SHORTEST_SECRET: usize = 16;

/// What makes a delivery a repeat of another.
pub enum Sameness {
    /// A key that the sender or the workflow chose. It may not come again with other inputs.
    Key(String),
    /// The event that a signature vouches for. Whatever else differs, its first delivery stands.
    Event(String),
    Never,
}

/// The secret in a webhook's variable, as it is now.
pub fn webhook_secret(engine: &Engine, variable: &str) -> Result<String> {
    let (environment, fault) = environment::load(Some(engine.catalog()));
    match (environment.get(variable), fault) {
        (Some(secret), _) if secret.len() >= SHORTEST_SECRET => Ok(secret.to_owned()),
        (None, Some(fault)) => Err(fault),
        _ => Err(Error::usage(text!(
            "{variable} 没有设置，或不足 {SHORTEST_SECRET} 个字符。请在环境变量或 .env 中把它设为 webhook 的机密。",
            "{variable} is not set, or has under {SHORTEST_SECRET} characters. Set it to the webhook's secret, in the environment or in .env."
        ))),
    }
}

impl Runs {
    /// Queues the run of a webhook's delivery, unless that is a repeat.
    #[doc(hidden)]
    pub fn deliver(
        &self,
        engine: &Engine,
        workflow_id: &str,
        occasion: Occasion,
        sameness: Sameness,
        capacity: usize,
    ) -> Result<Submitted> {
        let key = match &sameness {
            Sameness::Key(key) => Some(format!("key {workflow_id} {key}")),
            Sameness::Event(event) => Some(format!("event {workflow_id} {event}")),
            Sameness::Never => None,
        };
        let run_id = key.as_ref().map(|key| run_id::of_key(Some(WEBHOOK), key));
        let earlier = || match &run_id {
            Some(run_id) if self.head(run_id)?.is_some() => self.show(run_id).map(Some),
            _ => Ok(None),
        };
        let is_event = matches!(sameness, Sameness::Event(_));
        if is_event && let Some(run) = earlier()? {
            return Ok(Submitted::Known(run));
        }
        let request = request_of(engine.catalog(), workflow_id, WEBHOOK, occasion)?;
        match self.submit(engine, request, key.as_deref(), capacity) {
            Err(Error::Usage(_)) if let Some(run) = earlier()? => match is_event {
                true => Ok(Submitted::Known(run)),
                false => Err(Error::Misdirected(text!(
                    "同一个键已经启动了运行 {}，而那次的内容与此不同。请给每个事件不同的键，或用新的输入继续那次运行。",
                    "the same key has started run {}, which asked something else. Give each event its own key, or resume that run with new inputs.",
                    run.run_id
                ))),
            },
            submitted => submitted,
        }
    }
}
