//! Which definitions of a macro can be in force at a place, and what a call expands to.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

use super::arms::{self, Demand};
use super::{Line, Moment, Point, Preprocessor, Reading};
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::{self, Truth};
use crate::lang::cpp::expand::{self, Expansion, Macro};
use crate::lang::{Kind, Span};
use crate::resolve::Decl;
use crate::resolve::catalogue::Brief;
use crate::source::Source;

/// A `#define`, and whether it is the one in force.
#[derive(Clone)]
pub struct InForce {
    pub decl: Decl,
    pub truth: Truth,
}

/// What the text before a line has done to a macro.
pub(super) struct History {
    /// The latest first.
    pub in_force: Vec<InForce>,
    /// Whether no `#define` or `#undef` was read, so that it is as the build made it.
    pub is_untouched: Truth,
    /// The line's own file defines it further down.
    pub is_defined_later: bool,
}

impl History {
    pub fn is_settled(&self) -> bool {
        self.is_untouched == Truth::Off
            && self
                .in_force
                .iter()
                .all(|definition| definition.truth == Truth::On)
    }
}

/// A `#define`, or with no declaration an `#undef`.
struct Event {
    source: Arc<Source>,
    offset: u32,
    definition: Option<Decl>,
    moment: Moment,
    /// Whether its file has been read.
    is_read: Truth,
}

/// Which builds a history covers.
#[derive(Clone, Copy, PartialEq)]
enum Builds {
    Likeliest,
    All,
}

/// The place that a history leads up to.
struct Present {
    line: Line,
    moment: Moment,
    builds: Builds,
}

pub fn parsed(definition: &Decl) -> Macro {
    Macro::new(
        definition.text(definition.parameters),
        definition.text(definition.body),
    )
}

