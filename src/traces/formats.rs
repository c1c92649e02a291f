//! What one line of each tool's trace says. The line has lost its timestamp, and is whole.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::frame::{Frame, Function, Sort};
use crate::lang::Language;
use crate::resolve::places_in;
use crate::search::Place;

/// A regular expression that is compiled when it is first needed.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

/// The first that fits a line reads it.
const FORMATS: [fn(&str) -> Option<Frame>; 12] = [
    python,
    java,
    valgrind,
    lldb,
    numbered,
    rust,
    go,
    node,
    unsymbolised,
    perf,
    glibc,
    linker,
];

/// One frame as a rule, and several where the kernel's decoder lists what was inlined.
pub fn frames_on(line: &str) -> Vec<Frame> {
    let line = line.trim();
    let mut frames = match FORMATS.iter().find_map(|format| format(line)) {
        Some(frame) => vec![frame],
        None => kernel(line)
            .or_else(|| Some(vec![message(line)?]))
            .unwrap_or_default(),
    };

    for frame in &mut frames {
        frame.text = line.to_owned();
    }
    frames
}

/// Whether a line starts as a frame does, and so is not the end of the one before.
pub fn opens_frame(line: &str) -> bool {
    let openings =
        pattern!(r#"^\s*(#\d+ |(\* )?frame #|(at|by) |File "|\d+: |\d+ +\S+ +0x|[0-9a-f]{4,} \S)"#);
    openings.is_match(line)
}

/// `at src/main.rs:5:19`, or Go's `/src/main.go:8 +0x1a`.
pub fn is_bare_place(line: &str) -> bool {
    pattern!(r"^\s*(at )?[^\s()]+:\d+(:\d+)?( \+0x[0-9a-f]+.*)?\s*$").is_match(line)
}

/// `a.c`, `a.c:2` or `a.c:2:5`.
fn place(text: &str) -> Option<Place> {
    let found = pattern!(r"^(?:file://)?(.+?)(?::(\d+)(?::(\d+))?)?$").captures(text.trim())?;
    let number = |group: usize| {
        found
            .get(group)
            .and_then(|digits| digits.as_str().parse().ok())
            .unwrap_or(0)
    };
    (!found[1].starts_with(['?', '<'])).then(|| Place {
        path: found[1].replace('\\', "/").into(),
        line: number(2),
        column: number(3),
    })
}

fn group<'t>(found: &Captures<'t>, index: usize) -> Option<&'t str> {
    found.get(index).map(|text| text.as_str())
}

