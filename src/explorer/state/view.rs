//! One screen's worth of state: the prompt, the two lists and the preview. A view knows nothing of
//! the views before and after it.

use bstr::BString;
use serde::{Deserialize, Serialize};
use tui_input::Input;

use super::cursor::near;
use super::{Choice, Choices, Facts, Matches, Offer, Preview, Spot, Stage, StoredView, Tree};
use crate::engine::{Question, Side, Symbol, Vantage};
use crate::explorer::keymap::Context;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Focus {
    #[default]
    Prompt,
    Choices,
    Results,
    Preview,
}

/// What the prompt looks for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finds {
    /// Symbols, lines, files or a place, by the look of the text.
    #[default]
    Anything,
    Files,
    Change,
}

/// The lower list.
#[derive(Clone, Default)]
pub enum Results {
    #[default]
    None,
    Matches(Box<Matches>),
    Tree(Box<Tree>),
    /// The summary of the folder that is selected above.
    Facts(Box<Facts>),
}

/// The symbol of the upper list that the results are about.
#[derive(Clone)]
pub struct Listed {
    pub symbol: Symbol,
    /// The row that it was on, unless the user has moved since.
    pub row: Option<usize>,
}

/// Back and forward restore it whole.
#[derive(Clone, Default)]
pub struct View {
    pub prompt: Input,
    pub finds: Finds,
    /// The folder that the prompt's search is limited to, unless it is empty.
    pub within: BString,
    /// What it looks at, unless its upper list is a change.
    pub home: Vantage,
    /// What is wrong with the half-typed query.
    pub problem: Option<String>,
    pub focus: Focus,
    /// The upper list: symbols, files, or places.
    pub choices: Option<Choices>,
    pub results: Results,
    pub listed: Option<Listed>,
    pub preview: Preview,
    pub shows_blame: bool,
    /// The selection that the preview last went to.
    pub followed: Option<Spot>,
    /// What it is still to be made like, once its upper list has come.
    pub resuming: Option<Box<StoredView>>,
}

impl From<Matches> for Results {
    fn from(matches: Matches) -> Results {
        Results::Matches(Box::new(matches))
    }
}

impl View {
    pub fn vantage(&self) -> &Vantage {
        let change = self
            .choices
            .as_ref()
            .and_then(|choices| choices.stream.change.as_ref());
        change.map_or(&self.home, |change| &change.vantage)
    }

    /// Where a key that acts on the selection asks its question.
    pub fn selected_vantage(&self) -> Vantage {
        self.selection()
            .map_or_else(|| self.vantage().clone(), |spot| spot.own_vantage())
    }

    /// The side of a change that the lower list's lines are on.
    pub fn side_of_results(&self) -> Side {
        match self.matches().map(|matches| &matches.question) {
            Some(Question::Impact(impact)) => impact.side,
            _ => Side::After,
        }
    }

    pub fn vantage_of_results(&self) -> Vantage {
        let spot = Spot {
            side: self.side_of_results(),
            ..Spot::default()
        };
        spot.seen_from(self.vantage()).own_vantage()
    }

    /// The upper list's selection, if that is what keys act on.
    pub fn active_choice(&self) -> Option<&Choice> {
        self.selected_choice()
            .filter(|_| self.active() == Focus::Choices)
    }

    /// Whether the preview has gone to a selection, and found it.
    pub fn has_previewed(&self, selection: &Spot) -> bool {
        self.preview.has_arrived && self.followed.as_ref() == Some(selection)
    }

    /// The upper list, if it is a change, a history or a trace.
    pub fn stream(&self) -> Option<&Choices> {
        self.choices.as_ref().filter(|choices| choices.is_stream())
    }

    /// What it shows, in a few words.
    pub fn title(&self) -> String {
        let place = || {
            self.preview
                .spot()
                .map(|spot| format!("{}:{}", spot.place.path, spot.place.line))
        };
        match (
            self.choices.as_ref().map(|choices| &choices.offer),
            &self.results,
        ) {
            (Some(Offer::Trace(..)), _) => "Trace".to_owned(),
            (Some(Offer::History(_)), _) => "History".to_owned(),
            (Some(Offer::Change(_)), _) => format!("Change {}", self.prompt.value()),
            (Some(_), _) => self.prompt.value().to_owned(),
            (None, Results::Matches(matches)) => matches.title.clone(),
            (None, Results::Tree(tree)) => tree.heading(),
            (None, _) => place().unwrap_or_default(),
        }
    }

