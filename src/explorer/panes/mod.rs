//! Draws the state. Nothing here changes it.

mod bars;
mod canvas;
mod choices;
mod code;
mod facts;
mod heading;
mod hints;
mod matches;
mod overlays;
mod preview;
mod start;
mod stream;
mod symbols;
mod tree;

use canvas::Canvas;
use ratatui::Frame;
use ratatui::buffer::Buffer;

use super::layout::Layout;
use super::state::{Results, State, Window};
use crate::display::ascii_sign;
use crate::platform;

pub fn draw(frame: &mut Frame, state: &State) {
    // The terminal can change size between the update and the frame.
    if frame.area() != state.area {
        return;
    }
    let mut canvas = Canvas {
        buffer: frame.buffer_mut(),
        state,
        layout: Layout::of(state),
        cursor: None,
    };

    bars::prompt(&mut canvas);
    match &state.view.choices {
        Some(choices) if choices.is_stream() => stream::draw(&mut canvas, choices),
        Some(choices) => choices::draw(&mut canvas, choices),
        None => {}
    }
    match &state.view.results {
        Results::Matches(matches) => matches::draw(&mut canvas, matches),
        Results::Tree(tree) => tree::draw(&mut canvas, tree),
        Results::Facts(facts) => facts::draw(&mut canvas, facts),
        Results::None => {}
    }
    let area = canvas.layout.gaps;
    bars::gaps(&mut canvas, area);
    preview::draw(&mut canvas, Window::Front);
    if state.aside.is_some() {
        preview::draw(&mut canvas, Window::Aside);
    }
    hints::draw(&mut canvas);

    // These lie over the rest.
    overlays::draw(&mut canvas);
    bars::notice(&mut canvas);

    if let Some(position) = canvas.cursor {
        frame.set_cursor_position(position);
    }
    if platform::is_terminal_ascii() {
        keep_to_ascii(frame.buffer_mut());
    }
}

fn keep_to_ascii(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        if !cell.symbol().is_ascii() {
            cell.set_char(ascii_sign(cell.symbol()));
        }
    }
}
