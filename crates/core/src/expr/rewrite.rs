//! Rebuilds a parsed template so that lookups and comparisons go through the checks in `strict`, and notes what
//! it reads on the way. MiniJinja has no hook for either.

use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, CompareOpKind, Expr, Spanned, Stmt, UnaryOpKind};

use super::inspect::{field_used, path_of, shown_defined};
use super::{Fault, Library, Said, strict};
use crate::suggest::suggestion;
use crate::{Text, text};

/// A key that an expression reads, with the fields that it goes on to name.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    pub path: Vec<String>,
    /// How many leading parts of the path may be absent: `default(…)` or `is defined` covers them.
    pub guarded: usize,
    /// Lines into the source, from 0.
    pub line: usize,
}

pub struct Rewriter<'l> {
    library: &'l Library,
    pub reads: Vec<Read>,
    pub said: Vec<Said>,
    pub settings: Vec<String>,
    macros: Vec<String>,
    /// Names that the template itself has bound.
    locals: Vec<String>,
    /// Paths that an enclosing `is defined` has shown to exist.
    defined: Vec<Vec<String>>,
    chain_depth: usize,
}

type Rewritten<T> = Result<T, Fault>;

fn fault(span: Span, message: Text) -> Fault {
    Fault { line: usize::from(span.start_line).saturating_sub(1), ..message.into() }
}

fn constant<'s>(value: impl Into<minijinja::Value>, span: Span) -> Expr<'s> {
    Expr::Const(Spanned::new(ast::Const { value: value.into() }, span))
}

fn through<'s>(name: &'static str, expr: Expr<'s>, args: Vec<Expr<'s>>) -> Expr<'s> {
    let span = expr.span();
    Expr::Filter(Spanned::new(
        ast::Filter { name, expr: Some(expr), args: args.into_iter().map(CallArg::Pos).collect() },
        span,
    ))
}

fn binary<'s>(op: BinOpKind, left: Expr<'s>, right: Expr<'s>) -> Expr<'s> {
    let span = left.span();
    match op {
        BinOpKind::Lt => through("<", left, vec![right]),
        BinOpKind::Lte => through("<=", left, vec![right]),
        BinOpKind::Gt => through(">", left, vec![right]),
        BinOpKind::Gte => through(">=", left, vec![right]),
        BinOpKind::Concat => {
            let [left, right] = [left, right].map(|side| through(strict::PRINTABLE, side, vec![]));
            Expr::BinOp(Spanned::new(ast::BinOp { op, left, right }, span))
        }
        BinOpKind::Add => through("+", left, vec![right]),
        BinOpKind::Sub => through("-", left, vec![right]),
        BinOpKind::Mul => through("*", left, vec![right]),
        BinOpKind::Div | BinOpKind::FloorDiv | BinOpKind::Rem | BinOpKind::Pow => {
            let result = Expr::BinOp(Spanned::new(ast::BinOp { op, left, right }, span));
            // Division by zero gives infinity, which would pass any lower bound.
            if matches!(op, BinOpKind::Div | BinOpKind::Pow) { through(strict::FINITE, result, vec![]) } else { result }
        }
        _ => Expr::BinOp(Spanned::new(ast::BinOp { op, left, right }, span)),
    }
}

/// A call's first argument, if that is a text in quotes.
fn written_out(call: &ast::Call) -> Option<String> {
    let CallArg::Pos(Expr::Const(first)) = call.args.first()? else { return None };
    first.value.as_str().map(str::to_owned)
}

fn not(expr: Expr) -> Expr {
    let span = expr.span();
    Expr::UnaryOp(Spanned::new(ast::UnaryOp { op: UnaryOpKind::Not, expr }, span))
}

