//! Writes an expression anew, with a call in place of each step that can fail.
//!
//! `a.b + 1` becomes `RUN.operate(RUN.item(RUN.read("a", a), "b"), "+", 1)`. Those calls give the
//! steps Python's meaning, and keep a failure from ending the page. `operations.rs` answers them.

use minijinja::machinery::ast::{
    BinOpKind, Call, CallArg, CallType, CompareOpKind, Expr, UnaryOpKind,
};
use minijinja::machinery::{Token, parse_expr, tokenize};
use minijinja::syntax::SyntaxConfig;

use super::failure::describe;

/// The variable that holds the `Run`. Pages cannot name it, nor any that starts like it.
pub const RUN: &str = "__run";
/// The variable that holds what a block has printed, for the filters of that block.
pub const BODY: &str = "__run_body";

/// How many tokens may lead to any one place in a tag. That bounds the depth of its tree.
const MAX_TOKENS_DEEP: usize = 300;
const MAX_DEPTH: usize = 64;

/// The code, or why there is none.
pub type Translated = Result<String, String>;

pub fn translate(code: &str) -> Translated {
    check_tokens(code)?;
    // Only a tuple needs brackets, and they would make the messages for other faults worse.
    let in_brackets = format!("({code})");
    match parse_expr(code) {
        Ok(tree) => write(&tree),
        Err(error) if code.is_empty() => Err(describe(&error)),
        Err(error) => write(&parse_expr(&in_brackets).map_err(|_| describe(&error))?),
    }
}

/// Refuses code that the engine's parser would follow too deeply, or that names our variables.
pub fn check_tokens(code: &str) -> Result<(), String> {
    // How many tokens had been passed at each open bracket.
    let (mut brackets, mut passed) = (Vec::new(), 0);
    for (token, _) in tokenize(code, true, SyntaxConfig::default()).map_while(Result::ok) {
        passed += 1;
        match token {
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => brackets.push(passed),
            Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                passed = brackets.pop().unwrap_or(passed);
            }
            Token::Comma => passed = brackets.last().copied().unwrap_or(0),
            Token::Ident(name) if name.starts_with(RUN) => {
                return Err(format!("the name `{name}` is reserved"));
            }
            _ => {}
        }
        if passed > MAX_TOKENS_DEEP {
            return Err(too_deep());
        }
    }
    Ok(())
}

