//! Timing processes, and summing up samples.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Run {
    pub seconds: f64,
    /// On all cores together.
    pub busy_seconds: f64,
    pub peak_megabytes: f64,
    /// What it read that the page cache did not hold.
    pub megabytes_from_disk: f64,
}

/// Runs a command to its end, reading its output as a pipeline would.
#[expect(
    clippy::zombie_processes,
    reason = "wait4 reaps it, and reports its memory"
)]
pub fn run(command: &mut Command) -> Run {
    let started = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    std::io::copy(child.stdout.as_mut().unwrap(), &mut std::io::sink()).unwrap();
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
        (status, usage)
    };
    assert!(
        libc::WIFEXITED(status) && libc::WEXITSTATUS(status) <= 1,
        "{command:?} failed"
    );
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    Run {
        seconds: started.elapsed().as_secs_f64(),
        busy_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        peak_megabytes: usage.ru_maxrss as f64 / 1000.0,
        megabytes_from_disk: usage.ru_inblock as f64 * 512.0 / 1e6,
    }
}

/// The peak memory of some runs of one job, and the share of its work that one core does alone.
///
/// While one thread works alone, or holds a lock that the others wait for, their cores are idle. So the
/// idle time gives that share, and Amdahl's law what more cores would gain.
pub fn cost(runs: &[Run]) -> String {
    const MORE_CORES: f64 = 8.0;
    let cores = std::thread::available_parallelism().unwrap().get() as f64;

    let share =
        |run: &Run| (cores * run.seconds - run.busy_seconds) / (cores - 1.0) / run.busy_seconds;
    let shares: Vec<f64> = runs.iter().map(share).collect();
    let serial = percentile(&shares, 0.5);
    let time_on = |cores: f64| serial + (1.0 - serial) / cores;

    format!(
        "peak memory {:.0} MB; serial {:.1}%; on {MORE_CORES} cores, an estimated {:.1} times as fast as here",
        runs.iter()
            .map(|run| run.peak_megabytes)
            .fold(0.0, f64::max),
        100.0 * serial,
        time_on(cores) / time_on(MORE_CORES)
    )
}

pub fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// `median (least–greatest)`.
pub fn spread(samples: &[f64]) -> String {
    let [median, least, greatest] = [0.5, 0.0, 1.0].map(|share| percentile(samples, share));
    let digits = if median < 10.0 {
        2
    } else {
        usize::from(median < 100.0)
    };
    format!("{median:.digits$} ({least:.digits$}–{greatest:.digits$})")
}

/// `1.20 (0.90–4.00) ms, 95th percentile 3.1 ms`.
pub fn milliseconds_with_tail(seconds: &[f64], percent: u8) -> String {
    let slow = 1000.0 * percentile(seconds, f64::from(percent) / 100.0);
    format!(
        "{}, {percent}th percentile {slow:.1} ms",
        milliseconds(seconds)
    )
}

pub fn milliseconds(seconds: &[f64]) -> String {
    format!(
        "{} ms",
        spread(
            &seconds
                .iter()
                .map(|seconds| 1000.0 * seconds)
                .collect::<Vec<_>>()
        )
    )
}

/// Runs the two in turn, and prints how many times quicker ours is, round by round.
pub fn compare(
    what: &str,
    peer: &str,
    rounds: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) {
    let (ours, theirs): (Vec<f64>, Vec<f64>) = (0..rounds).map(|_| (ours(), theirs())).unzip();
    let ratios: Vec<f64> = ours
        .iter()
        .zip(&theirs)
        .map(|(ours, theirs)| theirs / ours)
        .collect();
    println!(
        "{what}: {}; {peer} {}; ratio {}",
        milliseconds(&ours),
        milliseconds(&theirs),
        spread(&ratios)
    );
}

pub fn megabytes_in(folder: &Path) -> f64 {
    let entries = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
        .flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .filter(|metadata| metadata.is_file())
        .map(|metadata| metadata.len() as f64 / 1e6)
        .sum()
}
