//! Where a repository is published, as far as the clone knows. Nothing here uses the network.

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::{ObjectId, Repository};

pub struct Remote {
    pub name: String,
    pub address: String,
}

impl Repository {
    /// The remote of the branch that is checked out, else `origin`, else the first.
    pub fn remote(&self) -> Result<Remote> {
        let git = self.git();
        let names = git.run(&["remote"])?.to_str_lossy().into_owned();
        let of_branch = git
            .line(&["symbolic-ref", "--quiet", "--short", "HEAD"])
            .and_then(|branch| {
                git.line(&[
                    "config",
                    "--get",
                    &format!("branch.{}.remote", branch.as_bstr()),
                ])
            });

        let named = |wanted: &[u8]| names.lines().find(|name| name.as_bytes() == wanted);
        let name = named(&of_branch.unwrap_or_default())
            .or(named(b"origin"))
            .or(names.lines().next())
            .context("this repository has no remote")?;

        let address = git.line(&["remote", "get-url", "--", name])?;
        Ok(Remote {
            name: name.to_owned(),
            address: address.to_str_lossy().into_owned(),
        })
    }

    /// Whether one of a remote's branches had a commit when it was last fetched or pushed.
    pub fn is_pushed(&self, commit: &ObjectId, remote: &Remote) -> bool {
        let branches = format!("--remotes={}", remote.name);
        let question = ["rev-list", "-1", commit.as_str(), "--not", &branches, "--"];
        self.git()
            .patient()
            .run(&question)
            .is_ok_and(|unpushed| unpushed.is_empty())
    }
}
