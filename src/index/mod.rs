//! Which files hold which words, which may hold a text, and what each file declares. It holds no text
//! and no positions of uses.
//!
//! What is stored for a file depends on its path, its bytes and the conventions, and never on
//! another file.

mod annex;
mod builder;
mod cache;
mod encoding;
mod inquiries;
mod links;
mod live;
mod overlaid;
mod plan;
mod postings;
mod provenance;
mod roots;
mod row;
mod row_set;
mod segment;
mod snapshot;
mod stand_ins;
mod terms;
mod text;
mod unsaved;
mod update;

pub use annex::{Annex, MOST_ANNEXED};
pub use cache::{Cache, folder_name, lasting_hash};
pub use encoding::{Entry, entries_of};
pub use inquiries::Inquiries;
pub use links::{Link, links_of};
pub use live::{Changes, Freshness, Indexed, Indexer, Indexing, News, Warning};
pub use overlaid::Overlaid;
pub use provenance::{Provenance, bundle_of};
pub use roots::{Roots, Upkeep};
pub use row_set::RowSet;
pub use snapshot::{File, RowId, Snapshot};
pub use terms::{ANY_HOST, Presence, Term, Vocabulary, is_posted_as_macro};
pub use text::{Needs, UNFOLDED};
pub use unsaved::{Strangers, Unsaved};
pub use update::{Progress, update};
