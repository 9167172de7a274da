//! What roles say and call, as it happens.

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressDrawTarget};
use lockgate_agent::{Cut, CutOf, Event, Observer};
use lockgate_core::{Language, text};

use super::{DIM, Progress, plain};

#[derive(Clone)]
pub struct Live {
    /// Standard output is for one JSON document.
    uses_stderr: bool,
    shows_tools: bool,
    language: Language,
    /// The line of progress that shares the terminal.
    bar: ProgressBar,
    /// The text of the reply that is arriving, and of the last whole one.
    streamed: Arc<Mutex<(String, String)>>,
}

impl Live {
    pub fn new(uses_stderr: bool, shows_tools: bool, language: Language) -> Live {
        Live { uses_stderr, shows_tools, language, bar: ProgressBar::hidden(), streamed: Arc::default() }
    }

    pub fn beside(self, progress: &Progress) -> Live {
        Live { bar: progress.bar.clone(), ..self }
    }

    pub fn observer(&self) -> Observer {
        let live = self.clone();
        Arc::new(move |event| live.show(event))
    }

    /// Whether this is the reply that was last streamed.
    pub fn has_shown(&self, answer: &str) -> bool {
        std::mem::take(&mut self.streamed.lock().unwrap_or_else(PoisonError::into_inner).1).trim() == answer
    }

    fn show(&self, event: &Event) {
        let (arriving, last) = &mut *self.streamed.lock().unwrap_or_else(PoisonError::into_inner);
        let write = |text: &str| {
            let _ = if self.uses_stderr {
                write!(std::io::stderr(), "{text}")
            } else {
                write!(std::io::stdout(), "{text}").and_then(|()| std::io::stdout().flush())
            };
        };
        if let Event::Text { text, .. } = event {
            // The line would be drawn over the words, which show progress well enough.
            self.bar.finish_and_clear();
            self.bar.set_draw_target(ProgressDrawTarget::hidden());
            arriving.push_str(text);
            return write(&plain(text));
        } else if !arriving.is_empty() {
            write("\n");
            *last = std::mem::take(arriving);
        }
        let aside = match event {
            Event::Retry { reason, .. } => format!("↻ {reason}"),
            Event::ToolCall { tool, arguments, .. } if self.shows_tools => format!("→ {tool} {arguments}"),
            Event::Cut(Cut { role, of: CutOf::Result { tool }, shown, all, .. }) => text!(
                "! {tool} 返回了 {all} 个字符，{role} 只看到前 {shown} 个",
                "! {role} sees only the first {shown} of the {all} characters that {tool} gave"
            )
            .into_language(self.language),
            _ => return,
        };
        let aside = plain(&aside.chars().take(200).collect::<String>());
        self.bar.suspend(|| super::to_stderr(&format!("  {DIM}{aside}{DIM:#}")));
    }
}
