//! The flags that every command takes, and the catalogue and store that they lead to.

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args, ValueEnum};
use lockgate_core::catalog::CatalogFiles;
use lockgate_core::{Engine, Error, Language, Result, text};
use lockgate_runner::Runs;
use lockgate_server::LiveCatalog;

pub const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

#[derive(Args, Clone)]
#[command(next_display_order = 100)]
pub struct Options {
    /// Print JSON on stdout, and all else on stderr
    #[arg(long, global = true)]
    pub json: bool,
    /// The catalogue's folder [default: the nearest with a lockgate.yaml, else the bundled catalogue]
    #[arg(long, global = true, env = "LOCKGATE_CATALOG", value_name = "DIR")]
    catalog: Option<PathBuf>,
    /// The folder that keeps runs and their files, or a postgres:// URL
    #[arg(long, global = true, env = "LOCKGATE_STORE", hide_env_values = true, value_name = "DIR|URL", default_value = Runs::DEFAULT_FOLDER)]
    pub store: PathBuf,
    /// The language to answer in [default: the question's]
    #[arg(long, global = true, env = "LOCKGATE_LANG")]
    lang: Option<Lang>,
    /// Show every step and file, and log to stderr; repeat for more logs. RUST_LOG works too
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
    #[arg(skip)]
    pub language_of_question: Option<Language>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    Zh,
    En,
}

fn read_catalog(folder: Option<&Path>) -> Result<CatalogFiles> {
    folder.map_or_else(|| Ok(BUNDLED.iter().copied().collect()), |folder| CatalogFiles::read_with(folder, BUNDLED))
}

impl Options {
    pub fn catalog_files(&self) -> Result<CatalogFiles> {
        read_catalog(self.catalog_place().as_deref())
    }

    /// Nothing, for the bundled one.
    fn catalog_place(&self) -> Option<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        let nearest = || here.ancestors().find(|folder| folder.join("lockgate.yaml").is_file());
        Some(match self.catalog.as_deref().or_else(nearest)? {
            file if file.ends_with("lockgate.yaml") => Path::new(".").join(file).with_file_name(""),
            folder => folder.to_owned(),
        })
    }

    /// The catalogue, for a command that outlasts edits to it.
    pub fn live_catalog(&self) -> Result<LiveCatalog> {
        let place = self.catalog_place();
        Ok(LiveCatalog::new(self.engine()?, lockgate_runner::nodes(), move || read_catalog(place.as_deref())))
    }

    /// The folder of the catalogue in use, for a command that writes to it.
    pub fn catalog_folder(&self) -> Result<PathBuf> {
        let none = || {
            Error::usage(text!(
                "这里没有可写入的目录。请用 `lockgate init DIR` 新建一个，或用 `--catalog DIR` 指定。",
                "there is no catalogue here to write to. Make one with `lockgate init DIR`, or name one with `--catalog DIR`."
            ))
        };
        self.catalog_files()?.folder().map(Path::to_owned).ok_or_else(none)
    }

    /// The catalogue, checked.
    pub fn engine(&self) -> Result<Engine> {
        let (files, nodes) = (self.catalog_files()?, lockgate_runner::nodes());
        let engine =
            if files.folder().is_some() { Engine::new(files, &nodes) } else { Engine::built_in(files, &nodes) }?;
        crate::print::warnings(engine.warnings(), self);
        Ok(engine)
    }

    pub fn runs(&self) -> Result<Runs> {
        Ok(with_named_tokens(Runs::at(&self.store)?).in_language(self.language()))
    }

    /// The language that `--lang` asks for.
    pub fn asked_language(&self) -> Option<Language> {
        self.lang.map(|lang| if matches!(lang, Lang::Zh) { Language::Zh } else { Language::En })
    }

    /// That of `--lang`, or else of the command's question, or else of the user's locale.
    pub fn language(&self) -> Language {
        self.asked_language().or(self.language_of_question).unwrap_or_else(language_of_locale)
    }

    /// Whether a run is shown with all its steps and files.
    pub fn is_verbose(&self) -> bool {
        self.verbose > 0
    }

    pub fn shown_store(&self) -> String {
        lockgate_runner::without_password(&self.store.to_string_lossy())
    }

    /// A command to type, which finds the same store as this one.
    pub fn command(&self, words: &str) -> String {
        let implied = std::env::var_os("LOCKGATE_STORE").unwrap_or(Runs::DEFAULT_FOLDER.into());
        let store =
            (self.store != implied).then(|| format!(" --store {}", lockgate_core::shell::quoted(&self.shown_store())));
        let (words, comment) = words.split_at(words.rfind("  # ").unwrap_or(words.len()));
        format!("{} {words}{}{comment}", crate::print::program(), store.unwrap_or_default())
    }
}

pub fn language_of_locale() -> Language {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
        // Windows sets none of those, and macOS only in a terminal.
        .or_else(sys_locale::get_locale);
    if locale.is_some_and(|locale| locale.starts_with("zh")) { Language::Zh } else { Language::En }
}

/// Whether tokens exist bears on who may approve a run, also outside the server.
pub fn with_named_tokens(runs: Runs) -> Runs {
    std::env::var_os("LOCKGATE_TOKENS").filter(|file| !file.is_empty()).into_iter().fold(runs, Runs::with_token_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// [`Engine::built_in`] rests on this.
    #[test]
    fn the_bundled_catalogue_passes_every_check_and_each_workflow_has_its_own_gates() {
        let engine = Engine::new(read_catalog(None).unwrap(), &lockgate_runner::nodes()).unwrap();
        assert!(engine.warnings().is_empty());
        engine.catalog().workflows().for_each(|workflow| engine.check_runnable(&workflow.workflow_id).unwrap());
    }
}
