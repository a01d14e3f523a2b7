//! The figure that a page should give in place of its own, where a spec leaves no choice.

use spec::{Cluster, published};

use super::value::{TypedValue, Value};

/// Another figure of the spec may be the one that is meant, if the page's is this close to it.
const NEAR_MISS: f64 = 1.1;
/// So may one that is this many times closer than the expected one.
pub const MUCH_CLOSER: f64 = 1.5;

/// What kind of figure it is, which decides whether and how it may be rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// A limit, a quota or a default, of which readers must not expect more.
    Maximum,
    Minimum,
    /// What the spec says of one part, such as the memory of a node.
    Given,
    /// A total or a share, which nobody prints to its last digit.
    Computed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// What the page gives.
    pub typed: TypedValue,
    /// The right value, or upper end of a range. `None` if that is right as it is.
    pub value: Option<Value>,
    /// The right lower end of a range, likewise.
    pub from: Option<Value>,
    pub nature: Nature,
    /// The figure as so many of something, for a page that says `2 × 64`.
    pub product: Option<(u64, Value)>,
    /// Whether the page may well mean another of the spec's figures, such as the usable memory.
    pub is_in_doubt: bool,
    /// The dotted keys of all that it would tell readers of.
    pub keys: Vec<String>,
}

impl Correction {
    pub fn new(typed: TypedValue, value: Value, nature: Nature, keys: Vec<String>) -> Self {
        let (from, product) = (None, None);
        Self { typed, value: Some(value), from, nature, product, is_in_doubt: false, keys }
    }

    /// Takes the first of the figures that a page may give, unless its own points to another.
    pub fn choose(&mut self, figures: &[Value]) {
        let Some(&first) = figures.first() else { return };
        let off = |figure: Value| self.typed.value.ratio_to(figure);
        let is_rival = |&other: &Value| {
            off(other) < off(first)
                && (off(other) <= NEAR_MISS || off(other) * MUCH_CLOSER <= off(first))
        };
        self.is_in_doubt = figures.iter().any(is_rival);
        self.product = self.product.filter(|_| self.value == Some(first));
        self.value = Some(first);
    }

    /// For a page whose figure, `typed`, is the sum for so many nodes.
    pub fn for_nodes(self, nodes: u64, typed: TypedValue) -> Option<Self> {
        let (Some(each @ Value::Count(_)), None) = (self.value, typed.from) else { return None };
        Some(Self { typed, value: Some(each.times(nodes)?), product: None, ..self })
    }

    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        (self.value, self.from) == (other.value, other.from)
    }

    /// Whether it is sure, and tells readers nothing that the spec keeps from them.
    pub fn may_be_made(&self, cluster: &Cluster) -> bool {
        !self.is_in_doubt && !published::conceals(cluster, &self.keys)
    }

    /// Whether a figure, as it is read after a change, is the right one.
    pub fn is_met_by(&self, read: TypedValue) -> bool {
        let Some(right) = self.value.or(self.from) else { return false };
        let read = right.dimension().map_or(Some(read), |it| read.as_answer_in(it));
        let Some(read) = read.map(|it| TypedValue { precision: self.typed.precision, ..it }) else {
            return false;
        };
        let is = |value, right: Option<Value>, typed| match right {
            Some(right) => TypedValue { value, ..read }.agrees_with(right),
            None => value == typed,
        };
        let product = self.product.and_then(|(count, each)| each.times(count));
        let is_from_right = match (read.from, self.typed.from) {
            (Some(from), Some(typed)) => is(from, self.from, typed),
            (from, typed) => from == typed,
        };
        is_from_right
            && (is(read.value, self.value, self.typed.value)
                || product.is_some_and(|all| read.agrees_with(all)))
    }
}
