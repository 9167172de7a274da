//! What the user probably meant.

use crate::{Text, text};

/// More names than this are not worth listing in a message.
const MOST_LISTED: usize = 12;

fn ranked<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<(f64, &'a str)> {
    let plain = |name: &str| name.to_lowercase().replace(['-', ' '], "_");
    let written: String = plain(written).chars().take(100).collect();
    let likeness = |name: &str| {
        let name = plain(name);
        let edits = strsim::normalized_damerau_levenshtein(&written, &name);
        // `tools` for `default_tools`: many edits apart, but one is a word of the other.
        let shares_word = name.split('_').any(|word| word.len() > 2 && written.split('_').any(|other| other == word));
        if shares_word { edits.max(0.5 + edits / 4.0) } else { edits }
    };
    known.into_iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
}

/// The known name that is nearest to `written`, if any is near.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    ranked(written, known).filter(|(likeness, _)| *likeness >= 0.5).map(|(_, name)| name)
}

/// A sentence that offers the nearest known name, or else lists the known ones.
pub fn suggestion<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Text {
    let known: Vec<&str> = known.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
    match ranked(written, known.iter().copied()) {
        None => text!("这里还没有任何可用的名称。", "There are none to choose from."),
        Some((likeness, name)) if likeness >= 0.5 => text!("是不是想写 `{name}`？", "Did you mean `{name}`?"),
        Some((_, name)) if known.len() > MOST_LISTED => {
            let count = known.len();
            text!(
                "可用的 {count} 个名称中，最接近的是 `{name}`。",
                "The nearest of the {count} valid names is `{name}`."
            )
        }
        Some(_) => one_of(&known),
    }
}

pub(crate) fn one_of(known: &[&str]) -> Text {
    let names = known.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    text!("可用的有：{names}。", "Use one of: {names}.")
}
