//! Cuts a path so that it can still be told from others with its file's name.

use super::{cut_end, cut_middle, visible, width};

/// One path among those of a list.
pub struct ListedPath {
    folders: Vec<String>,
    /// The file's name, and whatever follows it.
    tail: String,
    /// For each folder, whether a namesake's path lacks it.
    is_telling: Vec<bool>,
}

impl ListedPath {
    /// `suffix` is such as `:12`. `listed` may hold the path itself.
    pub fn new<'p>(
        path: &[u8],
        suffix: &str,
        listed: impl Iterator<Item = &'p [u8]>,
    ) -> ListedPath {
        let mut own: Vec<&[u8]> = parts(path);
        let name = own.pop().unwrap_or_default();
        let mut is_telling = vec![false; own.len()];

        for other in listed.filter(|other| other.ends_with(name) && *other != path) {
            let mut other = parts(other);
            if other.pop() != Some(name) {
                continue;
            }

            // A folder that it lacks altogether tells best. Otherwise it is the first that differs.
            let lacks = |index: &usize| !other.contains(&own[*index]);
            let differs = |index: &usize| other.get(*index) != Some(&own[*index]);
            let is_told = (0..own.len()).filter(lacks).any(|index| is_telling[index]);
            if !is_told
                && let Some(index) = (0..own.len()).find(lacks).or((0..own.len()).find(differs))
            {
                is_telling[index] = true;
            }
        }

        ListedPath {
            folders: own.into_iter().map(visible).collect(),
            tail: visible(name) + suffix,
            is_telling,
        }
    }

    /// The file's name, and no more folders than tell it apart: `llvm-7.0/…/StringRef.h`.
    pub fn shortest(&self) -> String {
        let joined = self.keeping(&self.is_telling);
        joined.strip_prefix("…/").unwrap_or(&joined).to_owned()
    }

    pub fn cut(&self, room: usize) -> String {
        let whole = self.keeping(&vec![true; self.folders.len()]);
        if width(&whole) <= room || !self.is_telling.contains(&true) {
            return cut_middle(&whole, room);
        }

        // The other folders come back from the innermost on, for as long as they fit.
        let mut kept = self.is_telling.clone();
        for index in (0..kept.len()).rev() {
            let was_kept = std::mem::replace(&mut kept[index], true);
            if width(&self.keeping(&kept)) > room {
                kept[index] = was_kept;
                break;
            }
        }

        let cut = self.keeping(&kept);
        if width(&cut) <= room {
            cut
        } else {
            cut_end(&self.shortest(), room)
        }
    }

    /// Each run of folders that is left out becomes one `…`.
    fn keeping(&self, kept: &[bool]) -> String {
        let mut text = String::new();
        for (index, folder) in self.folders.iter().enumerate() {
            if kept[index] {
                text += &format!("{folder}/");
            } else if index == 0 || kept[index - 1] {
                text += "…/";
            }
        }
        text + &self.tail
    }
}

fn parts(path: &[u8]) -> Vec<&[u8]> {
    path.split(|&byte| byte == b'/').collect()
}
