//! A formula's text as a tree. MiniJinja parses it, once what analysts type has been put in its spelling.

use lockgate_core::{Text, text};
use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};
use minijinja::machinery::parse_expr;
use unicode_normalization::UnicodeNormalization;

use crate::Datum;

/// The parser recurses as deep as a formula is long.
const MOST_OPERATORS: usize = 200;
const KEYWORDS: [&str; 10] = ["and", "or", "not", "in", "is", "if", "else", "true", "false", "none"];

#[derive(Clone, Debug)]
pub enum Formula {
    Constant(Datum),
    Name(String),
    /// A function, or an operator by its sign.
    Call(String, Vec<Formula>),
}

impl Formula {
    pub fn parse(written: &str) -> Result<Formula, Text> {
        let (source, quoted) = respelt(written)?;
        let expr =
            parse_expr(&source).map_err(|error| malformed(written, error.detail().unwrap_or("syntax").into()))?;
        convert(&expr, &quoted).ok_or_else(|| {
            malformed(
                written,
                text!(
                    "公式中只能有名称、数字、文字、运算符和函数",
                    "a formula has only names, numbers, text, operators and functions"
                ),
            )
        })
    }

    /// A part that is computed first, and that makes the whole false wherever it is false itself.
    pub fn first_condition(&self) -> Option<&Formula> {
        let Formula::Call(name, operands) = self else { return None };
        let first = operands.first().filter(|_| name == "and" || name == "first_of")?;
        first.first_condition().or((name == "and").then_some(first))
    }

    /// Every column or value that it names.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Formula::Constant(_) => Vec::new(),
            Formula::Name(name) => vec![name],
            Formula::Call(_, operands) => operands.iter().flat_map(Formula::names).collect(),
        }
    }
}

fn malformed(written: &str, detail: Text) -> Text {
    let shown = crate::problem::quote(written);
    text!(
        "无法理解公式“{shown}”（{}）。请核对括号和引号；含空格或符号的列名要放在反引号里。",
        "cannot read the formula “{shown}” ({}). Check its brackets and quotes, and put a name that has spaces or signs in backticks.",
        detail
    )
}

/// The source for MiniJinja, in which each name or text is `_N` for the Nth of those that come with it.
fn respelt(written: &str) -> Result<(String, Vec<Formula>), Text> {
    let mut source = String::new();
    let mut quoted = Vec::new();
    let mut rest = written.trim().trim_start_matches('=');
    let mut operators = 0;
    while let Some(first) = rest.chars().next() {
        let run = |is_part: &dyn Fn(char) -> bool| rest.split_at(rest.find(|c| !is_part(c)).unwrap_or(rest.len()));
        let mut stand_in = |formula: Formula| {
            quoted.push(formula);
            format!(" _{} ", quoted.len() - 1)
        };
        let (spelt, after) = match first {
            '`' | '"' | '\'' | '“' | '‘' => {
                let closing = match first {
                    '“' => '”',
                    '‘' => '’',
                    same => same,
                };
                let (inside, after) = rest[first.len_utf8()..]
                    .split_once(closing)
                    .ok_or_else(|| malformed(written, text!("有一个引号没有闭合", "a quote is not closed")))?;
                (
                    stand_in(if first == '`' {
                        Formula::Name(inside.into())
                    } else {
                        Formula::Constant(Datum::Text(inside.into()))
                    }),
                    after,
                )
            }
            _ if first.is_numeric() || first == '.' => {
                let (digits, after) = run(&|c| c.is_numeric() || ".．_".contains(c));
                let exponent = after
                    .strip_prefix(['e', 'E'])
                    .map(|power| power.trim_start_matches(['-', '+']).trim_start_matches(|c: char| c.is_ascii_digit()));
                let (digits, after) =
                    exponent.map_or((digits, after), |after| (&rest[..rest.len() - after.len()], after));
                let number = digits
                    .nfkc()
                    .filter(|c| *c != '_')
                    .collect::<String>()
                    .parse::<f64>()
                    .ok()
                    .filter(|number| number.is_finite());
                let number = Formula::Constant(Datum::of(
                    number
                        .ok_or_else(|| malformed(written, text!("`{digits}` 不是数字", "`{digits}` is no number")))?,
                ));
                match after.strip_prefix(['%', '％']) {
                    Some(after) => (stand_in(Formula::Call("%".into(), vec![number])), after),
                    None => (stand_in(number), after),
                }
            }
            _ if first.is_alphabetic() || first == '_' => {
                let (word, after) = run(&|c| c.is_alphanumeric() || c == '_');
                let lower = word.to_lowercase();
                operators += usize::from(KEYWORDS.contains(&&*lower));
                let is_spelt = KEYWORDS.contains(&&*lower) || after.trim_start().starts_with(['(', '（']);
                (if is_spelt { format!(" {lower} ") } else { stand_in(Formula::Name(word.into())) }, after)
            }
            _ => {
                let is_comparison = |c: char| "<>=!＜＞＝！".contains(c);
                let (sign, after) =
                    if is_comparison(first) { run(&is_comparison) } else { rest.split_at(first.len_utf8()) };
                operators += usize::from(!first.is_whitespace() && !",，)）]".contains(first));
                let sign: String = sign.nfkc().collect();
                let usual = [
                    ("=", "=="),
                    ("<>", "!="),
                    ("≠", "!="),
                    ("≥", ">="),
                    ("≤", "<="),
                    ("×", "*"),
                    ("÷", "/"),
                    ("−", "-"),
                    ("^", "**"),
                ];
                (
                    usual.iter().find(|(typed, _)| *typed == sign).map_or(sign.clone(), |(_, usual)| (*usual).into()),
                    after,
                )
            }
        };
        if operators > MOST_OPERATORS {
            return Err(text!(
                "公式超过了 {MOST_OPERATORS} 个运算符的上限。请拆成几个。",
                "the formula is past the limit of {MOST_OPERATORS} operators. Split it into several."
            ));
        }
        source.push_str(&spelt);
        rest = after;
    }
    Ok((source, quoted))
}

