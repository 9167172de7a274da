//! Driving one run, or many, in front of the user.

use lockgate_core::trace::Entry;
use lockgate_core::{Request, Result, text};
use lockgate_runner::{Batch, Drive, Reported, Run};

use crate::cluster::{self, Cluster};
use crate::options::Options;
use crate::print::{self, Cautions, Origin, Progress, Tally};

/// Shows how the run gets on and then its result, and gives its exit code.
pub async fn one(drive: Drive, cluster: Option<Cluster>, origin: Origin, options: &Options) -> Result<u8> {
    tell_of_moved(drive.set_aside(), options);
    let cautions = Cautions::default();
    let run = match cluster {
        None => here(drive, origin, &cautions, options).await?,
        Some(cluster) => on_workers(drive, &cluster, &cautions, options).await?,
    };
    Ok(print::run_with_cautions(&run, cautions, origin, options))
}

pub fn tell_of_moved(paths: &[std::path::PathBuf], options: &Options) {
    let language = options.language();
    for path in paths.iter().map(|path| path.display()) {
        let moved = text!("一个被改动过的文件已移到 {path}", "A file that had been altered is now at {path}");
        print::to_stderr(&print::plain(moved.get(language)));
    }
}

async fn on_workers(drive: Drive, cluster: &Cluster, cautions: &Cautions, options: &Options) -> Result<Run> {
    let runs = cluster.runs();
    let id = drive.run_id().to_owned();
    let seen = runs.trace(&id)?.len();
    if drive.leave()?.is_under_way() {
        let queued = text!(
            "运行 {id} 已交给工作进程。按 Ctrl-C 只是不再等待。",
            "Run {id} is with the workers. Ctrl-C only ends this wait."
        );
        print::to_stderr(queued.get(options.language()));
    }
    cluster::wake(cluster, vec![id.clone()], options).await;
    let progress = Progress::new(options, options.language());
    runs.follow(&id, Some((seen, &|entry| observe(entry, &progress, cautions, options)))).await
}

async fn here(drive: Drive, origin: Origin, cautions: &Cautions, options: &Options) -> Result<Run> {
    let language = options.language();
    let resume = options.command(&format!("resume {}", drive.run_id()));
    let advice = text!("已完成的步骤都已保存。继续运行：{resume}", "The finished steps are kept. Go on with: {resume}");
    let mut if_cut_off = IfCutOff((origin != Origin::Started { stored: false }).then(|| advice.get(language).into()));
    let progress = Progress::new(options, language);
    let live = print::Live::new(options.json, options.is_verbose() && !options.json, language).beside(&progress);
    let drive = drive.observing_roles(live.observer());
    let run = drive.finish(&|entry| observe(entry, &progress, cautions, options)).await?;
    if_cut_off.0 = None;
    Ok(run)
}

fn observe(entry: &Entry, progress: &Progress, cautions: &Cautions, options: &Options) {
    if !options.json {
        progress.step(entry);
        cautions.step(entry);
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of many runs")]
pub struct Many {
    /// How many runs may be under way at once [default: 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub concurrency: Option<u16>,
    /// Run every line anew, even those that the same batch has run before
    #[arg(long)]
    pub fresh: bool,
    /// Write the files of every run. A batch of over 500 otherwise leaves them in the store, for `show` to write
    #[arg(long)]
    pub write_files: bool,
}

/// One request of a batch, with what the user knows it by.
pub struct Line {
    pub number: usize,
    pub label: String,
    pub request: Result<Request>,
}

impl Many {
    /// Gives the exit code of the worst line.
    pub async fn run(self, batch: Batch, lines: Vec<Line>, cluster: Option<Cluster>, options: &Options) -> Result<u8> {
        let language = options.language();
        let (names, requests): (Vec<_>, Vec<_>) =
            lines.into_iter().map(|line| ((line.number, line.label), line.request)).unzip();
        let batch = if self.write_files { batch.writing_files() } else { batch };
        let (is_on_demand, mut has_unwritten) = (batch.has_files_on_demand(requests.len()), false);
        let wanted = self.concurrency.unwrap_or(8).into();
        let concurrency = if cluster.is_some() { wanted } else { batch.room_for(&requests, wanted)? };
        if concurrency < wanted {
            let slowed = text!(
                "可打开的文件数有限，同时运行 {concurrency} 个，而不是 {wanted} 个。可用 `ulimit -n` 提高上限。",
                "The limit on open files lowers the concurrency from {wanted} to {concurrency}. `ulimit -n` raises the limit."
            );
            print::to_stderr(slowed.get(language));
        }
        if batch.is_continued() {
            print::to_stderr(language.pick(
                "继续上次中断的批次；已完成的不再运行。",
                "Going on with the interrupted batch. What was finished does not run again.",
            ));
        }
        let advice = match self.fresh {
            true => language.pick(
                "批次未完成。去掉 --fresh 再次输入同一命令即可继续。",
                "The batch is unfinished. Give the same command without --fresh to go on with it.",
            ),
            false => language.pick(
                "批次未完成。再次输入同一命令即可继续。",
                "The batch is unfinished. Give the same command to go on with it.",
            ),
        };
        let mut if_cut_off = IfCutOff(batch.is_stored().then(|| advice.to_owned()));
        let mut tally = Tally::new(requests.len(), batch.is_stored(), options);
        let report = |runs: Reported| {
            has_unwritten |=
                runs.iter().flat_map(|(_, run)| run).any(|run| run.files.is_empty() && !run.artifacts.is_empty());
            tally.add(runs.iter().map(|(index, run)| (names[*index].0, &*names[*index].1, run)))
        };
        match &cluster {
            None => batch.run(requests, concurrency, report).await?,
            Some(cluster) => {
                batch.hand_over(requests, async |ids| cluster::wake(cluster, ids, options).await, report).await?
            }
        }
        if_cut_off.0 = None;
        let code = tally.finish();
        if is_on_demand && has_unwritten {
            print::to_stderr(language.pick(
                "文件已压缩保存在存储中。`lockgate show RUN` 写出一次运行的文件；同一命令加上 --write-files（不加 --fresh）写出全部。",
                "The files are compressed in the store. `lockgate show RUN` writes those of one run, and the same command with --write-files, and no --fresh, writes all.",
            ));
        }
        Ok(code)
    }
}

/// What to say if the work is dropped unfinished, by Ctrl-C or by an error.
struct IfCutOff(Option<String>);

impl Drop for IfCutOff {
    fn drop(&mut self) {
        self.0.iter().for_each(|advice| print::to_stderr(advice));
    }
}
