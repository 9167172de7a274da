//! Files that a user names on a command line.

use std::io::Read;
use std::path::Path;

use lockgate_core::{DataFile, Error, Result, nearest};

/// Reads a user's table, for a request's [`Data`](lockgate_core::Data).
pub fn read_data_file(path: &Path) -> Result<DataFile> {
    Ok(DataFile::new(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy(), read(path)?))
}

/// Reads a text file in whichever usual encoding it was saved.
pub fn read_text_file(path: &Path) -> Result<String> {
    let bytes = read(path)?;
    let text = lockgate_data::decode(&bytes).map(String::from);
    text.ok_or_else(|| Error::usage(format!("`{}` is not a text file. Save it as UTF-8.", path.display())))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let (shown, limit) = (path.display(), lockgate_data::MOST_BYTES);
    let unreadable = |error: std::io::Error| Error::usage(format!("cannot read `{shown}`: {error}. {}", advice(path)));
    let too_large = || {
        Error::usage(format!(
            "`{shown}` is past the limit of {} MB. Keep only the rows and columns that you need.",
            limit >> 20
        ))
    };
    let file = std::fs::File::open(path).map_err(unreadable)?;
    if file.metadata().is_ok_and(|about| about.len() > limit) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

fn advice(path: &Path) -> String {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let entries = std::fs::read_dir(folder.unwrap_or(Path::new("."))).into_iter().flatten().flatten().take(10_000);
    let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    match nearest(&wanted, names.iter().map(String::as_str))
        .filter(|likely| !path.exists() && nearest(stem(&wanted), [stem(likely)]).is_some())
    {
        Some(likely) => format!("Did you mean `{}`?", path.with_file_name(likely).display()),
        None => "Give the path of a file that you may read.".into(),
    }
}

/// Names that share only `.csv` are not alike.
fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}
