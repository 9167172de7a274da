//! Every language model that is named is declared, and every declaration is complete.

use super::UNKNOWN_NAME;
use crate::diagnostic::Diagnostics;
use crate::spec::{ModelScript, Provider};
use crate::suggest::suggestion;
use crate::{Catalog, text};

pub fn check(catalog: &Catalog, found: &mut Diagnostics) {
    let (settings, models) = (&catalog.settings, &catalog.settings.models);
    let of_settings = [
        (&settings.role_defaults.model, settings.at.field("role_defaults").field("model")),
        (&settings.embedding_model, settings.at.field("embedding_model")),
    ];
    for (name, at) in of_settings.into_iter().chain(catalog.roles().map(|role| (&role.model, role.at.field("model")))) {
        if let Some(name) = name.as_ref().filter(|name| !models.contains_key(*name)) {
            let help = if models.is_empty() {
                text!("在 lockgate.yaml 的 `models` 里声明它。", "Declare it under `models` in lockgate.yaml.")
            } else {
                suggestion(name, models.keys().map(String::as_str))
            };
            found.report(
                &UNKNOWN_NAME,
                &at,
                text!("没有语言模型 `{name}`", "there is no language model `{name}`"),
                help,
            );
        }
    }
    for (name, model) in models {
        let at = settings.at.field("models").key(name);
        match (model.provider, &model.file) {
            (Some(Provider::Script), Some(_)) if catalog.files().is_pinned() => {}
            (Some(Provider::Script), Some(path)) => match catalog.files().get(path) {
                Ok(bytes) => drop(ModelScript::read(path, &bytes, found)),
                Err(_) => found.report(
                    &UNKNOWN_NAME,
                    &at,
                    text!("目录里没有文件 `{path}`", "the catalogue has no file `{path}`"),
                    text!("写出相对于目录根的路径。", "Give its path from the catalogue's folder."),
                ),
            },
            (provider, None)
                if provider != Some(Provider::Script)
                    && (provider.is_some() || model.base_url.is_some())
                    && !model.model.is_empty() => {}
            _ => {
                let help = text!(
                    "给出 `model`，以及 `provider` 或 `base_url`；或者给出 `provider: script` 和 `file`。",
                    "Give it `model`, and `provider` or `base_url`; or else `provider: script` and a `file`."
                );
                found.report(
                    &super::MISSING_KEY,
                    &at,
                    text!("语言模型 `{name}` 不完整", "the language model `{name}` is incomplete"),
                    help,
                );
            }
        }
    }
}
