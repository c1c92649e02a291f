//! A fragment, such as a list of X-macro rows, is read anew at each place that includes it. A name
//! in it has a meaning for each of those.

use std::sync::Arc;

use super::preprocessor::includes::{self, Host, is_fragment};
use super::unit::Unit;
use crate::checkout::file_name;
use crate::evidence::{Doubt, Reason};
use crate::lang::{Kind, Span};
use crate::resolve::semantics::Resolution;
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Answer, Resolver, Symbol};
use crate::source::Source;

/// The most places that a fragment is read from.
const MOST_HOSTS: usize = 100;

/// Adds to what a name means at the nearest `#include` of its file what it means at the others.
pub fn with_other_hosts<'r>(
    resolver: &'r Resolver<'r>,
    source: &Arc<Source>,
    at: Span,
    nearest: Resolution,
) -> Resolution {
    if !is_fragment(resolver.conventions(), &source.path) {
        return nearest;
    }
    let hosts = hosts_of(resolver, source);
    let [first, others @ ..] = &hosts[..] else {
        return nearest;
    };
    if is_the_same_for_all(&nearest, first) {
        return nearest;
    }

    let read_from = |host: &Host| {
        let unit = Unit::hosted(resolver, source, at.start, host);
        resolver.ask(|| unit.resolve(at))
    };
    let others = others
        .iter()
        .take_while(|_| !resolver.cancel.is_cancelled());
    others.filter_map(read_from).fold(nearest, either)
}

/// The units that read a place: its file's own, or for a fragment one for each host.
pub fn units_reading<'r>(
    resolver: &'r Resolver<'r>,
    source: &Arc<Source>,
    offset: u32,
) -> Vec<Unit<'r>> {
    let hosts = if is_fragment(resolver.conventions(), &source.path) {
        hosts_of(resolver, source)
    } else {
        Arc::default()
    };
    if hosts.is_empty() {
        return vec![Unit::at(resolver, source, offset)];
    }

    let hosted = |host: &Host| Unit::hosted(resolver, source, offset, host);
    hosts.iter().map(hosted).collect()
}

fn hosts_of(resolver: &Resolver, source: &Source) -> Arc<[Host]> {
    resolver.cpp.hosts.read(&source.file, || {
        let mut hosts: Vec<Host> = includes::hosts(resolver, source).collect();
        let name = String::from_utf8_lossy(file_name(&source.path));
        resolver.keep_first(&mut hosts, MOST_HOSTS, &name);
        hosts.into()
    })
}

/// A macro differs from host to host, and so does what a host declares itself. What the fragment or
/// a header declares does not.
fn is_the_same_for_all(resolution: &Resolution, host: &Host) -> bool {
    let is_hosts_own =
        |symbol: &Symbol| symbol.kind() == Kind::Macro || symbol.source().file == host.source.file;

    match resolution {
        Resolution::Found(answer) => !answer.symbols.iter().any(is_hosts_own),
        Resolution::Outside(_) => true,
        Resolution::Open(_) => false,
    }
}

/// The meanings that two hosts give a name. One that gives it none does not count.
fn either(one: Resolution, other: Resolution) -> Resolution {
    let (one, other) = match (one, other) {
        (Resolution::Found(one), Resolution::Found(other)) => (one, other),
        (_, found @ Resolution::Found(_)) => return found,
        (one, _) => return one,
    };

    let mut symbols = [&one.symbols[..], &other.symbols[..]].concat();
    keep_distinct(&mut symbols, |symbol| symbol);
    if symbols.len() == one.symbols.len() {
        return Resolution::Found(one);
    }

    let confidence = one
        .confidence()
        .and(other.confidence())
        .doubting(Doubt::Host);
    Resolution::Found(Answer::new(
        symbols,
        confidence,
        Reason::Doubted(Doubt::Host),
    ))
}
