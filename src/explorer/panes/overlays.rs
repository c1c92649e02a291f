//! Help, a macro's expansion, and lines of input with their lists.

use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::{Block, Widget};

use super::Canvas;
use super::bars::input_line;
use crate::display::{cut_end, fit, visible, width};
use crate::explorer::layout;
use crate::explorer::state::{Overlay, page};

/// Clears an area and draws a box there. Returns its inside.
fn boxed(canvas: &mut Canvas, area: Rect, title: &str) -> Rect {
    let title = cut_end(
        &visible(title.as_bytes()),
        usize::from(area.width).saturating_sub(4),
    );
    let block = Block::bordered()
        .border_style(canvas.style("focus"))
        .title(format!(" {title} "));
    let inside = block.inner(area);
    canvas.clear(area);
    block.render(area, canvas.buffer);
    inside
}

pub fn draw(canvas: &mut Canvas) {
    let (state, body) = (canvas.state, canvas.layout.body);
    if let Some((title, rows, columns, top)) =
        page(state, usize::from(body.width).saturating_sub(2))
    {
        let (length, overflow) = (
            rows.len().div_ceil(columns).max(1),
            layout::overflow(rows.len().div_ceil(columns), body),
        );
        let height = body.height.min(length.min(1000) as u16 + 2);
        let title = if top < overflow {
            format!("{title} · {} more rows below", overflow - top)
        } else {
            title
        };
        let inside = boxed(
            canvas,
            Rect {
                y: body.bottom() - height,
                height,
                ..body
            },
            &title,
        );
        for (column, rows) in rows.chunks(length).enumerate() {
            let width = inside.width / columns as u16;
            let area = Rect {
                x: inside.x + column as u16 * width,
                width,
                ..inside
            };
            for (row, (first, style, rest)) in rows.iter().skip(top.min(overflow)).enumerate() {
                canvas.row(
                    area,
                    row,
                    vec![canvas.span(first, style), Span::raw(rest.clone())],
                    Vec::new(),
                );
            }
        }
    }
    let Some(Overlay::Input {
        purpose,
        input,
        cursor,
    }) = &state.overlay
    else {
        return;
    };
    let (picks, line) = (state.picks(purpose, input.value()), canvas.layout.hints);
    canvas.clear(line);
    input_line(
        canvas,
        line,
        canvas.span(format!(" {}: ", purpose.label()), "focus"),
        input,
        true,
        Vec::new(),
    );
    if picks.is_empty() {
        return;
    }
    let height = body.height.min(picks.len().min(12) as u16 + 2);
    let inside = boxed(
        canvas,
        Rect {
            y: body.bottom() - height,
            height,
            width: body.width.min(100),
            ..body
        },
        &format!("{} of {}", cursor.row + 1, picks.len()),
    );
    for (row, (index, pick)) in picks
        .iter()
        .enumerate()
        .skip((cursor.row + 1).saturating_sub(inside.height.into()))
        .enumerate()
    {
        let style = if index == cursor.row { "selection" } else { "" };
        let text = fit(
            &format!(
                "{} {}",
                if index == cursor.row { "▸" } else { " " },
                visible(pick.text.as_bytes())
            ),
            usize::from(inside.width).saturating_sub(width(&pick.detail) + 2),
        );
        canvas.row(
            inside,
            row,
            vec![
                canvas.span(text, style),
                canvas.span(format!(" {} ", pick.detail), style),
            ],
            Vec::new(),
        );
    }
}
