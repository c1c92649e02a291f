//! Sorts a crowd of declarations by the class that each is written for, so that a use of one need
//! not be matched against them all.

use hashbrown::HashMap;

use super::{Shape, Type};
use crate::lang::{Traits, qualify};
use crate::resolve::Decl;
use crate::resolve::cpp::unit::Unit;

/// How many of the first parameters or arguments are tried as the one to sort by.
const MOST_POSITIONS: usize = 4;

/// Types that are the same have the same label. The reverse need not hold.
pub type Label = String;

/// For each position, the labels that are wanted there. With none, anything is.
pub type Labels = Vec<Vec<Label>>;

/// Declarations, by the label of the type that each has at one position.
#[derive(Default)]
pub struct Shelves {
    all: Vec<Decl>,
    position: usize,
    /// Each has indices into `all`.
    by_label: HashMap<Label, Vec<usize>>,
    unlabelled: Vec<usize>,
}

impl Shelves {
    /// `labels_of` gives a declaration's own, of which the most telling position is taken.
    pub fn new(all: Vec<Decl>, labels_of: impl Fn(&Decl) -> Labels) -> Shelves {
        let labels: Vec<Labels> = all.iter().map(labels_of).collect();
        let sorted_at = |position: usize| {
            let mut shelves = Shelves {
                position,
                ..Shelves::default()
            };
            for (index, own) in labels.iter().enumerate() {
                match own.get(position).and_then(|here| here.first()) {
                    Some(label) => shelves.by_label.entry_ref(label).or_default().push(index),
                    None => shelves.unlabelled.push(index),
                }
            }
            shelves
        };

        let tries = (0..MOST_POSITIONS).map(sorted_at);
        let best = tries.max_by_key(|shelves| shelves.by_label.len());
        Shelves {
            all,
            ..best.unwrap_or_default()
        }
    }

    /// Those that may have the wanted labels, in their order.
    ///
    /// The first and the last of all always come too. A scope whose functions do not fit must still
    /// hide those of the scopes around it.
    pub fn fitting(&self, wanted: &Labels) -> Vec<Decl> {
        let wanted = wanted.get(self.position).filter(|here| !here.is_empty());
        let (Some(wanted), Some(last)) = (wanted, self.all.len().checked_sub(1)) else {
            return self.all.clone();
        };

        let mut indices = vec![0, last];
        indices.extend(&self.unlabelled);
        indices.extend(
            wanted
                .iter()
                .filter_map(|label| self.by_label.get(label))
                .flatten(),
        );
        indices.sort_unstable();
        indices.dedup();
        indices
            .into_iter()
            .map(|index| self.all[index].clone())
            .collect()
    }
}

impl Unit<'_> {
    pub fn labels_of(&self, types: &[Type]) -> Labels {
        let first = types.iter().take(MOST_POSITIONS);
        first.map(|of| Vec::from_iter(self.label_of(of))).collect()
    }

    /// `fruit::Pear` for `const Pear *`, `Box<Pear` for `Box<Pear, 4>`, and `4` for that number. A
    /// type that is not surely one of these has none.
    pub fn label_of(&self, of: &Type) -> Option<Label> {
        let core = of.core();
        if !core.confidence().is_proved() {
            return None;
        }

        let name_of = |decl: &Decl| qualify(&self.scope_name(decl), decl.name());
        let is_template =
            |decl: &Decl| !decl.template.is_empty() || decl.is(Traits::SPECIALISATION);
        match &core.shape {
            Shape::Constant(number) => Some(number.to_string()),
            Shape::Enum(decl) => Some(name_of(decl)),
            Shape::Opaque(name) => Some(name.to_string()),
            Shape::Class(class) if !is_template(&class.decl) => Some(name_of(&class.decl)),
            Shape::Class(class) => {
                let first = self.label_of(class.arguments.as_ref()?.first()?)?;
                Some(format!("{}<{first}", name_of(&class.decl)))
            }
            _ => None,
        }
    }
}
