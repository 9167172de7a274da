//! What can be told from the form of a parsed expression.

use minijinja::machinery::ast::{BinOpKind, CallArg, Expr, Filter, UnaryOpKind};

pub fn is_lookup(expr: &Expr) -> bool {
    match expr {
        Expr::Var(_) => true,
        Expr::GetAttr(get) => is_lookup(&get.expr),
        Expr::GetItem(get) => is_lookup(&get.expr),
        _ => false,
    }
}

/// `a.b["c"]` as `[a, b, c]`.
pub fn path_of(expr: &Expr) -> Option<Vec<String>> {
    let (base, field) = match expr {
        Expr::Var(var) => return Some(vec![var.id.to_owned()]),
        Expr::GetAttr(get) => (&get.expr, get.name.to_owned()),
        Expr::GetItem(get) => (&get.expr, get.subscript_expr.as_const()?.as_str()?.to_owned()),
        _ => return None,
    };
    let mut path = path_of(base)?;
    path.push(field);
    Some(path)
}

/// The paths that must exist if `test` comes out as `outcome`.
pub fn shown_defined(test: &Expr, outcome: bool) -> Vec<Vec<String>> {
    match test {
        Expr::Test(test) if test.name == if outcome { "defined" } else { "undefined" } => {
            path_of(&test.expr).into_iter().collect()
        }
        Expr::UnaryOp(unary) if matches!(unary.op, UnaryOpKind::Not) => shown_defined(&unary.expr, !outcome),
        Expr::BinOp(both) if matches!((both.op, outcome), (BinOpKind::ScAnd, true) | (BinOpKind::ScOr, false)) => {
            [shown_defined(&both.left, outcome), shown_defined(&both.right, outcome)].concat()
        }
        _ => Vec::new(),
    }
}

/// The field that a filter such as `selectattr` needs every item to have.
pub fn field_used(filter: &Filter) -> Option<minijinja::Value> {
    let placed = |index: usize| match filter.args.get(index)? {
        CallArg::Pos(expr) => expr.as_const(),
        _ => None,
    };
    let named = |wanted: &str| {
        filter.args.iter().find_map(|arg| match arg {
            CallArg::Kwarg(name, expr) if *name == wanted => Some(expr),
            _ => None,
        })
    };
    let allows_absence = named("default").is_some()
        || placed(1).is_some_and(|test| matches!(test.as_str(), Some("defined" | "undefined")));
    let by_place = placed(0).filter(|_| matches!(filter.name, "selectattr" | "rejectattr" | "groupby"));
    by_place
        .or_else(|| named("attribute")?.as_const())
        .filter(|field| !allows_absence && !field.to_string().contains(','))
}
