//! The flags that choose among stored runs.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lockgate_core::{RunFilter, Status};

const STATUSES: [&str; 8] =
    ["queued", "running", "needs_data", "needs_human_review", "succeeded", "failed", "rejected", "cancelled"];

#[derive(Args)]
pub struct Filter {
    /// Only runs in one of these statuses
    #[arg(long, value_name = "STATUS", value_delimiter = ',', value_parser = PossibleValuesParser::new(STATUSES).try_map(status))]
    status: Vec<Status>,
    /// Only runs of this workflow
    #[arg(long, value_name = "ID")]
    workflow: Option<String>,
}

fn status(name: String) -> serde_json::Result<Status> {
    serde_json::from_value(name.into())
}

impl Filter {
    pub fn is_given(&self) -> bool {
        !self.status.is_empty() || self.workflow.is_some()
    }
}

impl From<Filter> for RunFilter {
    fn from(Filter { status, workflow }: Filter) -> RunFilter {
        let mut filter = RunFilter::default();
        (filter.statuses, filter.workflow_id) = (status, workflow);
        filter
    }
}
