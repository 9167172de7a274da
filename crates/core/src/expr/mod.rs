//! MiniJinja, made strict. A spec's text is compiled once; values are never evaluated.

mod argument;
mod arithmetic;
mod chart;
pub(crate) mod dates;
mod encodings;
mod helpers;
mod inspect;
mod library;
mod markdown;
mod number;
mod rescale;
mod rewrite;
mod say;
mod shortcut;
mod strict;
mod tautology;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use minijinja::machinery::{self, CodeGenerator, Instructions, Token, ast};
use minijinja::value::{Enumerator, Object};
use minijinja::{AutoEscape, ErrorKind};

pub(crate) use argument::{Argument, Site, compile_expression, compile_template};
pub(crate) use library::Library;
pub use markdown::harmless_markdown;
pub use number::{amount, amount_like, number, rounded, with_unit};
pub(crate) use rewrite::Read;
use rewrite::Rewriter;
pub(crate) use say::{OTHERWISE, Said};
use shortcut::Shortcut;
pub(crate) use tautology::is_tautology;

use crate::{Error, Result, Text, Value, Values, limits, text};

/// Makes a value's text safe for the format that it is printed into.
pub type Escape = fn(&str) -> String;

/// The keys that a step can read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope(pub BTreeMap<Arc<str>, Value>);

impl Scope {
    /// The value at a dotted path such as `input.period`.
    pub fn at(&self, path: &str) -> Option<Value> {
        self.0.get(path).cloned().or_else(|| {
            let (key, fields) = path.split_once('.')?;
            let root = self.0.get(key)?;
            root.get(fields).or_else(|| fields.split('.').try_fold(root.clone(), |value, field| value.get(field)))
        })
    }
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &minijinja::Value) -> Option<minijinja::Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<minijinja::Value> {
        self.0.get(key).map(|value| value.0.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::NonEnumerable
    }
}

