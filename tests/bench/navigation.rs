//! How long a running explorer takes to follow a name, and to start listing its uses.

use crate::Bench;
use crate::explorer::Explorer;
use crate::measure::milliseconds_with_tail;

const PLACES: usize = 200;

/// The middle call of each of some evenly spaced source files, as `path:line:column`.
pub fn calls(bench: &Bench, extensions: &[String]) -> Vec<String> {
    let files: Vec<String> = bench
        .files()
        .iter()
        .map(|file| file.to_string_lossy().into_owned())
        .collect();
    let is_source = |file: &&String| {
        extensions
            .iter()
            .any(|end| file.ends_with(&format!(".{end}")))
    };
    let sources: Vec<&String> = files
        .iter()
        .filter(is_source)
        .filter(|file| !file.contains("test"))
        .collect();
    let middle_call = |file: &&String| {
        let query = format!("refs:* role:call path:\"{file}\"");
        let output = bench
            .xrtui(&["search", "--no-refresh", "--format", "vimgrep", &query])
            .output()
            .unwrap();
        let lines: Vec<&[u8]> = output
            .stdout
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.is_empty())
            .collect();
        let line = String::from_utf8_lossy(lines.get(lines.len() / 2)?);
        Some(line.split(':').take(3).collect::<Vec<_>>().join(":"))
    };
    sources
        .iter()
        .step_by(sources.len().div_ceil(PLACES).max(1))
        .filter_map(middle_call)
        .collect()
}

pub fn latencies(bench: &Bench, extensions: &[String]) {
    let (places, mut explorer) = (calls(bench, extensions), Explorer::start(bench, &[]));
    explorer.wait(|screen| screen.contains("fresh"));
    std::thread::sleep(std::time::Duration::from_secs(2));
    let mut time = |place: &String, key: &str, is_answered: fn(&str) -> bool| {
        explorer.paste(place);
        explorer.wait(|screen| screen.contains("Place"));
        explorer.wait(|screen| screen.contains("enter open"));
        explorer.send("\r");
        explorer.wait(|screen| screen.contains("enter follow") && screen.contains("│▸"));
        explorer.send(key);
        let seconds =
            explorer.wait(|screen| is_answered(screen) || screen.contains("no name is selected"));
        explorer.clear();
        seconds
    };
    let has_jumped = |screen: &str| {
        let title = screen.lines().nth(1).unwrap_or_default();
        title.contains(" line")
            || screen.contains("found no definition")
            || screen.contains("none in this")
    };
    let has_begun = |screen: &str| {
        let title = screen.lines().nth(1).unwrap_or_default();
        title.contains(" line")
            && (title.contains('%') || !title.contains("partial") || screen.contains("References"))
    };
    let definitions: Vec<f64> = places
        .iter()
        .map(|place| time(place, "d", has_jumped))
        .collect();
    let uses: Vec<f64> = places
        .iter()
        .map(|place| time(place, "r", has_begun))
        .collect();
    for (what, samples) in [
        ("definition", definitions),
        ("first references or progress", uses),
    ] {
        let times = milliseconds_with_tail(&samples, 95);
        println!("key to {what}: {times} of {} calls", samples.len());
        let slowest = samples
            .iter()
            .zip(&places)
            .max_by(|a, b| a.0.total_cmp(b.0));
        slowest.inspect(|(_, place)| println!("  the slowest was at {place}"));
    }
}
