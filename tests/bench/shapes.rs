//! How the time of an answer grows with one file.

use std::fs;
use std::time::Duration;

use crate::Bench;
use crate::growth::{SHAPES, Shape};
use crate::measure::run;

const SMALL: usize = 1000;
const LARGE: usize = 10 * SMALL;

pub fn growth() {
    println!("from {SMALL} to {LARGE} of each, at best of 3:");
    for shape in SHAPES {
        let [small, large] = [SMALL, LARGE].map(|size| seconds(shape, size));
        println!(
            "  {}, {}: {:.0} ms to {:.0} ms, {:.1} times",
            shape.name,
            shape.question,
            1000.0 * small,
            1000.0 * large,
            large / small
        );
    }
}

fn seconds(shape: &Shape, size: usize) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(shape.path), shape.text(size)).unwrap();

    // A file that has only just been written is indexed again by each command.
    std::thread::sleep(Duration::from_millis(50));
    let bench = Bench::on(folder.path());
    run(&mut bench.xrtui(&["index"]));

    let runs = (0..3).map(|_| run(&mut bench.xrtui(&shape.arguments())).seconds);
    runs.fold(f64::INFINITY, f64::min)
}
