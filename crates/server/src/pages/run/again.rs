//! Asking a further question of a run's tables.

use maud::{Markup, html};

use super::View;
use crate::Grant;
use crate::desk::Caller;
use crate::pages::preview;
use crate::submission::fresh_key;

pub fn form(view: &View, caller: &Caller) -> Markup {
    let language = view.language;
    let Some((loaded, catalog)) = view.loaded.as_ref().zip(view.catalog()).filter(|_| caller.may(Grant::Submit)) else {
        return html! {};
    };
    let mut questions = loaded.suggestions(catalog, language);
    questions.retain(|question| *question != view.run.question);
    html! {
        form.card id="again" method="post" action="/runs" enctype="multipart/form-data" data-draft="again" {
            input type="hidden" name="key" value=(fresh_key());
            input type="hidden" name="follows" value=(view.run.run_id);
            @if caller.holder.is_none() { input type="hidden" name="by"; }
            div.line {
                label {
                    (language.pick("就同一份数据接着问", "Ask more about the same data"))
                    input name="question" required autocomplete="off" placeholder=(language.pick("那去年呢？", "And last year?"));
                }
                button.main[view.is_an_answer()] { (language.pick("提问", "Ask")) }
            }
            (preview::suggestions(questions))
        }
    }
}
