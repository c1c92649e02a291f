//! Draws help, a macro's expansion, and lines of input with their lists.

use ratatui::layout::Rect;
use ratatui::widgets::{Block, Widget};
use tui_input::Input;

use super::canvas::{Canvas, marker};
use crate::display::{cut_end, fit, visible, width};
use crate::explorer::layout::{BORDERS, TALLEST};
use crate::explorer::state::{Overlay, Page, Pick, Purpose};

/// The largest that a list to pick from gets.
const MOST_PICK_ROWS: usize = 12;
const WIDEST_PICKS: u16 = 100;

pub fn draw(canvas: &mut Canvas) {
    let state = canvas.state;
    if let Some(page) = canvas.layout.page(state) {
        draw_page(canvas, &page);
    }

    if let Some(Overlay::Input {
        purpose,
        input,
        cursor,
    }) = &state.overlay
    {
        draw_input(canvas, purpose, input);
        draw_picks(canvas, &state.picks(purpose, input.value()), cursor.row);
    }
}

fn draw_page(canvas: &mut Canvas, page: &Page) {
    let overflow = canvas.layout.overflow(page);
    let top = page.top.min(overflow);
    let title = match overflow - top {
        0 => page.title.clone(),
        below => format!("{} · {below} more rows below", page.title),
    };

    let rows = page.height().max(1);
    let area = canvas
        .layout
        .bottom_rows(rows.min(TALLEST) as u16 + BORDERS);
    let inside = draw_box(canvas, area, &title);

    let width = inside.width / page.columns as u16;
    for (column, lines) in page.lines.chunks(rows).enumerate() {
        let x = inside.x + column as u16 * width;
        let area = Rect { x, width, ..inside };
        for (row, line) in lines.iter().skip(top).enumerate() {
            let lead = canvas.span(&line.lead, line.style);
            canvas.row(area, row, vec![lead, canvas.span(&line.text, "")]);
        }
    }
}

/// The line of input takes the place of the hints.
fn draw_input(canvas: &mut Canvas, purpose: &Purpose, input: &Input) {
    let area = canvas.layout.hints;
    let label = canvas.span(format!(" {}: ", purpose.label()), "focus");
    canvas.clear(area);
    canvas.cursor = canvas.input_line(area, vec![label].into(), input);
}

fn draw_picks(canvas: &mut Canvas, picks: &[Pick], selected: usize) {
    if picks.is_empty() {
        return;
    }

    let rows = picks.len().min(MOST_PICK_ROWS) as u16;
    let mut area = canvas.layout.bottom_rows(rows + BORDERS);
    area.width = area.width.min(WIDEST_PICKS);
    let title = format!("{} of {}", selected + 1, picks.len());
    let inside = draw_box(canvas, area, &title);

    // The list scrolls only as far as shows the selected row.
    let top = (selected + 1).saturating_sub(inside.height.into());
    for (index, pick) in picks.iter().enumerate().skip(top) {
        let is_selected = index == selected;
        let style = if is_selected { "selection" } else { "" };

        let detail = format!(" {} ", pick.detail);
        let text = format!("{} {}", marker(is_selected), visible(pick.text.as_bytes()));
        let room = usize::from(inside.width).saturating_sub(width(&detail));
        let spans = vec![
            canvas.span(fit(&text, room), style),
            canvas.span(detail, style),
        ];
        canvas.row(inside, index - top, spans);
    }
}

/// Clears an area and draws a box there. Returns its inside.
fn draw_box(canvas: &mut Canvas, area: Rect, title: &str) -> Rect {
    let room = area.width.saturating_sub(BORDERS + 2);
    let title = cut_end(&visible(title.as_bytes()), room.into());
    let block = Block::bordered()
        .border_style(canvas.style("focus"))
        .title(format!(" {title} "));

    let inside = block.inner(area);
    canvas.clear(area);
    block.render(area, canvas.buffer);
    inside
}
