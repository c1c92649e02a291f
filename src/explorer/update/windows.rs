//! Pinning a place in a second preview, and going between the two.

use crate::engine::Slot;
use crate::explorer::state::{Aside, Effect, Focus, State, View, Window};

impl State {
    pub(super) fn toggle_pin(&mut self) {
        if self.pinned_window() == Some(Window::Front) {
            self.swap_windows();
        }
        if self.aside.take().is_some() {
            return self.say("closed the pinned preview");
        }
        if self.view.preview.wanted.is_none() {
            return self.say("there is no place to pin");
        }

        let mut view = View {
            prompt: self.view.prompt.clone(),
            home: self.view.selected_vantage(),
            focus: Focus::Preview,
            preview: self.view.preview.clone(),
            ..View::default()
        };
        view.resume();
        self.aside = Some(Aside::pinned(view));
        self.is_zoomed = false;
    }

    pub(super) fn go_to_other_preview(&mut self) {
        if self.aside.is_none() {
            return self.say("there is no other preview until a place is pinned");
        }

        self.swap_windows();
        if self.view.preview.wanted.is_some() {
            self.focus(Focus::Preview);
        }
    }

    pub(super) fn swap_windows(&mut self) {
        let Some(aside) = &mut self.aside else {
            return;
        };
        std::mem::swap(&mut self.view, &mut aside.view);
        std::mem::swap(&mut self.back, &mut aside.back);
        std::mem::swap(&mut self.forward, &mut aside.forward);
        aside.is_pinned = !aside.is_pinned;

        // Each now asks in the other's slots, which cancels what that was waiting for.
        aside.view.preview.resume();
        self.view.resume();
        self.cancel();
        self.effects.push(Effect::Cancel(Slot::Choices));
    }
}
