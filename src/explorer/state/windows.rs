//! A *window* is a view with those before and after it. Pinning a place opens a second one. Keys act
//! on the window in front, and of the other only the preview shows.

use super::{State, View};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Window {
    Front,
    Aside,
}

/// The window that is not in front.
pub struct Aside {
    pub view: View,
    pub back: Vec<View>,
    pub forward: Vec<View>,
    /// It is the one that pinning opened, and not the one that was there before.
    pub is_pinned: bool,
}

impl Aside {
    pub fn pinned(view: View) -> Aside {
        Aside {
            view,
            back: Vec::new(),
            forward: Vec::new(),
            is_pinned: true,
        }
    }
}

impl State {
    pub fn view_in(&self, window: Window) -> &View {
        match (&self.aside, window) {
            (Some(aside), Window::Aside) => &aside.view,
            _ => &self.view,
        }
    }

    pub fn view_in_mut(&mut self, window: Window) -> &mut View {
        match (&mut self.aside, window) {
            (Some(aside), Window::Aside) => &mut aside.view,
            _ => &mut self.view,
        }
    }

    /// The window that pinning opened.
    pub fn pinned_window(&self) -> Option<Window> {
        let aside = self.aside.as_ref()?;
        Some(if aside.is_pinned {
            Window::Aside
        } else {
            Window::Front
        })
    }
}