impl Rewriter<'_> {
    pub fn new(library: &Library) -> Rewriter<'_> {
        let (reads, said, settings, macros, locals, defined) = Default::default();
        Rewriter { library, reads, said, settings, macros, locals, defined, chain_depth: 0 }
    }

    fn assuming<T>(&mut self, test: &Expr, outcome: bool, rewrite: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.defined.len();
        self.defined.extend(shown_defined(test, outcome));
        let rewritten = rewrite(self);
        self.defined.truncate(before);
        rewritten
    }

    fn scoped<T>(&mut self, rewrite: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.locals.len();
        let rewritten = rewrite(self);
        self.locals.truncate(before);
        rewritten
    }

    /// An expression that is used for its truth.
    pub fn condition<'s>(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        Ok(match expr {
            Expr::BinOp(both) if matches!(both.op, BinOpKind::ScAnd | BinOpKind::ScOr) => {
                let right =
                    self.assuming(&both.left, matches!(both.op, BinOpKind::ScAnd), |this| this.condition(&both.right));
                binary(both.op, self.condition(&both.left)?, right?)
            }
            Expr::BinOp(_) | Expr::Compare(_) | Expr::Test(_) | Expr::UnaryOp(_) => self.expr(expr)?,
            _ => through(strict::TRUTH, self.expr(expr)?, vec![]),
        })
    }

    pub fn expr<'s>(&mut self, expr: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let span = expr.span();
        Ok(match expr {
            Expr::Var(_) | Expr::GetAttr(_) | Expr::GetItem(_) => self.lookup(expr, false, true)?,
            Expr::Const(value) => constant(value.value.clone(), span),
            Expr::UnaryOp(unary) => match unary.op {
                UnaryOpKind::Not => not(self.condition(&unary.expr)?),
                UnaryOpKind::Neg => Expr::UnaryOp(Spanned::new(
                    ast::UnaryOp { op: UnaryOpKind::Neg, expr: self.expr(&unary.expr)? },
                    span,
                )),
            },
            Expr::BinOp(both) => {
                let left = self.expr(&both.left)?;
                let right = match both.op {
                    BinOpKind::ScAnd => self.assuming(&both.left, true, |this| this.expr(&both.right))?,
                    BinOpKind::ScOr => self.assuming(&both.left, false, |this| this.expr(&both.right))?,
                    _ => self.expr(&both.right)?,
                };
                binary(both.op, left, right)
            }
            Expr::Compare(chain) => self.chain(chain)?,
            Expr::IfExpr(choice) => {
                let test_expr = self.condition(&choice.test_expr)?;
                let true_expr = self.assuming(&choice.test_expr, true, |this| this.expr(&choice.true_expr))?;
                let otherwise = self.assuming(&choice.test_expr, false, |this| this.optional(&choice.false_expr))?;
                let false_expr = Some(otherwise.unwrap_or_else(|| constant("", span)));
                Expr::IfExpr(Spanned::new(ast::IfExpr { test_expr, true_expr, false_expr }, span))
            }
            Expr::Filter(filter) => self.filter(filter, false)?,
            Expr::Test(test) => {
                strict::known("test", test.name).map_err(|message| fault(span, message))?;
                let expr = self.lookup(&test.expr, matches!(test.name, "defined" | "undefined"), true)?;
                Expr::Test(Spanned::new(ast::Test { name: test.name, expr, args: self.arguments(&test.args)? }, span))
            }
            Expr::Call(call) => self.call(call)?,
            Expr::Slice(slice) => {
                let start = self.optional(&slice.start)?;
                let stop = self.optional(&slice.stop)?;
                let step = self.optional(&slice.step)?;
                Expr::Slice(Spanned::new(ast::Slice { expr: self.expr(&slice.expr)?, start, stop, step }, span))
            }
            Expr::List(list) => Expr::List(Spanned::new(ast::List { items: self.all(&list.items)? }, span)),
            Expr::Tuple(tuple) => Expr::Tuple(Spanned::new(ast::Tuple { items: self.all(&tuple.items)? }, span)),
            Expr::Map(map) => {
                Expr::Map(Spanned::new(ast::Map { keys: self.all(&map.keys)?, values: self.all(&map.values)? }, span))
            }
        })
    }

    fn all<'s>(&mut self, exprs: &[Expr<'s>]) -> Rewritten<Vec<Expr<'s>>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn optional<'s>(&mut self, expr: &Option<Expr<'s>>) -> Rewritten<Option<Expr<'s>>> {
        expr.as_ref().map(|expr| self.expr(expr)).transpose()
    }

    fn arguments<'s>(&mut self, args: &[CallArg<'s>]) -> Rewritten<Vec<CallArg<'s>>> {
        let rewrite = |arg: &CallArg<'s>| {
            Ok(match arg {
                CallArg::Pos(expr) => CallArg::Pos(self.expr(expr)?),
                CallArg::Kwarg(name, expr) => CallArg::Kwarg(name, self.expr(expr)?),
                CallArg::PosSplat(expr) => CallArg::PosSplat(self.expr(expr)?),
                CallArg::KwargSplat(expr) => CallArg::KwargSplat(self.expr(expr)?),
            })
        };
        args.iter().map(rewrite).collect()
    }

    /// A name or field. Only where `guarded` may it be absent. The `outermost` path is the one noted.
    fn lookup<'s>(&mut self, expr: &Expr<'s>, guarded: bool, outermost: bool) -> Rewritten<Expr<'s>> {
        let span = expr.span();
        let path = path_of(expr);
        if let Some(path) = path.clone().filter(|path| outermost && !self.locals.contains(&path[0])) {
            let shared = |known: &Vec<String>| known.iter().zip(&path).take_while(|(a, b)| a == b).count();
            let guarded = if guarded { path.len() } else { self.defined.iter().map(shared).max().unwrap_or(0) };
            self.reads.push(Read { path, guarded, line: usize::from(span.start_line).saturating_sub(1) });
        }
        let (base, key) = match expr {
            Expr::Var(var) => {
                let name = Expr::Var(Spanned::new(ast::Var { id: var.id }, span));
                return Ok(if guarded {
                    name
                } else {
                    through(strict::DEFINED, name, vec![constant(var.id.to_owned(), span)])
                });
            }
            Expr::GetAttr(get) => (&get.expr, constant(get.name, span)),
            Expr::GetItem(get) => (&get.expr, self.expr(&get.subscript_expr)?),
            Expr::Filter(filter) => return self.filter(filter, guarded),
            _ => return self.expr(expr),
        };
        let written = path_of(base).map(|path| path.join(".")).unwrap_or_default();
        // Taking a name's field shows whether the name is defined, which spares a check of its own.
        let is_of_a_name = matches!((expr, base), (Expr::GetAttr(_), Expr::Var(_)));
        let base = self.lookup(base, guarded || is_of_a_name, path.is_none())?;
        Ok(if guarded {
            through(strict::MAYBE_FIELD, base, vec![key])
        } else {
            through(strict::FIELD, base, vec![key, constant(written, span)])
        })
    }

    fn filter<'s>(&mut self, filter: &Spanned<ast::Filter<'s>>, guarded: bool) -> Rewritten<Expr<'s>> {
        let (name, span) = (filter.name, filter.span());
        strict::known("filter", name).map_err(|message| fault(span, message))?;
        let input =
            filter.expr.as_ref().map(|input| self.lookup(input, matches!(name, "default" | "d"), true)).transpose()?;
        let expr = input.map(|input| match name {
            "join" | "string" | "upper" | "lower" | "trim" | "replace" if filter.args.len() < 2 || name != "join" => {
                through(strict::PRINTABLE, input, vec![])
            }
            "min" | "max" | "sort" => through(
                strict::ORDERABLE,
                input,
                field_used(filter).map(|field| constant(field, span)).into_iter().collect(),
            ),
            _ => input,
        });
        let expr = match (expr, field_used(filter)) {
            (Some(list), Some(field)) => Some(through(strict::HAVE_FIELD, list, vec![constant(field, span)])),
            (expr, _) => expr,
        };
        let applied = Expr::Filter(Spanned::new(ast::Filter { name, expr, args: self.arguments(&filter.args)? }, span));
        Ok(if guarded {
            applied
        } else {
            through(strict::RESULT_DEFINED, applied, vec![constant(name.to_owned(), span)])
        })
    }

    fn call<'s>(&mut self, call: &Spanned<ast::Call<'s>>) -> Rewritten<Expr<'s>> {
        let span = call.span();
        let var = |id| Expr::Var(Spanned::new(ast::Var { id }, span));
        let placed = call.args.iter().filter(|arg| matches!(arg, CallArg::Pos(_))).count();
        let expr = match &call.expr {
            Expr::Var(function) if self.macros.iter().any(|name| name == function.id) => var(function.id),
            Expr::Var(function) if function.id == "say" && placed == 1 => return self.sentence(call),
            Expr::Var(function) if function.id == "setting" => return self.setting(call),
            Expr::Var(function) => {
                strict::known("function", function.id).map_err(|message| fault(span, message))?;
                var(function.id)
            }
            Expr::GetAttr(method) if path_of(&method.expr).is_some_and(|path| path == ["loop"]) => {
                Expr::GetAttr(Spanned::new(ast::GetAttr { expr: var("loop"), name: method.name }, span))
            }
            _ => {
                return Err(fault(
                    span,
                    text!(
                        "值没有方法可调用；请使用过滤器，例如 `x | items` 或 `x | upper`",
                        "values have no methods; use a filter, as in `x | items` or `x | upper`"
                    ),
                ));
            }
        };
        Ok(Expr::Call(Spanned::new(ast::Call { expr, args: self.arguments(&call.args)? }, span)))
    }

    /// `say('KEY', …)`, with the catalogue's sentences put in.
    fn sentence<'s>(&mut self, call: &Spanned<ast::Call<'s>>) -> Rewritten<Expr<'s>> {
        let span = call.span();
        let name_of = |arg: &CallArg| if let CallArg::Kwarg(name, _) = arg { Some(name.to_string()) } else { None };
        let given = call.args.iter().filter_map(name_of).collect();
        let line = usize::from(span.start_line).saturating_sub(1);
        self.said.extend(written_out(call).map(|key| Said { key, given, line }));
        let sentences = constant(minijinja::Value::from_dyn_object(self.library.sentences.clone()), span);
        let filter = ast::Filter { name: strict::SENTENCE, expr: Some(sentences), args: self.arguments(&call.args)? };
        Ok(Expr::Filter(Spanned::new(filter, span)))
    }

    /// `setting('NAME')`, as its value.
    fn setting<'s>(&mut self, call: &Spanned<ast::Call<'s>>) -> Rewritten<Expr<'s>> {
        let span = call.span();
        let settings = &self.library.settings;
        let name = written_out(call).filter(|_| call.args.len() == 1);
        let name = name.ok_or_else(|| {
            fault(
                span,
                text!(
                    "`setting` 只接受一个带引号的名称；请写成 `setting('名称')`",
                    "`setting` takes one name in quotes; write `setting('NAME')`"
                ),
            )
        })?;
        let Some(value) = settings.get(&name) else {
            let help = suggestion(&name, settings.keys().map(String::as_str));
            return Err(fault(span, text!("没有设定 `{name}`。{}", "there is no setting `{name}`. {}", help)));
        };
        self.settings.push(name);
        Ok(constant(value.0.clone(), span))
    }

    /// `a < b < c` as `a < b and b < c`.
    fn chain<'s>(&mut self, chain: &ast::Compare<'s>) -> Rewritten<Expr<'s>> {
        let mut left = &chain.expr;
        let mut all = None;
        for link in &chain.ops {
            let op = match link.op {
                CompareOpKind::Eq => BinOpKind::Eq,
                CompareOpKind::Ne => BinOpKind::Ne,
                CompareOpKind::Lt => BinOpKind::Lt,
                CompareOpKind::Lte => BinOpKind::Lte,
                CompareOpKind::Gt => BinOpKind::Gt,
                CompareOpKind::Gte => BinOpKind::Gte,
                CompareOpKind::In | CompareOpKind::NotIn => BinOpKind::In,
            };
            // A middle operand is rewritten twice, so chains inside chains would double at each level.
            if self.chain_depth > 3 {
                return Err(fault(
                    left.span(),
                    text!(
                        "连续比较嵌套得太深；请用 `and` 连接",
                        "chained comparisons are nested too deeply; join them with `and`"
                    ),
                ));
            }
            self.chain_depth += 1;
            let one = binary(op, self.expr(left)?, self.expr(&link.expr)?);
            self.chain_depth -= 1;
            let one = if matches!(link.op, CompareOpKind::NotIn) { not(one) } else { one };
            all = Some(match all {
                Some(before) => binary(BinOpKind::ScAnd, before, one),
                None => one,
            });
            left = &link.expr;
        }
        all.map_or_else(|| self.expr(left), Ok)
    }

    /// The left side of an assignment, whose names become locals.
    fn target<'s>(&mut self, target: &Expr<'s>) -> Rewritten<Expr<'s>> {
        let span = target.span();
        let mut list = |items: &[Expr<'s>]| items.iter().map(|item| self.target(item)).collect::<Rewritten<Vec<_>>>();
        Ok(match target {
            Expr::List(names) => Expr::List(Spanned::new(ast::List { items: list(&names.items)? }, span)),
            Expr::Tuple(names) => Expr::Tuple(Spanned::new(ast::Tuple { items: list(&names.items)? }, span)),
            Expr::GetAttr(get) => {
                Expr::GetAttr(Spanned::new(ast::GetAttr { expr: self.expr(&get.expr)?, name: get.name }, span))
            }
            Expr::Var(var) => {
                self.locals.push(var.id.to_owned());
                Expr::Var(Spanned::new(ast::Var { id: var.id }, span))
            }
            _ => return Err(fault(span, text!("只能给名称赋值", "only a name can be set"))),
        })
    }

    fn body<'s>(&mut self, body: &[Stmt<'s>]) -> Rewritten<Vec<Stmt<'s>>> {
        body.iter().map(|statement| self.statement(statement)).collect()
    }

    pub fn statement<'s>(&mut self, statement: &Stmt<'s>) -> Rewritten<Stmt<'s>> {
        Ok(match statement {
            Stmt::Template(all) => {
                Stmt::Template(Spanned::new(ast::Template { children: self.body(&all.children)? }, all.span()))
            }
            Stmt::EmitRaw(text) => Stmt::EmitRaw(Spanned::new(ast::EmitRaw { raw: text.raw }, text.span())),
            Stmt::EmitExpr(emit) => {
                Stmt::EmitExpr(Spanned::new(ast::EmitExpr { expr: self.expr(&emit.expr)? }, emit.span()))
            }
            Stmt::IfCond(choice) => {
                let expr = self.condition(&choice.expr)?;
                let true_body = self.assuming(&choice.expr, true, |this| this.body(&choice.true_body))?;
                let false_body = self.assuming(&choice.expr, false, |this| this.body(&choice.false_body))?;
                Stmt::IfCond(Spanned::new(ast::IfCond { expr, true_body, false_body }, choice.span()))
            }
            Stmt::ForLoop(each) => {
                let (iter, else_body) = (self.expr(&each.iter)?, self.body(&each.else_body)?);
                self.scoped(|this| -> Rewritten<_> {
                    this.locals.push("loop".into());
                    let target = this.target(&each.target)?;
                    let filter_expr = each.filter_expr.as_ref().map(|test| this.condition(test)).transpose()?;
                    let body = this.body(&each.body)?;
                    Ok(Stmt::ForLoop(Spanned::new(
                        ast::ForLoop { target, iter, filter_expr, recursive: false, body, else_body },
                        each.span(),
                    )))
                })?
            }
            Stmt::Set(set) => {
                let expr = self.expr(&set.expr)?;
                Stmt::Set(Spanned::new(ast::Set { target: self.target(&set.target)?, expr }, set.span()))
            }
            Stmt::SetBlock(set) => {
                let (body, filter) = (self.body(&set.body)?, self.optional(&set.filter)?);
                Stmt::SetBlock(Spanned::new(
                    ast::SetBlock { target: self.target(&set.target)?, filter, body },
                    set.span(),
                ))
            }
            Stmt::FilterBlock(block) => {
                let (filter, body) = (self.expr(&block.filter)?, self.body(&block.body)?);
                Stmt::FilterBlock(Spanned::new(
                    ast::FilterBlock { filter, filter_span: block.filter_span, body },
                    block.span(),
                ))
            }
            Stmt::WithBlock(with) => self.scoped(|this| -> Rewritten<_> {
                let mut assignments = Vec::new();
                for (target, expr) in &with.assignments {
                    let expr = this.expr(expr)?;
                    assignments.push((this.target(target)?, expr));
                }
                Ok(Stmt::WithBlock(Spanned::new(
                    ast::WithBlock { assignments, body: this.body(&with.body)? },
                    with.span(),
                )))
            })?,
            Stmt::Macro(written) => {
                let defaults = self.all(&written.defaults)?;
                let (args, body) = self.scoped(|this| -> Rewritten<_> {
                    let args = written.args.iter().map(|arg| this.target(arg)).collect::<Rewritten<_>>()?;
                    Ok((args, this.body(&written.body)?))
                })?;
                // Only now, so that it cannot call itself.
                self.macros.push(written.name.to_owned());
                Stmt::Macro(Spanned::new(ast::Macro { name: written.name, args, defaults, body }, written.span()))
            }
            _ => {
                let allowed = "`if`, `for`, `set`, `with`, `filter`, `raw`, `macro`, `include`";
                return Err(text!("模板中只能使用 {allowed}", "a template may use only {allowed}").into());
            }
        })
    }
}
