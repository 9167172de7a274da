use std::path::{Path, PathBuf};

use clap::Args;
use lockgate_core::{Data, Error, Request, Result, Values};

use crate::options::Options;
use crate::print::{self, Origin, Progress};

#[derive(Args)]
pub struct Arguments {
    /// What you want to know, in Chinese or English
    question: Option<String>,
    /// Run this workflow, whatever the question says
    #[arg(long, value_name = "ID")]
    workflow: Option<String>,
    /// A CSV or TSV table [default: the catalogue's sample]
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// The column that says which county, or other entity, a row is about
    #[arg(long, value_name = "COLUMN")]
    entity: Option<String>,
    /// The column that holds the year, or other period
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// One input. It wins over the question and over --inputs; NAME= leaves it empty
    #[arg(long, value_name = "NAME=VALUE")]
    input: Vec<String>,
    /// A JSON object of inputs
    #[arg(long, value_name = "FILE.json")]
    inputs: Option<PathBuf>,
    /// Keep no log. Files go to a temporary folder, and the run cannot be reviewed
    #[arg(long)]
    no_store: bool,
}

pub async fn run(arguments: Arguments, options: &Options) -> Result<u8> {
    let engine = options.engine()?;
    let runs = (!arguments.no_store).then(|| options.runs()).transpose()?;
    let (request, progress) = (request(arguments, options)?, Progress::new(options));
    let run = lockgate_runner::start(&engine, request, runs.as_ref(), &|entry| progress.step(entry)).await?;
    Ok(print::run(&run, Origin::Started { stored: runs.is_some() }, options))
}

fn request(arguments: Arguments, options: &Options) -> Result<Request> {
    let mut request = Request::new(arguments.question.as_deref().unwrap_or(""));
    if let Some(id) = &arguments.workflow {
        request = request.workflow(id);
    }
    if let Some(language) = options.asked_language() {
        request = request.language(language);
    }
    for (name, value) in arguments.inputs.as_deref().map(read_inputs).transpose()?.unwrap_or_default() {
        request = request.input(&name, value);
    }
    let mut names = Vec::new();
    for input in &arguments.input {
        let (name, text) = input
            .split_once('=')
            .ok_or_else(|| Error::usage(format!("`--input {input}` has no value. Write `--input {input}=VALUE`.")))?;
        if names.contains(&name) {
            return Err(Error::usage(format!(
                "`--input {name}` is given twice. Give it once; a list is written `{name}=a,b`."
            )));
        }
        names.push(name);
        request = request.typed_input(name.trim(), text);
    }
    let mut data = Data::default();
    data.files = arguments.data.iter().map(|path| lockgate_runner::read_data_file(path)).collect::<Result<_>>()?;
    (data.entity_column, data.time_column) = (arguments.entity, arguments.time);
    Ok(request.data(data))
}

fn read_inputs(path: &Path) -> Result<Values> {
    let text = lockgate_runner::read_text_file(path)?;
    let example = r#"{"target_metric": "gdp"}"#;
    serde_json::from_str(&text).map_err(|error| {
        Error::usage(format!("`{}` is not a JSON object of inputs: {error}. Write it like {example}.", path.display()))
    })
}
