//! Writing a catalogue's files for `init`, `new` and `schema`.

use std::fs;
use std::path::Path;

use lockgate_core::{Error, Result, text};
use serde_json::json;

use crate::options::Options;
use crate::print;

/// So many files are counted, and listed only with `-v`.
const MANY: usize = 30;

/// A path inside the catalogue, and its bytes.
pub type File = (String, Vec<u8>);

/// The files that the first line of each YAML spec points editors to.
pub fn schemas() -> Vec<File> {
    let file = |(name, schema)| (format!("schemas/{name}.json"), format!("{schema:#}\n").into_bytes());
    lockgate_runner::schemas().into_iter().map(file).collect()
}

/// Writes the files, and prints their paths and the `next` command to type.
pub fn write(folder: &Path, files: &[File], next: Option<&str>, options: &Options) -> Result<()> {
    let mut written = Vec::new();
    for (name, bytes) in files {
        let path = folder.join(name);
        let failed = |error| {
            Error::usage(text!(
                "无法写入 `{}`：{error}。请选择一个有写入权限的文件夹。",
                "cannot write `{}`: {error}. Choose a folder that you may write to.",
                path.display()
            ))
        };
        fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes)).map_err(failed)?;
        written.push(path.display().to_string());
    }
    if options.json {
        print::json(&json!({"files": written}));
        return Ok(());
    }
    let language = options.language();
    if let count @ MANY.. = written.len()
        && !options.is_verbose()
    {
        written = vec![
            text!("{count} 个文件到 {}", "{count} files to {}", folder.display().to_string()).into_language(language),
        ];
    }
    written.iter().for_each(|path| print::line(&print::plain(&format!("{} {path}", language.pick("已写入", "Wrote")))));
    next.inspect(|next| print::line(&format!("{}{next}", language.pick("下一步：", "Next: "))));
    Ok(())
}