impl Reading<'_> {
    /// A macro's history in the files of the likeliest build. Others cannot change which way a
    /// condition leans, only whether it is known.
    pub(super) fn likely_history(&self, name: &str, line: Line) -> History {
        let moment = self.sight.likely_moment(line).unwrap_or_else(Moment::end);
        let mut history = self.history(
            name,
            &Present {
                line,
                moment,
                builds: Builds::Likeliest,
            },
        );

        if !history.in_force.is_empty() && self.may_be_undone_unseen(name) {
            for definition in &mut history.in_force {
                definition.truth = definition.truth.unsure();
            }
        }
        history
    }

    /// Whether a file that the likeliest build is not known to read may define a macro.
    pub(super) fn may_be_defined_unseen(&self, name: &str) -> bool {
        let resolver = self.resolver;
        let is_macro = |_: RowId, found: Brief| found.kind == Kind::Macro;
        let is_unread_header = |&row: &RowId| {
            let file = resolver.indexed(row);
            !self.sight.is_likely_read(row) && file.language().is_included_by_habit(file.path())
        };
        let has_unread_annexed = self.sight.unlikely.has_annexed();
        if self.sight.has_missing_headers
            || has_unread_annexed
            || resolver
                .macro_homes(name)
                .is_some_and(|homes| homes.iter().any(is_unread_header))
        {
            return true;
        }

        let locator = self.context.locator(resolver);
        let closures = self
            .sight
            .system_headers
            .iter()
            .map(|&header| locator.closure(header));
        let Some(closures) = closures.collect::<Option<Vec<_>>>() else {
            return true;
        };
        let is_unread = |row: RowId| {
            !self.sight.is_likely_read(row) && closures.iter().any(|rows| rows.contains(&row))
        };
        !resolver
            .annexed_declaring(name, is_unread, is_macro)
            .is_empty()
    }

    fn may_be_undone_unseen(&self, name: &str) -> bool {
        let is_unread_header = |&row: &RowId| {
            !self.sight.is_likely_read(row) && self.resolver.indexed(row).language().is_header()
        };
        self.sight.has_unlikely_files()
            && self
                .resolver
                .files_with(Vocabulary::Undefined, name.as_bytes())
                .iter()
                .any(is_unread_header)
    }

    fn history(&self, name: &str, present: &Present) -> History {
        let mut history = History {
            in_force: Vec::new(),
            is_untouched: Truth::On,
            is_defined_later: false,
        };
        let mut events = Vec::new();
        for source in self.files_touching(name, present) {
            history.is_defined_later |= self.add_events(&source, name, present, &mut events);
        }
        self.add_undoing_by_other_readings(name, present, &mut events);
        events.sort_by(|one, other| other.moment.cmp(&one.moment));

        // The latest event that happens decides. An earlier one counts as far as none after it
        // does.
        for event in events {
            if history.is_untouched == Truth::Off {
                break;
            }

            let happens = event.is_read.min(self.arms_of(&event, present));
            if let Some(decl) = event.definition.filter(|_| happens > Truth::Off) {
                history.in_force.push(InForce {
                    decl,
                    truth: happens.min(history.is_untouched),
                });
            }
            history.is_untouched = history.is_untouched.min(!happens);
        }
        history
    }

    /// The files in sight that define a macro or undefine it.
    fn files_touching(&self, name: &str, present: &Present) -> Vec<Arc<Source>> {
        let resolver = self.resolver;
        let is_in_sight = |row: RowId| match present.builds {
            _ if Some(row) == present.line.row => true,
            Builds::Likeliest => self.sight.is_likely_read(row),
            Builds::All => self.sight.reads(resolver, row) > Truth::Off,
        };

        let homes = resolver.macro_homes(name).unwrap_or_default();
        let mut rows: Vec<RowId> = homes
            .iter()
            .copied()
            .filter(|&row| is_in_sight(row))
            .collect();
        let is_macro = |_: RowId, found: Brief| found.kind == Kind::Macro;
        rows.extend(self.sight.annexed_declaring(resolver, name, is_macro));

        let own = [&self.context.origin, self.context.root()];
        let is_defined =
            !rows.is_empty() || own.iter().any(|source| !source.named(name).is_empty());
        if !is_defined && !own.iter().any(|source| !source.undefs(name).is_empty()) {
            return Vec::new();
        }

        let undoing = resolver.files_with(Vocabulary::Undefined, name.as_bytes());
        rows.extend(undoing.iter().copied().filter(|&row| is_in_sight(row)));
        rows.extend(self.sight.annexed_undefining(resolver, name));
        rows.sort_by_key(|&row| resolver.path(row));
        rows.dedup();

        // The asking file is taken as it is now, whatever the index says.
        let others = rows
            .into_iter()
            .filter(|&row| !self.context.owns(row))
            .filter_map(|row| resolver.source(row));
        let mut sources: Vec<Arc<Source>> = own.into_iter().cloned().chain(others).collect();
        sources.dedup_by_key(|source| source.file);
        sources
    }

    /// Adds a file's events up to the present. Returns whether it is the present's own file, and
    /// defines the macro later.
    fn add_events(
        &self,
        source: &Arc<Source>,
        name: &str,
        present: &Present,
        events: &mut Vec<Event>,
    ) -> bool {
        let row = self.resolver.row_of(source.file);
        let is_own_file = row == present.line.row;
        let is_read = match row {
            Some(row) if !is_own_file && self.sight.is_likely_read(row) => {
                self.sight.has_read(row, &present.moment)
            }
            Some(_) if !is_own_file => Truth::LikelyOff,
            _ => Truth::On,
        };

        let present_offset = source
            .line(present.line.number)
            .map_or(u32::MAX, |line| line.start);
        let mut is_defined_later = false;

        for (offset, definition) in directives(source, name, is_own_file.then_some(present_offset))
        {
            let line = Line {
                row,
                number: source.line_of(offset),
            };
            let moment = match (self.moment_of(line, present), is_own_file) {
                (Some(moment), _) => moment,
                (None, true) => Moment::at_end(line.number),
                (None, false) => continue,
            };

            let is_past = if is_own_file {
                line.number < present.line.number
            } else {
                moment < present.moment
            };
            is_defined_later |= is_own_file && !is_past && definition.is_some();
            if is_past {
                events.push(Event {
                    source: source.clone(),
                    offset,
                    definition,
                    moment,
                    is_read,
                });
            }
        }
        is_defined_later
    }

    /// A fragment that ends with `#undef ROW` has done so at each earlier place that includes it.
    fn add_undoing_by_other_readings(
        &self,
        name: &str,
        present: &Present,
        events: &mut Vec<Event>,
    ) {
        let fragment = &self.context.origin;
        let mut earlier = self
            .sight
            .ends_of_other_readings()
            .filter(|moment| *moment < present.moment)
            .peekable();
        let Some(undone) = earlier.peek().and_then(|_| fragment.undefs(name).last()) else {
            return;
        };

        events.extend(earlier.map(|moment| Event {
            source: fragment.clone(),
            offset: undone.start,
            definition: None,
            moment,
            is_read: Truth::On,
        }));
    }

    fn moment_of(&self, line: Line, present: &Present) -> Option<Moment> {
        match present.builds {
            Builds::Likeliest => self.sight.likely_moment(line),
            Builds::All => self.sight.moment(self.resolver, line),
        }
    }

    fn arms_of(&self, event: &Event, present: &Present) -> Truth {
        let source = &event.source;
        let is_own_file = self.resolver.row_of(source.file) == present.line.row;
        let given = source
            .line(present.line.number)
            .filter(|_| is_own_file)
            .map(|line| line.start);

        match arms::demand(
            Point {
                source,
                offset: event.offset,
            },
            given,
        ) {
            Demand::Settled(truth) => truth,
            Demand::Tests(tests) => self.meets(source, &tests),
        }
    }
}

