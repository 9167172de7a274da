//! Conditions that hold whatever they read, by their form alone.

use minijinja::machinery::ast::{BinOpKind, Expr, UnaryOpKind};
use minijinja::machinery::parse_expr;

use super::inspect::path_of;

/// `x or true`, `x >= x`, `x or not x` and `x | length >= 0`.
pub fn is_tautology(source: &str) -> bool {
    parse_expr(source).is_ok_and(|expr| always(&expr))
}

fn always(expr: &Expr) -> bool {
    let Expr::BinOp(both) = expr else { return expr.as_const().is_some_and(|value| value == true.into()) };
    let (left, right) = (&both.left, &both.right);
    let same = |a: &Expr, b: &Expr| path_of(a).is_some() && path_of(a) == path_of(b);
    let negates = |a: &Expr, b: &Expr| matches!(b, Expr::UnaryOp(not) if matches!(not.op, UnaryOpKind::Not) && same(a, &not.expr));
    let is_length = matches!(left, Expr::Filter(filter) if matches!(filter.name, "length" | "count"));
    match both.op {
        BinOpKind::ScOr => always(left) || always(right) || negates(left, right) || negates(right, left),
        BinOpKind::ScAnd => always(left) && always(right),
        BinOpKind::Gte if is_length => right.as_const().is_some_and(|least| least.is_number() && least <= 0.into()),
        BinOpKind::Eq | BinOpKind::Gte | BinOpKind::Lte if same(left, right) => true,
        _ => expr.as_const().is_some_and(|value| value == true.into()),
    }
}
