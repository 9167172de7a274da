use lockgate_core::spec::ConfidencePolicy;
use lockgate_core::{Error, Node, Registry, Result, State, Text, Value, text};
use schemars::JsonSchema;

use crate::script::Script;

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// The id of a role that the workflow lists.
    role: String,
    /// What the role is asked.
    prompt: Option<Text>,
    /// The facts that it may state.
    evidence: Option<Value>,
    /// The answer when no language model is configured.
    fallback: Option<Value>,
    /// A JSON Schema, if the answer is to be an object.
    output_schema: Option<Value>,
}

pub fn node() -> Node {
    Node::new("role", role)
        .title("由角色撰写文字", "Have a role write")
        .parameters::<Parameters>()
        .refers("role", Registry::Role)
        .revisable()
}

fn role(mut state: State) -> Result<State> {
    let (catalog, language, id) = (state.catalog(), state.language(), state.argument("role").parse::<String>()?);
    let (role, fallback, evidence) = (catalog.role(&id)?, state.argument("fallback"), state.argument("evidence"));
    let scripted = state.service::<Script>().ok().and_then(|script| script.reply(&id));
    let replaced = state.sent_back().iter().rev().find_map(|review| Some((review.by.clone(), review.value.clone()?)));
    if fallback.is_none() && scripted.is_none() && replaced.is_none() {
        return Err(Error::step(format!(
            "the role `{id}` needs a language model (LLM_BASE_URL, LLM_MODEL_ID, LLM_API_KEY), and this build calls none; give the step a `fallback`"
        )));
    }
    let name = role.name.or(language, &id);
    if role.confidence_policy == Some(ConfidencePolicy::EvidenceRequired)
        && evidence.items().is_some_and(|facts| facts.is_empty())
    {
        state.raise(
            "no_evidence",
            text!(
                "{name}没有得到任何证据，其文字不能作为结论。",
                "{name} was given no evidence, so its text is no conclusion."
            ),
        );
    }
    if let Some(review) = state.sent_back().last().filter(|review| review.value.is_none() && scripted.is_none()) {
        let (by, step) = (&review.by, state.path());
        let message = text!(
            "未配置语言模型，{by} 对 {step} 的意见没有改变任何文字；可用 --text FILE 直接替换。",
            "No language model is configured, so the comment of {by} on {step} changed no words. Replace them with --text FILE."
        );
        state.raise("comment_not_applied", message);
    }
    if let Some((by, words)) = replaced {
        return reviewers_words(state, &by, words);
    }
    if let Some(reply) = scripted {
        state.note(text!("{name}的回答由测试用例给出", "The test case scripted the reply of {name}"));
        return Ok(state.write(reply));
    }
    state.note(text!(
        "未使用语言模型：{name}写出预设文字（fallback）",
        "No language model was used: {name} wrote its fallback text"
    ));
    state.disclose(
        text!(
            "未使用语言模型：本报告的文字由预设模板（fallback）根据计算结果填写。",
            "No language model was used. The wording is fallback text, filled in from the computed results."
        ),
        false,
    );
    let in_language =
        fallback.parse::<Text>().ok().filter(|text| !text.is_empty() && state.argument("output_schema").is_none());
    Ok(state.write(in_language.map_or(fallback, |text| text.get(language).trim_end().into())))
}

fn reviewers_words(mut state: State, by: &str, words: Value) -> Result<State> {
    if let Some(schema) = state.argument("output_schema").parse::<Option<serde_json::Value>>()? {
        let validator = jsonschema::validator_for(&schema)
            .map_err(|error| Error::step(format!("`output_schema` is no JSON Schema: {error}")))?;
        validator.validate(&serde_json::json!(words)).map_err(|error| {
            Error::step(format!(
                "the text of {by} does not fit the step's `output_schema`: {error}; send it back again"
            ))
        })?;
    }
    state.note(text!("文字由 {by} 在复核时改写", "{by} replaced these words in review"));
    state.disclose(
        text!("部分文字由 {by} 在复核时改写。", "Part of the wording was replaced in review by {by}."),
        false,
    );
    Ok(state.write(words))
}
