#[cfg(feature = "tracing")]
fn log() {} // @tracing

#[cfg(not(feature = "tracing"))]
fn log() {} // @silent

#[cfg(not(feature = "colour"))]
fn paint() {} // @grey

#[cfg(feature = "colour")]
fn paint() {} // @coloured

fn run() {
    log();
//  ^ def silent~ tracing~
    paint();
//  ^ def coloured~ grey~
}