/// `File "/app/cook.py", line 10, in scale`
fn python(line: &str) -> Option<Frame> {
    let found = pattern!(r#"^[|E ]*File "(.+)", line (\d+),?(?: in (\S+))?"#).captures(line)?;
    let name = group(&found, 3).unwrap_or_default();
    Some(Frame {
        sort: Sort::CallerOfNext,
        function: Function::written(&[name]),
        remark: name.starts_with('<').then(|| name.to_owned()),
        place: place(&format!("{}:{}", &found[1], &found[2]))
            .filter(|_| !found[1].starts_with('<')),
        language: Some("python"),
        ..Frame::default()
    })
}

/// `at java.base/shop.Till$Drawer.<init>(Till.java:8)`. The package gives the file's folders.
fn java(line: &str) -> Option<Frame> {
    let shape = pattern!(
        r"^at (?:\S*/)?((?:[\w$]+\.)*)([\w$]+)\.([\w$<>-]+)\((?:([\w$]+\.\w+)(:\d+)?|[A-Z][\w ]+)\)"
    );
    let found = shape.captures(line)?;
    let mut parts: Vec<&str> = found[2]
        .split('$')
        .filter(|class| class.starts_with(char::is_alphabetic))
        .collect();

    let method = &found[3];
    let of_lambda = method
        .strip_prefix("lambda$")
        .and_then(|rest| rest.split('$').next());
    let name = match of_lambda.unwrap_or(method) {
        "<init>" | "new" => parts.last().copied().unwrap_or_default(),
        "static" | "null" => "",
        name => name,
    };
    parts.push(name);

    let folders = found[1].replace('.', "/");
    let file = group(&found, 4).map_or_else(|| format!("{}.java", parts[0]), str::to_owned);
    Some(Frame {
        function: Function::written(&parts).map(|function| Function {
            is_lambda: of_lambda.is_some(),
            ..function
        }),
        place: place(&format!(
            "{folders}{file}{}",
            group(&found, 5).unwrap_or_default()
        )),
        language: Some("java"),
        ..Frame::default()
    })
}

/// `by 0x10A7EA: consult (ledger.cpp:17)`, or `… (in /usr/lib/libc.so.6)`.
fn valgrind(line: &str) -> Option<Frame> {
    let found = pattern!(r"^(at|by) 0x[0-9A-Fa-f]+: (.+?)(?: \((?:in (.+)|([^()]+:\d+))\))?$")
        .captures(line)?;
    Some(Frame {
        sort: if &found[1] == "at" {
            Sort::Innermost
        } else {
            Sort::Caller
        },
        function: Function::linked(&found[2]).filter(|_| !found[2].starts_with('(')),
        module: group(&found, 3).map(str::to_owned),
        place: group(&found, 4).and_then(place),
        ..Frame::default()
    })
}

/// ``frame #1: 0x5608 books`post(int) [inlined] consult(entry=0x0) at ledger.cpp:17:19``
fn lldb(line: &str) -> Option<Frame> {
    let shape = pattern!(concat!(
        r"^(?:\* )?frame #(\d+): (?:0x[0-9a-f]+ ?)?(?:([^`]+)`)?",
        r"(.*?)(?: \[(?:opt|inlined|artificial)\])*$",
    ));
    let found = shape.captures(line)?;
    let innermost = found[3].rsplit(" [inlined] ").next()?;
    Some(Frame {
        module: group(&found, 2).map(str::to_owned),
        ..native(&found[1], innermost)
    })
}

/// gdb's `#3 0x647e in close_day (book=...) at main.cpp:12`, a sanitizer's
/// `#3 0x647e in close_day(Book&) /src/main.cpp:12:15`, and LLVM's, which has no `in`.
fn numbered(line: &str) -> Option<Frame> {
    let found = pattern!(r"^#(\d+) +(0x[0-9a-f]+ *)?(?:in )?(.*)$").captures(line)?;
    let frame = native(&found[1], &found[3]);

    // `#1 fan of tables` is a sentence.
    let is_frame = found.get(2).is_some()
        || frame.place.is_some()
        || frame.module.is_some()
        || found[3].contains(['(', '<']);
    is_frame.then_some(frame)
}

/// `12  clang  0x5581c2a3 llvm::Pass::run() + 52`, from LLVM with no symbolizer, and from macOS.
fn unsymbolised(line: &str) -> Option<Frame> {
    let found =
        pattern!(r"^(\d+) +(\S+)\s+0x[0-9a-f]+ ?(.*?)(?: \((\S+:\d+)\))?$").captures(line)?;
    Some(Frame {
        module: Some(found[2].to_owned()),
        place: group(&found, 4).and_then(place),
        ..native(&found[1], &found[3])
    })
}

/// What follows a frame's number and address: a function, and then its place or its module.
fn native(number: &str, text: &str) -> Frame {
    let text = pattern!(r" \(BuildId: \w+\)$").replace(text, "");
    let mut rest = text.trim();
    let mut cut = |ending: &Regex| {
        let found = ending.captures(rest)?;
        rest = &rest[..found.get_match().start()];
        found
            .iter()
            .skip(1)
            .flatten()
            .next()
            .map(|part| part.as_str())
    };

    let module = cut(pattern!(
        r"(?:^| )\(([^()]+?)(?::\w+)?\+0x[0-9a-f]+\)$| from (/.+)$"
    ));
    let written = cut(pattern!(
        r" at ([^=()]+:\d+)$| (/[^=()]+:\d+|\S+:\d+|<null>|/\S+\.\w+)$"
    ));

    // A debugger shows the arguments' values, which say nothing of their types.
    cut(pattern!(
        r"( ?\(\w+(?:@entry)?=.*| \((?:\.\.\.)?\)| \+ \d+)$"
    ));

    // lldb puts those of `operator()` between its brackets.
    let name = pattern!(r"\boperator$").replace(rest, "operator()");
    Frame {
        sort: if number == "0" {
            Sort::Innermost
        } else {
            Sort::Caller
        },
        function: Function::linked(&name).filter(|_| !name.starts_with("<signal")),
        place: written.and_then(place),
        module: module.map(str::to_owned),
        ..Frame::default()
    }
}

/// `5: 0x5576c8e1 - tide::height_at::h904d125b at ./src/tide.rs:16:24`
fn rust(line: &str) -> Option<Frame> {
    let found =
        pattern!(r"^(\d+): +(?:0x[0-9a-f]+ - )?(<.+?|[\w\[\]]+::.+?|\w+)(?: at (.+:\d+))?$")
            .captures(line)?;
    let is_frame = found[2].contains("::") || found.get(3).is_some() || line.contains(" - ");
    is_frame.then(|| Frame {
        sort: if &found[1] == "0" {
            Sort::Innermost
        } else {
            Sort::Caller
        },
        function: Function::linked(&found[2]),
        language: found[2].contains("::").then_some("rust"),
        place: group(&found, 3).and_then(place),
        ..Frame::default()
    })
}

/// `example.org/depot/stock.(*Shelf).Take(0x2) /src/stock/shelf.go:8 +0x1a`
fn go(line: &str) -> Option<Frame> {
    let shape = pattern!(
        r"^(?:created by )?(?:\S*/)?(\S+?)(?:\([^()]*\))?(?: in goroutine \d+)? (\S+\.(?:go|s):\d+)(?: \+0x.*)?$"
    );
    let found = shape.captures(line)?;

    // `main.main.func1.2` is a closure in `main`.
    let name = pattern!(r"[(*)]|\[\.\.\.\]").replace_all(&found[1], "");
    let own = pattern!(r"(\.(func|gowrap|deferwrap)?\d+)+$").replace(&name, "");
    let parts: Vec<&str> = own.split('.').collect();
    Some(Frame {
        function: Function::written(&parts).map(|function| Function {
            is_lambda: own != name,
            ..function
        }),
        place: place(&found[2]),
        language: Some("go"),
        ..Frame::default()
    })
}

/// `at async Router.handle [as get] (/app/route.js:3:24)`, or `at /app/route.js:3:38`.
fn node(line: &str) -> Option<Frame> {
    let found = pattern!(
        r"^at (?:async )?(?:(new )?(\S+)(?: \[as \S+\])? \((.+)\)|(\S+:\d+:\d+))(?: \{)?$"
    )
    .captures(line)?;
    let mut parts: Vec<&str> = group(&found, 2).unwrap_or_default().split('.').collect();
    if found.get(1).is_some() {
        parts.push("constructor");
    }

    // The engine's own frames have no file, and must not be looked for by their names.
    let written = group(&found, 3).or(group(&found, 4))?;
    let own_place = place(written).filter(|place| place.line > 0 && !written.starts_with("node:"));
    let function = Function::written(&parts).filter(|_| own_place.is_some());
    Some(Frame {
        remark: function
            .is_none()
            .then(|| group(&found, 2).unwrap_or("<anonymous>").to_owned()),
        function,
        place: own_place,
        ..Frame::default()
    })
}

/// `perf script`'s `17d9 books::post+0x61 (/build/books)`, and `perf report`'s `4.2% books books [.] post`.
fn perf(line: &str) -> Option<Frame> {
    if let Some(found) = pattern!(r"^[\d.]+%.* (\S+) +\[[.k]\] (.+)$").captures(line) {
        return Some(Frame {
            sort: Sort::Innermost,
            function: Function::linked(&found[2]),
            module: Some(found[1].to_owned()),
            ..Frame::default()
        });
    }

    let shape = pattern!(
        r"^[0-9a-f]{3,16} (.+?)(?:\+0x[0-9a-f]+)? \(([/\[][^()]*|inlined)\)(?: (\S+:\d+))?$"
    );
    let found = shape.captures(line)?;
    Some(Frame {
        function: Function::linked(&found[1]),
        module: Some(found[2].to_owned()),
        place: group(&found, 3).and_then(place),
        ..Frame::default()
    })
}

/// `backtrace_symbols`'s `./books(_ZN5books4postEl+0x61)[0x55915a90]`
fn glibc(line: &str) -> Option<Frame> {
    let found = pattern!(r"(\S+)\((\S*)\+0x[0-9a-f]+\) ?\[0x[0-9a-f]+\]$").captures(line)?;
    Some(Frame {
        function: Function::linked(&found[2]),
        module: Some(found[1].to_owned()),
        ..Frame::default()
    })
}

/// The complaints of GNU's linker, LLVM's and Apple's, and of the kernel's `modpost`.
fn linker(line: &str) -> Option<Frame> {
    let complaints = pattern!(concat!(
        r"(undefined reference to|multiple definition of) [`‘'](.+?)['’](?:;|$| follow)",
        r"|((?:undefined|duplicate)(?: hidden)? symbol):? '?(.+?)(?:' in:)?$",
        r#"|^"(?:_)?(.+)", (referenced from):$"#,
        r#"|modpost: "(\w+)" \[.*\] (undefined)!"#,
    ));
    let found = complaints.captures(line)?;
    let name = [2, 4, 5, 7]
        .into_iter()
        .find_map(|index| group(&found, index))?;
    let complaint = group(&found, 1)
        .or(group(&found, 3))
        .unwrap_or("undefined symbol");

    let function = Function::linked(name)?;
    Some(Frame {
        sort: Sort::Message,
        remark: Some(format!("{complaint} {}", function.qualified)),
        function: Some(function),
        place: message(&line[..found.get_match().start()]).and_then(|before| before.place),
        ..Frame::default()
    })
}

/// `? vfs_write+0x244/0x400 [ext4] fs/read_write.c:584`, syzbot's `call_write fs/a.h:12 [inline]`, and
/// the decoder's `vfs_write (./include/linux/fs.h:2205 fs/read_write.c:584)`.
fn kernel(line: &str) -> Option<Vec<Frame>> {
    let with_offset = pattern!(
        r"(?:^|[ :(])(\? )?([A-Za-z_][\w.]*)\+0x[0-9a-f]+/0x[0-9a-f]+(?: \[\w+\])?((?: \S+:\d+)*)"
    );
    let inlined = pattern!(
        r"^(?:RIP: \w+:|pc : |lr : )?(\? )?([A-Za-z_][\w.]*)( \S+\.[chS]:\d+) \[inline\]$"
    );
    let decoded = pattern!(
        r"^(?:RIP: \w+:|pc : |lr : )?(\? )?([A-Za-z_][\w.]*) \((\S+\.[chS]:\d+.*)\)(?: \w+)?$"
    );
    let found = [with_offset, inlined, decoded]
        .into_iter()
        .find_map(|shape| shape.captures(line))?;

    // `WARNING: CPU: 0 PID: 1 at mm/slub.c:408 kfree+0x1c/0x90`
    let before = &line[..found.get(2)?.start()];
    let of_heading = message(before).and_then(|heading| heading.place);
    let mut places: Vec<Place> = found[3]
        .split(' ')
        .filter_map(place)
        .filter(|place| place.line > 0)
        .collect();

    let sort = match before.trim_start() {
        _ if found.get(1).is_some() => Sort::Unreliable,
        start
            if ["RIP", "pc :", "NIP", "epc", "BUG", "WARNING", "PC is"]
                .iter()
                .any(|word| start.starts_with(word)) =>
        {
            Sort::Innermost
        }
        _ => Sort::Caller,
    };
    let module = pattern!(r"/0x[0-9a-f]+(?: \S+:\d+)* \[(\w+)[\] ]|\) (\w+)$")
        .captures(line)
        .and_then(|found| Some(group(&found, 1).or(group(&found, 2))?.to_owned()));
    let own = Frame {
        sort,
        function: Function::linked(&found[2]),
        place: places.pop().or(of_heading),
        is_in_kernel_module: module.is_some(),
        module,
        is_inlined: line.ends_with("[inline]"),
        ..Frame::default()
    };

    let inlined = places.into_iter().map(|place| Frame {
        sort,
        place: Some(place),
        remark: Some(format!("inlined in {}", &found[2])),
        ..Frame::default()
    });
    Some(inlined.chain([own]).collect())
}

/// Any other line that names a place in a source file: `a.c:2:5: error: …`, `--> a.rs:2:5`.
fn message(line: &str) -> Option<Frame> {
    // GCC quotes the code as `4 | return x;`, and a sanitizer ends by repeating its first frame.
    if pattern!(r"^\d* *\| |^SUMMARY: ").is_match(line) {
        return None;
    }

    let is_in_source =
        |path: &[u8]| !Language::of(crate::checkout::file_name(path), b"").is_plain();
    let mut places = places_in(line.as_bytes()).into_iter();
    let found = places
        .find(|found| found.is_one_word() && !found.has_zero && is_in_source(&found.place.path))?;

    let said = pattern!(r"[:(]\d+(?:[:,]\d+)?\)?: +(\S.*)").captures(line);
    Some(Frame {
        sort: Sort::Message,
        remark: Some(
            said.and_then(|said| group(&said, 1))
                .unwrap_or(line)
                .to_owned(),
        ),
        place: Some(Place {
            path: found.place.path.to_string().replace('\\', "/").into(),
            ..found.place
        }),
        ..Frame::default()
    })
}
