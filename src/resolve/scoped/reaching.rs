//! Which of a variable's assignments can reach a place. It looks at no type.

use super::node::Node;
use crate::lang::grammar::{Form, Part};

pub fn is_loop(node: &Node) -> bool {
    node.form() == Form::Each || node.label() == "loop"
}

/// The targets whose values can reach a place in their own function: the last that surely comes
/// before it, and those between. `None` if any can.
pub fn reaching<'t>(targets: &'t [Node], place: &Node) -> Option<&'t [Node]> {
    let function = |node: &Node| node.scopes().find(|scope| scope.form().is_function());
    if targets
        .iter()
        .any(|target| function(target) != function(place))
    {
        return None;
    }

    let site = |target: &Node| target.whole_pattern().map(|pattern| pattern.owner());
    let is_earlier = |target: &Node| {
        let value = site(target).and_then(|site| site.part(Part::Value));
        value.map_or(target.span().end, |value| {
            value.span().end.max(target.span().end)
        }) <= place.span().start
    };
    // The block that an assignment stands in holds the place too.
    let dominates = |target: &Node| {
        site(target).is_some_and(|site| match site.form() {
            Form::Var | Form::Let | Form::Assign => site
                .ancestors()
                .nth(1)
                .is_some_and(|block| block.holds(place)),
            Form::Each if !site.label().is_empty() => site
                .ancestors()
                .nth(2)
                .is_some_and(|block| block.holds(place)),
            Form::Parameter => true,
            _ => site.holds(place),
        })
    };

    let earlier = targets.iter().rposition(is_earlier)? + 1;
    let first = targets[..earlier].iter().rposition(dominates).unwrap_or(0);

    // In a loop, a later assignment comes round again, unless one stands between.
    let loops = place
        .ancestors()
        .take_while(|node| !node.holds(&targets[first]));
    let outermost = loops.filter(is_loop).last();
    let repeats = |target: &Node| {
        outermost
            .as_ref()
            .is_some_and(|around| around.holds(target))
    };
    let end = targets
        .iter()
        .rposition(repeats)
        .map_or(earlier, |last| earlier.max(last + 1));
    Some(&targets[first..end])
}
