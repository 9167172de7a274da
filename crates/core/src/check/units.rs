//! Every conversion that the vocabulary declares can be carried out, since a wrong one would change data unseen.

use super::{MISSING_KEY, UNKNOWN_NAME, WRONG_VALUE};
use crate::diagnostic::Diagnostics;
use crate::suggest::suggestion;
use crate::{Catalog, text};

pub fn check(catalog: &Catalog, found: &mut Diagnostics) {
    let (vocabulary, all) = (catalog.vocabulary(), catalog.settings.at.field("vocabulary").field("units"));
    for (id, unit) in &vocabulary.units {
        let at = all.field(id);
        match (&unit.base, unit.factor) {
            (None, None) => {}
            (None, _) | (_, None) => found.report(
                &MISSING_KEY,
                &all.key(id),
                text!("单位 `{id}` 的换算不完整", "the conversion of the unit `{id}` is incomplete"),
                text!(
                    "同时给出 `base` 和 `factor`，如 `base: g, factor: 1000`。",
                    "Give both `base` and `factor`, as in `base: g, factor: 1000`."
                ),
            ),
            (_, Some(factor)) if !factor.is_finite() || factor <= 0.0 => found.report(
                &WRONG_VALUE,
                &at.field("factor"),
                text!("`factor` 必须大于 0", "`factor` must be above 0"),
                text!("写出一个 `{id}` 是多少个 `base`。", "Say how many of its `base` one `{id}` is."),
            ),
            (Some(base), _) if !vocabulary.units.contains_key(base) => {
                let meant = vocabulary.units.iter().find(|(_, unit)| unit.names().any(|name| name == base));
                let help = suggestion(meant.map_or(base, |(id, _)| id), vocabulary.units.keys().map(String::as_str));
                let (zh, en) = (help.zh(), help.en());
                found.report(
                    &UNKNOWN_NAME,
                    &at.field("base"),
                    text!("没有 id 为 `{base}` 的单位", "no unit has the id `{base}`"),
                    text!("{zh}若它是新单位，请加上 `{base}: {{}}`。", "{en} If it is a new one, add `{base}: {{}}`."),
                );
            }
            _ if vocabulary.bases(id).any(|(base, _)| base == id) => found.report(
                &WRONG_VALUE,
                &at.field("base"),
                text!("单位 `{id}` 的 `base` 绕回了它自己", "the `base` of the unit `{id}` leads back to it"),
                text!("去掉其中一个单位的 `base` 和 `factor`。", "Take `base` and `factor` off one of those units."),
            ),
            _ => {}
        }
    }
}
