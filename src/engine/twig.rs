//! What a hit stands for in a tree of calls, classes or files.

use crate::relations::Relation;
use crate::resolve::Target;
use crate::search::{FileHits, Hit, Place};

/// What a hit leads on to, which depends on the tree's relation.
pub struct Twig {
    pub label: String,
    /// Two with the same identity stand for one function, class or file, as far as names can tell.
    pub identity: String,
    /// What to ask about for the next level.
    pub target: Target,
}

impl Twig {
    pub fn of(relation: Relation, file: &FileHits, hit: &Hit) -> Twig {
        match relation {
            Relation::Callers => Twig::to_caller(file, hit),
            Relation::Callees | Relation::Includes => Twig::to_callee(file, hit),
            Relation::Includers => Twig::to_includer(file, hit),
            _ => Twig::to_name(file, hit),
        }
    }

    /// The function around a call.
    fn to_caller(file: &FileHits, hit: &Hit) -> Twig {
        let meaning = hit.meaning.as_deref();
        let function = meaning.and_then(|meaning| meaning.scope.as_deref());
        let qualified = container_of(hit);

        Twig {
            label: match function {
                Some(function) => with_class(function, qualified),
                None => "(outside functions)".to_owned(),
            },
            identity: match qualified {
                Some(qualified) => qualified.to_owned(),
                None => format!("{}:{}", file.path, hit.line),
            },
            target: Target::Around(file.place(hit), hit.text.clone()),
        }
    }

    /// The function that a call leads to, or the file that an `#include` does, where that is known.
    fn to_callee(file: &FileHits, hit: &Hit) -> Twig {
        let mut twig = Twig::to_name(file, hit);
        if let Some(callee) = &hit.leads_to {
            twig.identity.clone_from(&callee.name);
            twig.target = Target::Remembered(callee.place.clone(), callee.text.clone());
        }
        twig
    }

    /// The file with an `#include`.
    fn to_includer(file: &FileHits, hit: &Hit) -> Twig {
        Twig {
            label: file.path.to_string(),
            identity: file.path.to_string(),
            target: Target::Place(Place {
                line: 1,
                ..file.place(hit)
            }),
        }
    }

    /// The name that the hit is on.
    fn to_name(file: &FileHits, hit: &Hit) -> Twig {
        let name = hit.name.as_deref().unwrap_or_default();
        Twig {
            label: name.to_owned(),
            identity: match container_of(hit) {
                Some(container) => format!("{container}::{name}"),
                None => name.to_owned(),
            },
            target: Target::Remembered(file.place(hit), hit.text.clone()),
        }
    }
}

/// The qualified name of what a hit stands in.
fn container_of(hit: &Hit) -> Option<&str> {
    hit.meaning.as_deref()?.container.as_deref()
}

/// A method's name with its class's. Namespaces, which by habit are not in mixed case, are left
/// out: `geo::Circle::area` gives `Circle::area`, and `geo::area` gives `area`.
fn with_class(function: &str, qualified: Option<&str>) -> String {
    let scopes = qualified.and_then(|name| name.strip_suffix(function)?.strip_suffix("::"));
    let owner = scopes.and_then(|scopes| scopes.rsplit("::").next());
    let is_mixed_case =
        |name: &str| name.contains(char::is_uppercase) && name.contains(char::is_lowercase);

    match owner {
        Some(class) if is_mixed_case(class) => format!("{class}::{function}"),
        _ => function.to_owned(),
    }
}