fn too_deep() -> String {
    "the expression is too long or too deeply nested".to_owned()
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn write(tree: &Expr<'_>) -> Translated {
    Writer(0).expression(tree)
}

/// What a call block calls, and then its arguments.
pub fn callee_and_arguments(call: &Call<'_>) -> Translated {
    Ok(format!("{}{}", write(&call.expr)?, Writer(0).arguments(&call.args)?))
}

/// Holds its depth in the tree.
#[derive(Clone, Copy)]
struct Writer(usize);

impl Writer {
    fn expression(self, tree: &Expr<'_>) -> Translated {
        if self.0 > MAX_DEPTH {
            return Err(too_deep());
        }
        let inner = Self(self.0 + 1);
        let of = |tree| inner.expression(tree);
        let or = |tree: &Option<Expr<'_>>, absent: &str| match tree {
            Some(tree) => inner.expression(tree),
            None => Ok(absent.to_owned()),
        };
        Ok(match tree {
            Expr::Var(it) => format!("{RUN}.read({}, {})", quoted(it.id), it.id),
            Expr::Const(it) => it.value.as_str().map_or_else(|| it.value.to_string(), quoted),
            Expr::GetAttr(it) => format!("{RUN}.item({}, {})", of(&it.expr)?, quoted(it.name)),
            Expr::GetItem(it) => {
                format!("{RUN}.item({}, {})", of(&it.expr)?, of(&it.subscript_expr)?)
            }
            Expr::Slice(it) => {
                let [start, stop, step] = [&it.start, &it.stop, &it.step].map(|it| or(it, "none"));
                format!("{RUN}.slice({}, {}, {}, {})", of(&it.expr)?, start?, stop?, step?)
            }
            Expr::UnaryOp(it) => match it.op {
                UnaryOpKind::Not => format!("(not {})", of(&it.expr)?),
                UnaryOpKind::Neg => format!("{RUN}.operate(0, \"-\", {})", of(&it.expr)?),
            },
            Expr::BinOp(it) => match (of(&it.left)?, operator(it.op), of(&it.right)?) {
                (left, word @ ("and" | "or"), right) => format!("({left} {word} {right})"),
                (left, sign, right) => format!("{RUN}.operate({left}, \"{sign}\", {right})"),
            },
            Expr::Compare(it) => {
                let mut chain = of(&it.expr)?;
                for link in &it.ops {
                    chain += &format!(", \"{}\", {}", comparison(link.op), of(&link.expr)?);
                }
                format!("{RUN}.operate({chain})")
            }
            Expr::IfExpr(it) => {
                let otherwise = or(&it.false_expr, "\"\"")?;
                format!("({} if {} else {otherwise})", of(&it.true_expr)?, of(&it.test_expr)?)
            }
            Expr::Filter(it) => {
                let (input, arguments) = (or(&it.expr, BODY)?, inner.arguments(&it.args)?);
                format!("{RUN}.filter({}, {input}{arguments})", quoted(it.name))
            }
            Expr::Test(it) => {
                let (input, arguments) = (of(&it.expr)?, inner.arguments(&it.args)?);
                format!("{RUN}.test({}, {input}{arguments})", quoted(it.name))
            }
            Expr::Call(it) => inner.call(it)?,
            Expr::List(it) => format!("{RUN}.list([{}])", inner.each(it.items.iter())?),
            Expr::Tuple(it) => format!("{RUN}.tuple([{}])", inner.each(it.items.iter())?),
            Expr::Map(it) => {
                let in_turn = it.keys.iter().zip(&it.values).flat_map(<[_; 2]>::from);
                format!("{RUN}.dict([{}])", inner.each(in_turn)?)
            }
        })
    }

    fn each<'a>(self, trees: impl Iterator<Item = &'a Expr<'a>>) -> Translated {
        Ok(trees.map(|tree| self.expression(tree)).collect::<Result<Vec<_>, _>>()?.join(", "))
    }

    fn call(self, call: &Call<'_>) -> Translated {
        let arguments = self.arguments(&call.args)?;
        Ok(match call.identify_call() {
            // Only the engine can call these.
            CallType::Function(name @ ("super" | "loop")) => {
                format!("{name}({})", arguments.trim_start_matches(','))
            }
            CallType::Block(name) => format!("self.{name}()"),
            CallType::Function(name) => format!("{RUN}.call({}, {name}{arguments})", quoted(name)),
            CallType::Method(object, name) => {
                format!("{RUN}.method({}, {}{arguments})", quoted(name), self.expression(object)?)
            }
            CallType::Object(callee) => {
                format!("{RUN}.call(\"\", {}{arguments})", self.expression(callee)?)
            }
        })
    }

    /// Each with a comma before it.
    fn arguments(self, arguments: &[CallArg<'_>]) -> Translated {
        let one = |argument: &CallArg<'_>| {
            Ok(match argument {
                CallArg::Pos(tree) => format!(", {}", self.expression(tree)?),
                CallArg::Kwarg(name, tree) => format!(", {name}={}", self.expression(tree)?),
                CallArg::PosSplat(tree) => format!(", *{RUN}.spread({})", self.expression(tree)?),
                CallArg::KwargSplat(tree) => {
                    format!(", **{RUN}.keywords({})", self.expression(tree)?)
                }
            })
        };
        arguments.iter().map(one).collect()
    }
}

fn operator(kind: BinOpKind) -> &'static str {
    match kind {
        BinOpKind::Eq => "==",
        BinOpKind::Ne => "!=",
        BinOpKind::Lt => "<",
        BinOpKind::Lte => "<=",
        BinOpKind::Gt => ">",
        BinOpKind::Gte => ">=",
        BinOpKind::ScAnd => "and",
        BinOpKind::ScOr => "or",
        BinOpKind::Add => "+",
        BinOpKind::Sub => "-",
        BinOpKind::Mul => "*",
        BinOpKind::Div => "/",
        BinOpKind::FloorDiv => "//",
        BinOpKind::Rem => "%",
        BinOpKind::Pow => "**",
        BinOpKind::Concat => "~",
        BinOpKind::In => "in",
    }
}

fn comparison(kind: CompareOpKind) -> &'static str {
    match kind {
        CompareOpKind::Eq => "==",
        CompareOpKind::Ne => "!=",
        CompareOpKind::Lt => "<",
        CompareOpKind::Lte => "<=",
        CompareOpKind::Gt => ">",
        CompareOpKind::Gte => ">=",
        CompareOpKind::In => "in",
        CompareOpKind::NotIn => "not in",
    }
}