/// A file's `#define`s of a name, and with no declaration its `#undef`s, each with its offset.
///
/// Seen from an offset in the file itself, most do not matter: those before one that stands under
/// no `#if`, and all but the next `#define` after the offset.
fn directives(
    source: &Arc<Source>,
    name: &str,
    seen_from: Option<u32>,
) -> Vec<(u32, Option<Decl>)> {
    let defined = |span: Span| {
        let all = source
            .named_within(name, span)
            .iter()
            .map(|&index| Decl::new(source, index));
        all.filter(|decl| decl.kind == Kind::Macro)
            .map(|decl| (decl.at.start, Some(decl)))
    };
    let undefs = source.undefs(name);
    let undone = |at: &Span| (at.start, None);

    let Some(offset) = seen_from else {
        return defined(source.all())
            .chain(undefs.iter().map(undone))
            .collect();
    };

    let earlier_undefs = &undefs[..undefs.partition_point(|at| at.start < offset)];
    let mut found = up_to_unconditional(
        source,
        defined(Span {
            start: 0,
            end: offset,
        })
        .rev(),
    );
    found.extend(up_to_unconditional(
        source,
        earlier_undefs.iter().rev().map(undone),
    ));
    found.extend(
        defined(Span {
            start: offset,
            end: u32::MAX,
        })
        .next(),
    );
    found
}

fn up_to_unconditional(
    source: &Source,
    latest_first: impl Iterator<Item = (u32, Option<Decl>)>,
) -> Vec<(u32, Option<Decl>)> {
    let mut kept = Vec::new();
    for (offset, definition) in latest_first {
        kept.push((offset, definition));
        if conditions::arm_around(source.outline(), offset).is_none() {
            break;
        }
    }
    kept
}

impl Preprocessor<'_> {
    /// The definitions of a macro that can be in force at a place, the likeliest first.
    pub fn macros_at(&self, name: &str, point: Point) -> Vec<InForce> {
        let is_macro = |_: RowId, found: Brief| found.kind == Kind::Macro;
        let is_ever_defined = point.source.defines_macro(name)
            || self.resolver.has_macro(name)
            || !self.annexed_declaring(name, is_macro).is_empty();
        if !is_ever_defined || self.has_plainly_none(name, point) {
            return Vec::new();
        }

        let mut found = self.reading(|reading| {
            let line = reading.line_of(point);
            let moment = reading
                .sight
                .moment(self.resolver, line)
                .unwrap_or_else(Moment::end);
            let here = reading
                .history(
                    name,
                    &Present {
                        line,
                        moment,
                        builds: Builds::All,
                    },
                )
                .in_force;
            if !here.is_empty() || !is_in_macro(point) {
                return here;
            }

            // A macro's body is expanded later, when macros further down are in force too.
            let line = Line {
                number: u32::MAX,
                ..line
            };
            reading
                .history(
                    name,
                    &Present {
                        line,
                        moment: Moment::end(),
                        builds: Builds::All,
                    },
                )
                .in_force
        });

        // The latest comes first, as it replaces the others. Of unlikely arms, the first does.
        let mut unlikely: Vec<_> = found
            .extract_if(.., |definition| !definition.truth.is_likely())
            .collect();
        unlikely.reverse();
        found.extend(unlikely);

        found.sort_by_cached_key(|definition| {
            (
                self.is_foreign(&definition.decl.source.path),
                !definition.truth,
            )
        });
        found
    }

    /// Whether no file that defines a macro can be read. Many a member's name is a macro somewhere.
    fn has_plainly_none(&self, name: &str, point: Point) -> bool {
        let Some(plainly) = self.plainly() else {
            return false;
        };
        let homes = self.resolver.macro_homes(name).unwrap_or_default();
        !point.source.defines_macro(name)
            && !self.context.origin.defines_macro(name)
            && homes.iter().all(|&row| plainly.never_reads(row))
    }

    /// Expands some text. Macros are looked for at each of the `points` in turn: the rows of a
    /// fragment take them from the file that includes it, and then from their own.
    pub fn expand(&self, text: &[u8], points: &[Point], levels: usize) -> (Expansion, Truth) {
        self.expand_some(text, points, |_| false, levels)
    }

    /// Expands some text, and leaves the calls of some macros as they are.
    pub fn expand_but(
        &self,
        text: &[u8],
        point: Point,
        is_kept: fn(&[u8]) -> bool,
        levels: usize,
    ) -> Expansion {
        self.expand_some(text, &[point], is_kept, levels).0
    }

    fn expand_some(
        &self,
        text: &[u8],
        points: &[Point],
        is_kept: fn(&[u8]) -> bool,
        levels: usize,
    ) -> (Expansion, Truth) {
        let known: RefCell<HashMap<String, Option<Rc<Macro>>>> = RefCell::default();
        let is_exact = Cell::new(Truth::On);

        let read = |name: &str| {
            if is_kept(name.as_bytes()) {
                return None;
            }

            let in_force = points
                .iter()
                .map(|&point| self.macros_at(name, point))
                .find(|found| !found.is_empty())?;
            if in_force.len() > 1 || !in_force[0].truth.is_likely() {
                is_exact.set(Truth::LikelyOn);
            }
            Some(Rc::new(parsed(&in_force[0].decl)))
        };
        let macros = |name: &str| {
            known
                .borrow_mut()
                .entry_ref(name)
                .or_insert_with(|| read(name))
                .clone()
        };

        let expansion = expand::expand(expand::pieces(text), &macros, levels);
        (expansion, is_exact.get())
    }
}

pub fn is_in_macro(point: Point) -> bool {
    let innermost = point.source.around(point.offset).next();
    innermost.is_some_and(|(_, found)| found.kind == Kind::Macro)
}
