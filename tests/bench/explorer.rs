//! The explorer's latencies, from writing to a pseudo-terminal to seeing the answer on it.

use std::fs;
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::Bench;
use crate::measure::{milliseconds, milliseconds_with_tail, percentile, run, spread};

const CLEAR: &str = "\x03";

pub struct Explorer {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    _terminal: Box<dyn MasterPty + Send>,
    /// When the last thing was done that is being timed.
    since: Instant,
}

impl Explorer {
    pub fn start(bench: &Bench, arguments: &[&str]) -> Explorer {
        let arguments = [&["-C", bench.tree.to_str().unwrap()], arguments].concat();
        Explorer::spawn(bench, env!("CARGO_BIN_EXE_xrtui"), &arguments)
    }

    /// Any program that draws on a terminal.
    pub fn spawn(bench: &Bench, program: &str, arguments: &[&str]) -> Explorer {
        let pair = native_pty_system()
            .openpty(PtySize {
                rows: 48,
                cols: 160,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(&bench.tree);
        command.env("TERM", "xterm-256color");
        bench
            .environment()
            .iter()
            .for_each(|(name, value)| command.env(name, value));
        let ((sender, output), mut reader, mut bytes) = (
            channel(),
            pair.master.try_clone_reader().unwrap(),
            [0; 1 << 16],
        );
        std::thread::spawn(move || {
            while reader
                .read(&mut bytes)
                .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {
            }
        });
        let since = Instant::now();
        let child = pair.slave.spawn_command(command).unwrap();
        Explorer {
            child,
            keys: pair.master.take_writer().unwrap(),
            output,
            screen: vt100::Parser::new(48.try_into().unwrap(), 160.try_into().unwrap(), 0),
            _terminal: pair.master,
            since,
        }
    }

    pub fn contents(&self) -> String {
        self.screen.screen().contents()
    }

    pub fn restart_clock(&mut self) {
        self.since = Instant::now();
    }

    pub fn send(&mut self, keys: &str) {
        self.restart_clock();
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    pub fn paste(&mut self, text: &str) {
        self.send(&format!("\x1b[200~{text}\x1b[201~"));
    }

    /// The seconds on the clock when the screen first passes the test.
    pub fn wait(&mut self, test: impl Fn(&str) -> bool) -> f64 {
        while !test(&self.screen.screen().contents()) {
            let bytes = self
                .output
                .recv_timeout(Duration::from_secs(120))
                .unwrap_or_else(|_| panic!("stuck at:\n{}", self.screen.screen().contents()));
            std::iter::once(bytes)
                .chain(self.output.try_iter())
                .for_each(|bytes| self.screen.process(&bytes));
        }
        self.since.elapsed().as_secs_f64()
    }

    /// Takes in what is drawn for a while.
    pub fn look_on(&mut self, time: Duration) {
        std::thread::sleep(time);
        self.output
            .try_iter()
            .for_each(|bytes| self.screen.process(&bytes));
    }

    /// The memory in use, mapped files aside.
    pub fn megabytes(&self) -> f64 {
        self.status("RssAnon", false) / 1000.0
    }

    pub fn clear(&mut self) {
        self.send(CLEAR);
        self.wait(|screen| screen.contains(" Start "));
        std::thread::sleep(Duration::from_millis(100));
    }

    /// The sum of a field of `/proc`'s status, over the process or over each of its threads.
    fn status(&self, field: &str, of_each_thread: bool) -> f64 {
        let process = format!("/proc/{}", self.child.process_id().unwrap());
        let threads = fs::read_dir(format!("{process}/task"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|thread| thread.path());
        let texts = if of_each_thread {
            threads.collect()
        } else {
            vec![process.into()]
        }
        .into_iter()
        .filter_map(|folder| fs::read_to_string(folder.join("status")).ok());
        texts
            .map(|text| {
                text.lines()
                    .filter(|line| line.contains(field))
                    .filter_map(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok())
                    .sum::<f64>()
            })
            .sum()
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub fn latencies(bench: &Bench, common: &str) {
    // Launches come first: forking this process takes longer once it holds millions of names.
    let launch = |_| {
        let mut explorer = Explorer::start(bench, &["-q", common]);
        (
            explorer.wait(|screen| screen.contains("keys")),
            explorer.wait(|screen| screen.contains("Symbols 1 of")),
        )
    };
    let (frames, symbols): (Vec<f64>, Vec<f64>) = (0..9).map(launch).unzip();
    println!(
        "launch to first frame: {}\nwarm launch to first symbols: {}",
        milliseconds(&frames),
        milliseconds(&symbols)
    );
    first_screen(bench, common);
    let names = bench.names();
    // The starts of evenly spaced names, from two letters to twelve.
    let pattern = |step: usize| {
        names[step * names.len() / 40]
            .chars()
            .take_while(|letter| letter.is_ascii_alphanumeric() || *letter == '_')
            .take(2 + step % 11)
            .collect::<String>()
    };
    let patterns: Vec<String> = (0..40)
        .map(pattern)
        .filter(|pattern| !pattern.is_empty())
        .collect();
    let mut explorer = Explorer::start(bench, &[]);
    explorer.wait(|screen| screen.contains("fresh"));
    std::thread::sleep(Duration::from_secs(2));
    typing(bench, &mut explorer, &names, &patterns);
    let first_screen = |_| {
        explorer.paste(&format!("refs:{common}"));
        let seconds = explorer.wait(|screen| {
            // The last row is drawn last, so the tree of folders is gone when its hints are.
            screen.contains(" lines in ")
                && !screen.contains("search here")
                && screen
                    .lines()
                    .nth(44)
                    .is_some_and(|row| !row.starts_with("│          "))
        });
        explorer.clear();
        seconds
    };
    println!(
        "refs:{common}, first screen: {}",
        milliseconds(&(0..9).map(first_screen).collect::<Vec<_>>())
    );
    std::thread::sleep(Duration::from_secs(2));
    let switches = explorer.status("ctxt_switches", true);
    std::thread::sleep(Duration::from_secs(3));
    println!(
        "at rest: {:.0} MB, mapped files aside; {} wake-ups in 3 s",
        explorer.megabytes(),
        explorer.status("ctxt_switches", true) - switches
    );
    drop(explorer);
    while_indexing(bench);
}

/// The tree and the root's summary, and a key that is pressed while those are being worked out.
fn first_screen(bench: &Bench, common: &str) {
    let (mut trees, mut summaries, mut keys) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..9 {
        let mut explorer = Explorer::start(bench, &[]);
        trees.push(explorer.wait(|screen| screen.contains("│  + ")));
        summaries.push(explorer.wait(|screen| screen.contains("Most ")));
        drop(explorer);

        let mut explorer = Explorer::start(bench, &[]);
        explorer.wait(|screen| screen.contains("Languages"));
        explorer.send(common);
        keys.push(explorer.wait(|screen| screen.contains("Symbols 1 of")));
    }

    println!(
        "warm launch to the tree of folders: {}",
        milliseconds(&trees)
    );
    println!(
        "warm launch to the root's whole summary: {}",
        milliseconds(&summaries)
    );
    println!(
        "key to first symbols while that is counted: {}",
        milliseconds(&keys)
    );
}

fn typing(bench: &Bench, explorer: &mut Explorer, names: &[String], patterns: &[String]) {
    let list = bench.scratch.path().join("names");
    fs::write(&list, names.join("\n")).unwrap();
    let (mut first, mut last, mut peer) = (Vec::new(), Vec::new(), Vec::new());
    for pattern in patterns {
        let title = |screen: &str| {
            screen
                .lines()
                .nth(1)
                .and_then(|row| row.split('┐').next())
                .unwrap_or_default()
                .to_owned()
        };
        explorer.paste(pattern);
        first.push(explorer.wait(|screen| title(screen).contains("Symbols 1 of")));
        last.push(explorer.wait(|screen| !title(screen).contains("partial")));
        explorer.clear();
        peer.push(
            run(bench
                .command("fzf", &["--filter", pattern])
                .stdin(fs::File::open(&list).unwrap()))
            .seconds,
        );
    }
    let ratios: Vec<f64> = peer
        .iter()
        .zip(&last)
        .map(|(peer, ours)| peer / ours)
        .collect();
    let [last_95, peer_95] = [&last, &peer].map(|samples| 1000.0 * percentile(samples, 0.95));
    println!(
        "key to first symbols: {}",
        milliseconds_with_tail(&first, 95)
    );
    println!(
        "key to final list: {}; fzf {peer_95:.0} ms; ratio {:.1}, by pattern {}",
        milliseconds_with_tail(&last, 95),
        peer_95 / last_95,
        spread(&ratios)
    );
}

fn while_indexing(bench: &Bench) {
    run(&mut bench.xrtui(&["index", "--clear"]));
    let (mut explorer, mut frames) = (Explorer::start(bench, &[]), Vec::new());
    explorer.wait(|screen| screen.contains("indexing"));
    for typed in (1..=8)
        .cycle()
        .take(200)
        .map(|length| &"getvalue"[..length])
    {
        explorer.send(&format!(
            "{}{}",
            if typed.len() == 1 { "\x15" } else { "" },
            &typed[typed.len() - 1..]
        ));
        frames.push(explorer.wait(|screen| screen.starts_with(&format!("> {typed} "))));
        if explorer.screen.screen().contents().contains("fresh") {
            break;
        }
        std::thread::sleep(Duration::from_millis(60));
    }
    println!(
        "key to frame while indexing: {} of {} keys",
        milliseconds_with_tail(&frames, 99),
        frames.len()
    );
}