pub(crate) fn is_template(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

/// Fills a template from `values`, under the same strict rules as a workflow's.
pub fn fill(template: &str, values: Values) -> Result<String> {
    let scope = Scope(values.into_iter().map(|(name, value)| (name.into(), value)).collect());
    Ok(compiled(template, Form::Document)?.print(&Arc::new(scope), None)?)
}

pub(crate) fn holds(condition: &str, values: Values) -> Result<bool> {
    let scope = Scope(values.into_iter().map(|(name, value)| (name.into(), value)).collect());
    Ok(compiled(condition, Form::Condition)?.holds(&Arc::new(scope))?)
}

/// A model's finding and diagnostics are the same in every run of a batch or a server.
fn compiled(source: &str, form: Form) -> Result<Arc<Program>, Fault> {
    const MOST_KEPT: usize = 64;
    static LATEST: Mutex<VecDeque<(Form, Arc<Program>)>> = Mutex::new(VecDeque::new());
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = latest().iter().find(|(own, known)| *own == form && known.source() == source) {
        return Ok(known.clone());
    }
    let program = Arc::new(Program::compile(source, form, &Library::default())?);
    let mut latest = latest();
    latest.truncate(MOST_KEPT - 1);
    latest.push_front((form, program.clone()));
    Ok(program)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// A bare expression.
    Expression,
    /// A bare expression that must give a boolean.
    Condition,
    /// A template. One that is only `{{ … }}` keeps its value's type.
    Template,
    /// A template that always gives text.
    Document,
}

/// Why an expression did not compile or give a value.
#[derive(Debug)]
pub(crate) struct Fault {
    pub message: Text,
    /// Lines into the source, from 0.
    pub line: usize,
    /// It compared `none`, which closes a gate instead of failing it.
    pub ordered_none: bool,
}

impl From<minijinja::Error> for Fault {
    fn from(error: minijinja::Error) -> Fault {
        let refusal = std::error::Error::source(&error).and_then(|source| source.downcast_ref::<strict::Refusal>());
        let message = match error.kind() {
            _ if let Some(refusal) = refusal => refusal.message.clone(),
            ErrorKind::OutOfFuel => {
                text!(
                    "表达式超过了 {} 次运算的上限",
                    "the expression is past the limit of {} operations",
                    limits::EXPRESSION_WORK
                )
            }
            // MiniJinja's own words are in English only.
            kind => error.detail().map_or_else(|| kind.to_string(), str::to_owned).into(),
        };
        let ordered_none = refusal.is_some_and(|refusal| refusal.ordered_none);
        Fault { message, line: error.line().unwrap_or(1).saturating_sub(1), ordered_none }
    }
}

impl From<Text> for Fault {
    fn from(message: Text) -> Fault {
        Fault { message, line: 0, ordered_none: false }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        Error::step(fault.message)
    }
}

self_cell::self_cell!(
    struct Code {
        owner: String,
        #[covariant]
        dependent: Instructions,
    }
);

pub(crate) struct Program {
    code: Code,
    prints: bool,
    /// It only looks a value up, so the value is already in order.
    is_lookup: bool,
    shortcut: Option<Shortcut>,
    pub reads: Vec<Read>,
    pub said: Vec<Said>,
    /// The names of the settings that it reads.
    pub settings: Vec<String>,
    /// For a condition, the paths that exist if it is false, and if it is true.
    defined: [Vec<Vec<String>>; 2],
}

impl Program {
    pub fn compile(source: &str, form: Form, library: &Library) -> Result<Program, Fault> {
        let bare = matches!(form, Form::Expression | Form::Condition);
        check_length(source, bare)?;
        let mut rewriter = Rewriter::new(library);
        let mut prints = false;
        let mut is_lookup = false;
        let mut defined = Default::default();
        let mut shortcut = None;
        let code = Code::try_new(source.to_owned(), |source| -> Result<_, Fault> {
            let mut generator = CodeGenerator::new("", source);
            if bare {
                let expr = machinery::parse_expr(source)?;
                is_lookup = inspect::is_lookup(&expr);
                // What a condition looks up is checked for words that only seem true.
                shortcut = Shortcut::of(&expr).filter(|_| form != Form::Condition || !is_lookup);
                defined = [false, true].map(|outcome| inspect::shown_defined(&expr, outcome));
                generator.compile_expr(&if form == Form::Condition {
                    rewriter.condition(&expr)?
                } else {
                    rewriter.expr(&expr)?
                });
            } else {
                let template = machinery::parse(source, "", strict::SYNTAX.clone())?;
                match sole_expression(&template).filter(|_| form == Form::Template) {
                    Some(expr) => {
                        (is_lookup, shortcut) = (inspect::is_lookup(expr), Shortcut::of(expr));
                        generator.compile_expr(&rewriter.expr(expr)?);
                    }
                    None => {
                        prints = true;
                        generator.compile_stmt(&rewriter.statement(&template)?);
                    }
                }
            }
            Ok(generator.finish().0)
        })?;
        let Rewriter { reads, said, settings, .. } = rewriter;
        Ok(Program { code, prints, is_lookup, shortcut, reads, said, settings, defined })
    }

    pub fn source(&self) -> &str {
        self.code.borrow_owner()
    }

    /// The paths that `is defined` has shown to exist, if this condition came out as `outcome`.
    pub fn shown_defined(&self, outcome: bool) -> &[Vec<String>] {
        &self.defined[usize::from(outcome)]
    }

    /// The key, if it is only `{{ key }}`.
    pub fn sole_key(&self) -> Option<&str> {
        self.sole_path().filter(|path| path.len() == 1).map(|path| &*path[0])
    }

    /// The path, if it only looks one up by its names, as `a.b` does.
    pub fn sole_path(&self) -> Option<&[String]> {
        match &self.reads[..] {
            [Read { path, .. }] if self.is_lookup && !self.source().contains('[') => Some(path),
            _ => None,
        }
    }

    pub fn value(&self, scope: &Arc<Scope>) -> Result<Value, Fault> {
        if self.prints {
            return Ok(self.print(scope, None)?.into());
        } else if let Some(value) = self.shortcut.as_ref().and_then(|shortcut| shortcut.value(scope)) {
            return Ok(Value(value));
        }
        let root = minijinja::Value::from_dyn_object(scope.clone());
        let value = self.run(root, &mut String::new(), AutoEscape::None)?.unwrap_or_default();
        Ok(Value(if self.is_lookup { value } else { strict::settle(value)? }))
    }

    pub fn holds(&self, scope: &Arc<Scope>) -> Result<bool, Fault> {
        let value = self.value(scope)?;
        (value.0.kind() == minijinja::value::ValueKind::Bool).then(|| value.0.is_true()).ok_or_else(|| {
            let source = self.source();
            let got = strict::describe(&value.0);
            Fault::from(text!(
                "条件 `{source}` 的结果必须是 true 或 false，现在却是{}；请把它与某个值比较",
                "the condition `{source}` must be true or false, but is {}; compare it with something",
                got
            ))
        })
    }

    pub fn print(&self, scope: &Arc<Scope>, escape: Option<Escape>) -> Result<String, Fault> {
        let mut text = String::new();
        match escape {
            Some(escape) => self.run(strict::escaping(scope, escape), &mut text, AutoEscape::Custom("text".into()))?,
            None => self.run(minijinja::Value::from_dyn_object(scope.clone()), &mut text, AutoEscape::None)?,
        };
        Ok(text)
    }

    fn run(
        &self,
        root: minijinja::Value,
        text: &mut String,
        escape: AutoEscape,
    ) -> Result<Option<minijinja::Value>, Fault> {
        let blocks = BTreeMap::new();
        let mut output = machinery::make_string_output(text);
        Ok(machinery::eval(&strict::ENVIRONMENT, self.code.borrow_dependent(), root, &blocks, &mut output, escape)?.0)
    }
}

/// The expression of a template that holds nothing else.
fn sole_expression<'t, 's>(template: &'t ast::Stmt<'s>) -> Option<&'t ast::Expr<'s>> {
    let ast::Stmt::Template(template) = template else { return None };
    match &template.children[..] {
        [ast::Stmt::EmitExpr(only)] => Some(&only.expr),
        // YAML's block styles end a value with a line break.
        [ast::Stmt::EmitExpr(only), ast::Stmt::EmitRaw(rest)] if rest.raw == "\n" => Some(&only.expr),
        _ => None,
    }
}

/// The parser bounds brackets, but not a chain such as `1 + 1 + …`, which is as deep as it is long.
fn check_length(source: &str, bare: bool) -> Result<(), Fault> {
    use Token::*;
    let limit = limits::EXPRESSION_OPERATORS;
    if source.len() <= limit {
        return Ok(());
    }
    let mut operators = 0;
    for token in machinery::tokenize(source, bare, strict::SYNTAX.clone()) {
        let (token, span) = token?;
        match token {
            VariableEnd | BlockEnd => operators = 0,
            Plus | Minus | Mul | Div | FloorDiv | Mod | Pow | Tilde | Pipe | Dot | BracketOpen | ParenOpen => {
                operators += 1
            }
            Lt | Lte | Gt | Gte | Eq | Ne | Ident("and" | "or" | "not" | "is" | "if" | "in") => operators += 1,
            _ => {}
        }
        if operators > limit {
            let message = text!(
                "表达式超过了 {limit} 个运算符的上限；请分成几个步骤",
                "the expression is past the limit of {limit} operators; split it over several steps"
            );
            return Err(Fault { line: usize::from(span.start_line).saturating_sub(1), ..message.into() });
        }
    }
    Ok(())
}
