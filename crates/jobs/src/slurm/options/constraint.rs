//! Expressions over node features. Slurm gives `&` no precedence over `|`: it reads left to right.

use super::{ValueError, numbers};

/// The most operators of one expression.
const MAX_OPERATORS: usize = 200;
/// How deep parentheses may nest.
const MAX_DEPTH: usize = 32;

fn too_large() -> ValueError {
    ValueError::TooLarge(format!(
        "the limits are {MAX_OPERATORS} operators and {MAX_DEPTH} levels of parentheses"
    ))
}

#[derive(Clone, Debug)]
pub struct Constraint {
    terms: Vec<FeatureTerm>,
}

#[derive(Clone, Debug)]
pub struct FeatureTerm {
    /// Whether `|` and not `&` joins it to what came before.
    or: bool,
    operand: Operand,
    /// How many of the job's nodes must match it, as in `fat*2`.
    pub count: Option<u64>,
}

#[derive(Clone, Debug)]
enum Operand {
    Feature(String),
    Parentheses(Vec<FeatureTerm>),
    /// `[a|b]`: all nodes match one and the same of these. `[a*2&b*2]`: so many match each.
    Brackets(Vec<FeatureTerm>),
}

/// Says whether a node has a feature.
pub type HasFeature<'a> = &'a dyn Fn(&str) -> bool;

impl Constraint {
    /// Slurm refuses nested parentheses up to 22.05.
    pub fn parse(text: &str, refuses_nesting: bool) -> Result<Self, ValueError> {
        if text.matches(['&', ',', '|']).count() > MAX_OPERATORS {
            return Err(too_large());
        }
        if text.matches('[').count() > 1 {
            return Err("only one pair of brackets is allowed".into());
        }
        let mut parser = ConstraintParser { rest: text, refuses_nesting };
        let terms = parser.terms(0)?;
        match parser.rest {
            "" => Ok(Self { terms }),
            _ => Err("join features with `&` or `|`, and pair every bracket".into()),
        }
    }

    /// Every feature that is named.
    pub fn features(&self) -> Vec<&str> {
        fn collect<'a>(terms: &'a [FeatureTerm], names: &mut Vec<&'a str>) {
            for term in terms {
                match &term.operand {
                    Operand::Feature(name) if names.contains(&name.as_str()) => {}
                    Operand::Feature(name) => names.push(name),
                    Operand::Parentheses(inner) | Operand::Brackets(inner) => collect(inner, names),
                }
            }
        }
        let mut names = Vec::new();
        collect(&self.terms, &mut names);
        names
    }

    fn bracketed(&self) -> &[FeatureTerm] {
        let inner = self.terms.iter().find_map(|term| match &term.operand {
            Operand::Brackets(inner) => Some(inner.as_slice()),
            _ => None,
        });
        inner.unwrap_or_default()
    }

    /// The number of alternatives of which all nodes must match the same one.
    pub fn choices(&self) -> usize {
        self.bracketed().iter().filter(|term| term.count.is_none()).count().max(1)
    }

    /// The terms with a count, and whether each needs nodes of its own.
    pub fn counted(&self) -> (Vec<&FeatureTerm>, bool) {
        let terms = self.terms.iter().chain(self.bracketed());
        let apart = self.bracketed().iter().any(|term| term.count.is_some());
        (terms.filter(|term| term.count.is_some()).collect(), apart)
    }

    pub fn has_counts(&self) -> bool {
        self.terms.iter().chain(self.bracketed().first()).any(|term| term.count.is_some())
    }

    /// Whether a node may be part of the job, given the choice among bracketed alternatives.
    pub fn admits(&self, choice: usize, has: HasFeature<'_>) -> bool {
        // With a count, Slurm fills the rest of the job with any nodes.
        self.has_counts() || evaluate(&self.terms, choice, has)
    }
}

impl FeatureTerm {
    pub fn matches(&self, choice: usize, has: HasFeature<'_>) -> bool {
        match &self.operand {
            Operand::Feature(name) => has(name),
            Operand::Parentheses(inner) => evaluate(inner, choice, has),
            Operand::Brackets(inner) => inner.get(choice).is_none_or(|term| term.matches(0, has)),
        }
    }
}

fn evaluate(terms: &[FeatureTerm], choice: usize, has: HasFeature<'_>) -> bool {
    terms.iter().fold(true, |so_far, term| match term.or {
        true => so_far || term.matches(choice, has),
        false => so_far && term.matches(choice, has),
    })
}

