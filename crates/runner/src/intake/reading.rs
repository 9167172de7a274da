//! What a report says of the settings that its tables were read with.

use lockgate_core::job::Job;
use lockgate_core::text;

/// Nothing, if no table was read or no setting given.
pub fn caveat(job: &Job) -> Option<String> {
    if job.data.files.is_empty() {
        return None;
    }
    let mut settings = job.data.settings();
    // The step that reads the panel tells of these.
    settings.shift_remove("filters");
    let all = job.language.list(settings.iter().map(|(name, value)| format!("{name} “{value}”")));
    let said = text!("读取表格时使用了这些设置：{all}。", "Tables were read with these settings: {all}.");
    (!settings.is_empty()).then(|| said.get(job.language).to_owned())
}