fn convert(expr: &Expr, quoted: &[Formula]) -> Option<Formula> {
    let call = |name: &str, operands: &[&Expr]| {
        Some(Formula::Call(
            name.into(),
            operands.iter().map(|operand| convert(operand, quoted)).collect::<Option<_>>()?,
        ))
    };
    let not = |formula: Formula| Formula::Call("not".into(), vec![formula]);
    let member = |item: &Expr, list: &Expr| match list {
        Expr::List(list) => call("in", &[item].into_iter().chain(&list.items).collect::<Vec<_>>()),
        Expr::Tuple(list) => call("in", &[item].into_iter().chain(&list.items).collect::<Vec<_>>()),
        _ => call("in", &[item, list]),
    };
    match expr {
        Expr::Var(name) => quoted.get(name.id.strip_prefix('_')?.parse::<usize>().ok()?).cloned(),
        Expr::Const(constant) if constant.value.is_none() => Some(Formula::Constant(Datum::Blank)),
        Expr::Const(constant) => Some(Formula::Constant(Datum::Boolean(constant.value.is_true()))),
        Expr::UnaryOp(unary) => match (&unary.op, convert(&unary.expr, quoted)?) {
            (UnaryOpKind::Not, operand) => Some(not(operand)),
            (UnaryOpKind::Neg, Formula::Constant(Datum::Number(number))) => Some(Formula::Constant(Datum::of(-number))),
            (UnaryOpKind::Neg, operand) => Some(Formula::Call("negative".into(), vec![operand])),
        },
        Expr::BinOp(both) => {
            use BinOpKind::*;
            let sign = match both.op {
                In => return member(&both.left, &both.right),
                FloorDiv | Rem => return None,
                Eq => "==",
                Ne => "!=",
                Lt => "<",
                Lte => "<=",
                Gt => ">",
                Gte => ">=",
                ScAnd => "and",
                ScOr => "or",
                Add => "+",
                Sub => "-",
                Mul => "*",
                Div => "/",
                Pow => "**",
                Concat => "~",
            };
            call(sign, &[&both.left, &both.right])
        }
        Expr::Compare(chain) => {
            use CompareOpKind::*;
            let lefts = [&chain.expr].into_iter().chain(chain.ops.iter().map(|link| &link.expr));
            // A middle operand stands twice, so chains inside chains would double at each level.
            if chain.ops.iter().rev().skip(1).any(|middle| !is_arithmetic(&middle.expr)) {
                return None;
            }
            let links = lefts.zip(&chain.ops).map(|(left, link)| {
                let sign = match link.op {
                    In => return member(left, &link.expr),
                    NotIn => return member(left, &link.expr).map(not),
                    Eq => "==",
                    Ne => "!=",
                    Lt => "<",
                    Lte => "<=",
                    Gt => ">",
                    Gte => ">=",
                };
                call(sign, &[left, &link.expr])
            });
            links
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .reduce(|before, link| Formula::Call("and".into(), vec![before, link]))
        }
        Expr::IfExpr(choice) => {
            let otherwise =
                choice.false_expr.as_ref().map_or(Some(Formula::Constant(Datum::Blank)), |expr| convert(expr, quoted));
            Some(Formula::Call(
                "if".into(),
                vec![convert(&choice.test_expr, quoted)?, convert(&choice.true_expr, quoted)?, otherwise?],
            ))
        }
        Expr::Test(test) if test.name == "none" && test.args.is_empty() => call("is none", &[&test.expr]),
        Expr::Call(made) => {
            let Expr::Var(function) = &made.expr else { return None };
            let operands =
                made.args.iter().map(|operand| if let CallArg::Pos(expr) = operand { Some(expr) } else { None });
            call(function.id, &operands.collect::<Option<Vec<_>>>()?)
        }
        _ => None,
    }
}

fn is_arithmetic(expr: &Expr) -> bool {
    match expr {
        Expr::BinOp(both) => is_arithmetic(&both.left) && is_arithmetic(&both.right),
        Expr::UnaryOp(unary) => is_arithmetic(&unary.expr),
        Expr::Call(call) => {
            call.args.iter().all(|operand| matches!(operand, CallArg::Pos(expr) if is_arithmetic(expr)))
        }
        _ => matches!(expr, Expr::Var(_) | Expr::Const(_)),
    }
}