struct ConstraintParser<'a> {
    rest: &'a str,
    refuses_nesting: bool,
}

impl ConstraintParser<'_> {
    fn eat(&mut self, any_of: &[char]) -> bool {
        self.rest.strip_prefix(any_of).map(|rest| self.rest = rest).is_some()
    }

    fn terms(&mut self, depth: usize) -> Result<Vec<FeatureTerm>, ValueError> {
        let mut terms = Vec::new();
        let mut or = false;
        // Slurm ignores an operator at the very end.
        while !self.rest.is_empty() {
            let operand = self.operand(depth)?;
            let count = self.count(depth)?;
            terms.push(FeatureTerm { or, operand, count });
            or = self.eat(&['|']);
            if !or && !self.eat(&['&', ',']) {
                break;
            }
        }
        Ok(terms)
    }

    fn operand(&mut self, depth: usize) -> Result<Operand, ValueError> {
        if self.eat(&['(']) {
            if depth >= MAX_DEPTH {
                return Err(too_large());
            }
            if depth > 0 && self.refuses_nesting {
                return Err("this version of Slurm does not nest parentheses".into());
            }
            let inner = self.terms(depth + 1)?;
            let closed = self.eat(&[')']).then_some(Operand::Parentheses(inner));
            return closed.ok_or("a `(` is never closed".into());
        }
        if self.eat(&['[']) {
            let inner = self.terms(depth)?;
            let fits =
                |pair: &[FeatureTerm]| pair.iter().all(|term| term.count.is_some() != pair[1].or);
            if !inner.windows(2).all(fits) {
                return Err("brackets hold either `a|b`, or `a*2&b*4` with a count on each".into());
            }
            let closed = self.eat(&[']']).then_some(Operand::Brackets(inner));
            return closed.ok_or("a `[` is never closed".into());
        }
        let end =
            self.rest.find(['&', ',', '|', '*', '(', ')', '[', ']']).unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        match name {
            "" => Err("a feature is missing beside an operator".into()),
            _ if name.contains(' ') => Err("a space counts as part of a feature's name".into()),
            _ => Ok(Operand::Feature(name.to_owned())),
        }
    }

    fn count(&mut self, depth: usize) -> Result<Option<u64>, ValueError> {
        if !self.eat(&['*']) {
            return Ok(None);
        }
        let count = numbers::leading(self.rest).filter(|&(count, _)| count > 0 && depth == 0);
        let (count, rest) = count.ok_or("`*` needs a number of nodes, outside any parentheses")?;
        self.rest = rest;
        Ok(Some(count))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::ValueError::{Invalid, TooLarge};
    use super::*;

    /// Whether a node with these one-letter features is admitted under some choice.
    fn admits(text: &str, features: &str) -> bool {
        let constraint = Constraint::parse(text, false).unwrap();
        (0..constraint.choices())
            .any(|choice| constraint.admits(choice, &|name| features.contains(name)))
    }

    #[test]
    fn expressions_run_left_to_right() {
        for (text, features, admitted) in [
            ("a&b", "ab", true),
            ("a,b", "a", false),
            ("a|b&c", "a", false),
            ("c&a|b", "b", true),
            ("a|(b&c)", "a", true),
            ("[a|b]&c", "bc", true),
            ("[(a&c)|b]", "a", false),
            ("a*2", "", true),
        ] {
            assert_eq!(admits(text, features), admitted, "{text}");
        }
    }

    #[test]
    fn malformed_and_oversized_expressions_are_refused() {
        for text in
            ["[a|b", "a)", "a||b", "a | b", "a*0", "(a*2)", "[a&b]", "[a*2|b]", "[a|b]&[c|d]"]
        {
            assert!(matches!(Constraint::parse(text, false), Err(Invalid(_))), "{text}");
        }
        assert!(Constraint::parse("((a))", true).is_err());
        for text in ["(".repeat(99), "a&".repeat(9999)] {
            assert!(matches!(Constraint::parse(&text, false), Err(TooLarge(_))));
        }
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn a_node_with_every_feature_is_admitted(text in r"[abé&|,*2()\[\]]{0,12}") {
            if let Ok(constraint) = Constraint::parse(&text, false) {
                prop_assert!((0..constraint.choices()).all(|choice| constraint.admits(choice, &|_| true)));
            }
        }
    }
}
