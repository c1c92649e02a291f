//! Puts each frame on a line of the checkout, with what its neighbours say of it.

use std::cmp::Reverse;

use bstr::{BString, ByteSlice};
use hashbrown::HashSet;

use super::finding::{Finder, Found};
use super::frame::{Frame, Function, Sort};
use super::hits::hit_of;
use crate::evidence::{Confidence, Reason};
use crate::lang::Role;
use crate::lang::cpp::keywords::is_shouted;
use crate::relations::{Relations, Towards};
use crate::resolve::{Resolver, Symbol};
use crate::search::FileHits;
use crate::search::ranking::nearness;

#[derive(Clone, Debug)]
pub struct Located {
    pub frame: Frame,
    /// It has one hit. `None` for a frame from outside.
    pub file: Option<FileHits>,
}

/// A trace's frames, each with what it says of itself.
pub struct Findings<'a> {
    resolver: &'a Resolver<'a>,
    frames: &'a [Frame],
    /// There are fewer if the request was cancelled.
    found: Vec<Found>,
}

impl<'a> Findings<'a> {
    pub fn of(resolver: &'a Resolver<'a>, frames: &'a [Frame]) -> Findings<'a> {
        let finder = Finder::new(resolver, frames);
        let wanted = frames
            .iter()
            .take_while(|_| !resolver.cancel.is_cancelled());
        Findings {
            resolver,
            frames,
            found: wanted.map(|frame| finder.find(frame)).collect(),
        }
    }

    /// The files of the frames whose functions are not in doubt.
    fn settled_paths(&self) -> impl Iterator<Item = &BString> {
        self.found
            .iter()
            .filter_map(|found| Some(&found.only_function()?.source().path))
    }

    /// The folder of the architecture that has most of those, as `--prefer` takes it.
    pub fn architecture(&self) -> Option<String> {
        let conventions = &self.resolver.corpus.checkout.conventions;
        let folder_of = |path: &BString| {
            let path = path.to_string();
            let name = format!(
                "/{}/",
                conventions.architecture_of(path.as_bytes())?.as_bstr()
            );
            Some(path[..path.find(&name)? + name.len() - 1].to_owned())
        };

        let mut folders: Vec<String> = self.settled_paths().filter_map(folder_of).collect();
        folders.sort();
        let commonest = folders
            .chunk_by(String::eq)
            .max_by_key(|alike| alike.len())?;
        Some(commonest[0].clone())
    }

    /// Hands over each frame, in order.
    pub fn locate(self, take: &mut dyn FnMut(Located)) {
        let settled: HashSet<BString> = self.settled_paths().cloned().collect();
        let Findings {
            resolver,
            frames,
            mut found,
        } = self;
        let relations = Relations::new(resolver);

        for index in (0..found.len()).take_while(|_| !resolver.cancel.is_cancelled()) {
            rank_by_neighbours(&mut found, index, &settled);
            let callee = callee_of(frames, index).filter(|&callee| callee < found.len());
            if let Some(callee) = callee {
                check_line(&relations, &mut found[index], &frames[callee]);
            }
            let call = callee.and_then(|callee| {
                call_in(
                    &relations,
                    frames[index].sort,
                    &found[index],
                    &frames[callee],
                    &found[callee],
                )
            });

            match (
                &call,
                caller_of(frames, index).and_then(|caller| found.get(caller)),
            ) {
                (Some(call), _) => narrow(&mut found[index], &call.caller),
                (None, Some(caller)) if found[index].functions().len() > 1 => {
                    let call = relations.call_towards(caller.functions(), found[index].functions());
                    call.inspect(|call| narrow(&mut found[index], &call.callee));
                }
                _ => {}
            }

            let frame = frames[index].clone();
            let callee = callee.and_then(|callee| frames[callee].function.as_ref());
            take(Located {
                file: hit_of(&frame, &found[index], call, callee),
                frame,
            });
        }
    }
}

/// The frame that one called. The kernel's guesses stand between the real ones.
fn callee_of(frames: &[Frame], index: usize) -> Option<usize> {
    let callee = match frames[index].sort {
        Sort::Unreliable => index.checked_sub(1)?,
        Sort::Caller => frames[..index]
            .iter()
            .rposition(|frame| frame.sort != Sort::Unreliable)?,
        Sort::CallerOfNext => index + 1,
        Sort::Innermost | Sort::Message => return None,
    };
    (frames.get(callee)?.sort != Sort::Message).then_some(callee)
}

fn caller_of(frames: &[Frame], index: usize) -> Option<usize> {
    let next = (index + 1..frames.len()).find(|&next| frames[next].sort != Sort::Unreliable)?;
    (callee_of(frames, next) == Some(index)).then_some(next)
}

/// Of namesakes that no call tells apart, the likeliest lies near the frames beside it, and else
/// near any other.
fn rank_by_neighbours(found: &mut [Found], index: usize, settled: &HashSet<BString>) {
    let beside = [index.wrapping_sub(1), index + 1]
        .map(|other| Some(found.get(other)?.only_function()?.source().path.clone()));

    if let Found::Function {
        candidates,
        doubt: None,
        ..
    } = &mut found[index]
    {
        candidates.sort_by_cached_key(|symbol| {
            let near = |other: &BString| nearness(other, &symbol.source().path);
            Reverse((
                beside.iter().flatten().map(near).max(),
                settled.iter().map(near).max(),
            ))
        });
    }
}

/// A line has probably moved if it does not name the frame before it, and another line of its
/// function calls that. It can still be right, where it leads there in some other way.
fn check_line(relations: &Relations, found: &mut Found, callee: &Frame) {
    let Found::Line {
        source,
        line,
        function: Some(function),
        doubt: doubt @ None,
    } = found
    else {
        return;
    };
    let Some(name) = callee
        .function
        .as_ref()
        .filter(|callee| callee.is_called_by_name())
        .map(Function::name)
    else {
        return;
    };

    let statement = source.statement_on(*line);
    let words = || {
        source
            .identifiers(statement)
            .filter(|word| source.is_code(word.start))
    };
    if words().any(|word| word.of(&source.text) == name.as_bytes()) {
        return;
    }
    let Some(call) =
        relations.call_by_name(std::slice::from_ref(function), name, &[Role::Call], &[])
    else {
        return;
    };

    let has_call = words().any(|word| source.kind_and_role(word).1 == Role::Call);
    if has_call && !callee.is_inlined {
        *doubt = Some(Reason::CalledElsewhere {
            callee: name.to_owned(),
            line: source.line_of(call.at.start),
        });
    } else {
        *found = Found::Function {
            candidates: vec![function.clone()],
            confidence: Confidence::Proved,
            doubt: Some(Reason::LineMoved(*line)),
        };
    }
}

/// Of namesakes, a call between two frames says which is meant.
fn narrow(found: &mut Found, meant: &Symbol) {
    if let Found::Function { candidates, .. } = found {
        *candidates = vec![meant.clone()];
    }
}

/// Where a frame with no line calls the frame before it.
fn call_in(
    relations: &Relations,
    sort: Sort,
    caller: &Found,
    callee_frame: &Frame,
    callee: &Found,
) -> Option<Towards> {
    let Found::Function { candidates, .. } = caller else {
        return None;
    };

    let function = callee_frame.function.as_ref();
    if function.is_some_and(|function| function.is_lambda) {
        return None;
    }

    let by_name = |roles: &[Role]| {
        relations.call_by_name(candidates, function?.name(), roles, callee.functions())
    };
    let direct = relations
        .direct_call(candidates, callee.functions())
        .or_else(|| by_name(&[Role::Call]));

    // A guess is seldom a caller at all, and is not worth a search.
    if direct.is_some() || sort == Sort::Unreliable {
        return direct;
    }

    match by_name(&[Role::Use]) {
        Some(mention) if is_given_to_macro(&mention) => Some(mention),
        mention => relations
            .call_towards(candidates, callee.functions())
            .or(mention),
    }
}

/// `INDIRECT_CALL(handler, tcp_receive, packet)` only names what it calls.
fn is_given_to_macro(mention: &Towards) -> bool {
    let source = mention.caller.source();
    let statement = source.statement_on(source.line_of(mention.at.start));
    source.identifiers(statement).any(|word| {
        let arguments = source.arguments_after(word);
        is_shouted(word.of(&source.text))
            && arguments.is_some_and(|(brackets, _)| brackets.contains(mention.at.start))
    })
}