    /// The paths in its lists, as far as they are near the selection. Each must be told from these.
    pub fn listed_paths(&self) -> impl Iterator<Item = &[u8]> {
        let choices = self.choices.iter().filter(|choices| !choices.is_start());
        let upper = choices
            .flat_map(|choices| near(&choices.items, choices.cursor.row))
            .filter_map(|choice| match choice {
                Choice::Symbol(symbol) => Some(&symbol.path),
                Choice::File(path) => Some(path),
                _ => None,
            });

        let groups = self
            .matches()
            .into_iter()
            .flat_map(Matches::near_groups)
            .map(|group| &group.file.path);
        let nodes = self
            .tree()
            .map(Tree::shown)
            .into_iter()
            .flat_map(|(nodes, cursor)| near(nodes, cursor.row));
        upper
            .chain(groups)
            .chain(nodes.map(|node| &node.spot.place.path))
            .map(|path| path.as_slice())
    }

    /// Which keys apply.
    pub fn context(&self) -> Context {
        match self.focus {
            Focus::Prompt => Context::Prompt,
            Focus::Choices | Focus::Results => Context::Lists,
            Focus::Preview => Context::Preview,
        }
    }

    /// The pane that moving acts on. From the prompt, that is the list below it.
    pub fn active(&self) -> Focus {
        match self.focus {
            Focus::Prompt
                if self.is_text_in_place_of_symbols() && self.selected_choice().is_none() =>
            {
                Focus::Results
            }
            Focus::Prompt if self.choices.is_some() => Focus::Choices,
            Focus::Prompt => Focus::Results,
            other => other,
        }
    }

    /// Whether no symbol matches the prompt, and the lower list has the lines with its text.
    pub fn is_text_in_place_of_symbols(&self) -> bool {
        let has_no_symbol = self
            .choices
            .as_ref()
            .is_some_and(Choices::is_without_symbols);
        has_no_symbol && self.matches().is_some_and(Matches::is_search)
    }

    pub fn has_results(&self) -> bool {
        !matches!(self.results, Results::None)
    }

    /// Whether the lower list has only the start of its answer.
    pub fn is_partial(&self) -> bool {
        match &self.results {
            Results::None => false,
            Results::Matches(matches) => {
                matches.stage().is_unfinished() || matches!(matches.stage(), Stage::Stopped)
            }
            Results::Tree(tree) => !tree.is_at_rest(),
            Results::Facts(facts) => !facts.is_whole(),
        }
    }

    pub fn matches(&self) -> Option<&Matches> {
        match &self.results {
            Results::Matches(matches) => Some(matches),
            _ => None,
        }
    }

    pub fn matches_mut(&mut self) -> Option<&mut Matches> {
        match &mut self.results {
            Results::Matches(matches) => Some(matches),
            _ => None,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        match &self.results {
            Results::Tree(tree) => Some(tree),
            _ => None,
        }
    }

    pub fn tree_mut(&mut self) -> Option<&mut Tree> {
        match &mut self.results {
            Results::Tree(tree) => Some(tree),
            _ => None,
        }
    }

    pub fn facts(&self) -> Option<&Facts> {
        match &self.results {
            Results::Facts(facts) => Some(facts),
            _ => None,
        }
    }

    /// Whether it is the first screen, which an empty prompt has.
    pub fn is_start(&self) -> bool {
        self.choices.as_ref().is_some_and(Choices::is_start)
    }

    pub fn selected_choice(&self) -> Option<&Choice> {
        self.choices.as_ref()?.selected()
    }

    /// The place that is selected in the active pane.
    pub fn selection(&self) -> Option<Spot> {
        match (self.active(), &self.results) {
            (Focus::Preview, _) => self.preview.spot(),
            (Focus::Choices, _) => self.selected_choice()?.spot(self.vantage()),
            (_, Results::Matches(matches)) => {
                let (file, hit) = matches.selected_hit()?;
                let spot = Spot {
                    side: self.side_of_results(),
                    ..Spot::of_hit(&file.path, hit)
                };
                Some(spot.seen_from(self.vantage()))
            }
            (_, Results::Tree(tree)) if tree.counts.is_some() => None,
            (_, Results::Tree(tree)) => {
                Some(tree.selected()?.spot.clone().seen_from(self.vantage()))
            }
            (_, Results::Facts(facts)) => Some(facts.spot()?.seen_from(self.vantage())),
            (_, Results::None) => None,
        }
    }

    pub fn clear_preview(&mut self) {
        self.preview = Preview::default();
        self.followed = None;
    }

    /// Has the upper list asked for again.
    pub fn renew_choices(&mut self) {
        if let Some(choices) = &mut self.choices {
            choices.ticket = None;
        }
    }

    /// Whatever was being asked when the view was left has been cancelled since, and must be asked
    /// again.
    pub fn resume(&mut self) {
        if !self
            .stream()
            .is_some_and(|stream| stream.is_complete && stream.is_fixed())
        {
            self.renew_choices();
        }
        self.preview.resume();
        match &mut self.results {
            Results::Matches(matches) => matches.resume(),
            Results::Tree(tree) => tree.loading = None,
            Results::Facts(facts) if facts.is_surveying => {
                facts.survey.key = None;
                facts.is_surveying = false;
            }
            Results::Facts(_) | Results::None => {}
        }
    }
}
