//! The one way to act outside a run. A call is on disk before it is made and after it ends, and is made only once.

use std::sync::{Arc, MutexGuard, PoisonError};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::execute::Memory;
use crate::log::{Called, Calling, Calls, Record, digest};
use crate::{Error, Language, Result, State, Value, Waiting, text};

/// A request to a tool or a model.
#[derive(Clone, Debug)]
pub struct Call {
    name: String,
    request: Value,
    repeatable: bool,
}

/// A call as the log has it. One whose end nobody saw has neither a result nor an error.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Exchange {
    pub key: Arc<str>,
    #[serde(skip)]
    pub path: Arc<str>,
    pub name: String,
    pub request: Value,
    pub result: Option<Value>,
    pub error: Option<String>,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub started_at: Timestamp,
    pub milliseconds: Option<u64>,
}

impl Call {
    /// `request` must hold all that the result depends on.
    pub fn new(name: &str, request: Value) -> Call {
        Call { name: name.to_owned(), request, repeatable: true }
    }

    /// If this is false, a call whose end nobody saw waits for a person instead of being made again.
    pub fn repeatable(self, repeatable: bool) -> Call {
        Call { repeatable, ..self }
    }
}

impl State {
    /// The calls of all of this run's earlier walks.
    pub fn earlier_calls(&self) -> &[Exchange] {
        &self.shared.memory.past.exchanges
    }

    /// In a replay, the calls that this step is on record with. A node then makes its choices by those, and not by
    /// what this machine happens to offer.
    pub fn replayed_calls(&self) -> Option<&[Exchange]> {
        let memory = &self.shared.memory;
        let recorded = || {
            memory
                .past
                .entries
                .iter()
                .rfind(|entry| entry.path == self.path && entry.attempt == self.attempt && !entry.superseded)
        };
        memory.is_replay.then(|| recorded().map_or(&[][..], |entry| &entry.exchanges))
    }

    /// Gives the result that the log holds for this call, or else has `make` make it and records how it ended.
    ///
    /// `make` gets an idempotency key, which is the same whenever this step of this run makes this call. Pass any error
    /// on with `?`: it may be the executor's cue to wait for a person.
    pub fn call<M, F>(&mut self, call: Call, make: M) -> impl Future<Output = Result<Value>> + use<M, F>
    where
        M: FnOnce(Arc<str>) -> F,
        F: Future<Output = Result<Value>>,
    {
        let Call { name, request, repeatable } = call;
        let (memory, attempt, language) = (self.shared.memory.clone(), self.attempt.clone(), self.language());
        let mut key = digest(&(memory.run_id(), &self.path, &name, memory.drafts_in([&request])), [&request]);
        // A step that asks the same twice makes two calls.
        while self.details_mut().calls.contains(&key) {
            key = digest(&key, []);
        }
        self.details_mut().calls.push(key.clone());
        let calling = Calling { key, path: self.path.clone(), name, request, repeatable, at: Timestamp::now() };
        async move {
            match memory.recall(&calling, &attempt, language) {
                Some(recorded) => recorded,
                None => memory.make(calling, attempt, language, make).await,
            }
        }
    }
}

impl Memory {
    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What the record has to say instead of making the call.
    fn recall(&self, call: &Calling, attempt: &Option<Arc<str>>, language: Language) -> Option<Result<Value>> {
        let calls = self.calls();
        let outcomes = || calls.outcomes.get(&call.key).into_iter().flatten().rev();
        let at_this_attempt = outcomes().find(|called| called.attempt == *attempt);
        if let Some(Called { error: Some(error), exhausted, .. }) = at_this_attempt.filter(|_| self.is_replay) {
            return Some(Err(if *exhausted { Error::Exhausted } else { Error::Step }(error.clone())));
        }
        // A block that is tried again makes its calls again, but for those that must not be repeated.
        let is_result = |called: &&Called| called.error.is_none() && (called.attempt == *attempt || !call.repeatable);
        if let Some(called) = outcomes().find(is_result) {
            return Some(Ok(called.result.clone()));
        }
        // By place, not by key: new arguments do not undo what the old call may have done.
        if let Some(open) = calls.unfinished.iter().find(|open| open.path == call.path && open.name == call.name) {
            return Some(Err(Error::Waiting(Box::new(question(open, language)))));
        }
        self.is_replay
            .then(|| Err(Error::Unrecorded(format!("the record holds no result of this call of `{}`", call.name))))
    }

    async fn make<F: Future<Output = Result<Value>>>(
        &self,
        calling: Calling,
        attempt: Option<Arc<str>>,
        language: Language,
        make: impl FnOnce(Arc<str>) -> F,
    ) -> Result<Value> {
        let (key, repeatable) = (calling.key.clone(), calling.repeatable);
        self.append(Record::Calling(Box::new(calling.clone())))?;
        self.commit()?;
        let mut unfinished = Unfinished { memory: self, calling: (!repeatable).then_some(calling) };
        let made = make(key.clone()).await;
        if let (Err(Error::CutOff(_)), Some(open)) = (&made, &unfinished.calling) {
            return Err(Error::Waiting(Box::new(question(open, language))));
        }
        unfinished.calling = None;
        let (result, error) = (made.as_ref().cloned().unwrap_or_default(), made.as_ref().err().map(Error::to_string));
        let called = Called {
            key,
            attempt,
            result,
            error,
            exhausted: matches!(made, Err(Error::Exhausted(_))),
            at: Some(Timestamp::now()),
        };
        self.append(Record::Called(called.clone()))?;
        // A failure is committed together with what the executor makes of it.
        if made.is_ok() {
            self.commit()?;
        }
        if !repeatable {
            self.calls().finished(called);
        }
        made
    }
}

/// Remembers a call that a timeout abandons, so that a `retry` does not make it again.
struct Unfinished<'a> {
    memory: &'a Memory,
    calling: Option<Calling>,
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.memory.calls().unfinished.extend(self.calling.take());
    }
}

pub(crate) fn question(open: &Calling, language: Language) -> Waiting {
    let Calling { name, key, at, request, .. } = open;
    let given = request.get("arguments").unwrap_or_else(|| request.clone()).preview(200);
    let message = text!(
        "{at:.0} 开始的对 `{name}` 的调用（参数 {given}）被中断，可能已经生效，且不可重复。请先查明（幂等键 {key}）。",
        "The call of `{name}` with {given} that began at {at:.0} was interrupted. It may have taken effect, and is unsafe to repeat. Find out first (idempotency key {key})."
    );
    Waiting {
        step: open.path.to_string(),
        message: message.get(language).to_owned(),
        key: Some(digest(&(key, at), []).to_string()),
        interrupted_call: Some(key.to_string()),
    }
}
