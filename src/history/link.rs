//! The web address of a line, made from a remote's. Nothing here uses the network.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::{BString, ByteSlice};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Deserialize;

use super::Revision;
use crate::checkout::{Checkout, ObjectId, Repository, Skip};
use crate::lang::diff::{Diff, Side};
use crate::search::Place;

const FORGES: &str = include_str!("../../assets/forges.toml");

/// The files that forges show as pages, which have no lines.
const RENDERED: [&str; 6] = ["md", "markdown", "rst", "adoc", "asciidoc", "org"];

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');
const ESCAPED_IN_REMOTE: &AsciiSet = &ESCAPED_IN_PATH.remove(b'%');

#[derive(Clone, Debug)]
pub struct Link {
    pub address: String,
    pub commit: ObjectId,
    pub remote: String,
    pub is_pushed: bool,
    /// If it is not, the address is of the nearest line that is.
    pub is_committed: bool,
}

#[derive(Default, Deserialize)]
struct Forge {
    template: String,
    /// What makes it show the lines of a file that it would render.
    #[serde(default)]
    as_source: String,
    hosts: Vec<String>,
}

/// The parts of a remote's address. It has no room for a user or a password.
struct Site<'a> {
    scheme: &'a str,
    host: &'a str,
    /// Only that of the web. SSH's is left out.
    port: Option<&'a str>,
    path: &'a str,
}

/// Makes the links of one revision. What Git says of the remote is asked for once.
pub struct Linker<'a> {
    checkout: &'a Checkout,
    revision: &'a Revision,
    /// The user's for each host, or a forge's name.
    templates: &'a BTreeMap<String, String>,
    /// By the top of a submodule, or `None` for the checkout's own repository.
    homes: HashMap<Option<PathBuf>, Arc<Home>>,
    /// Links mostly come file by file.
    last_file: Option<(BString, Arc<LinkedFile>)>,
}

/// What the links into one repository share.
struct Home {
    repository: Arc<Repository>,
    commit: ObjectId,
    remote: String,
    is_pushed: bool,
    /// Its template has the site filled in.
    forge: Forge,
}

struct LinkedFile {
    home: Arc<Home>,
    /// Its path in the commit.
    path: Vec<u8>,
    lines: usize,
    diff: Diff,
}

impl<'a> Linker<'a> {
    pub fn new(
        checkout: &'a Checkout,
        revision: &'a Revision,
        templates: &'a BTreeMap<String, String>,
    ) -> Linker<'a> {
        Linker {
            checkout,
            revision,
            templates,
            homes: HashMap::new(),
            last_file: None,
        }
    }

    /// Line 0 stands for the whole file.
    pub fn link(&mut self, place: &Place) -> Result<Link> {
        let file = match self
            .last_file
            .take()
            .filter(|(path, _)| *path == place.path)
        {
            Some((_, file)) => file,
            None => self.file(&place.path)?.into(),
        };
        self.last_file = Some((place.path.clone(), file.clone()));

        let LinkedFile {
            home,
            path,
            lines,
            diff,
        } = &*file;
        ensure!(
            place.line as usize <= *lines,
            "{} has no line {}: it has {lines}",
            place.path,
            place.line
        );

        let forge = &home.forge;
        let template = match place.line {
            0 => forge.template.split('#').next().unwrap_or_default(),
            _ if is_rendered(path) => {
                &forge
                    .template
                    .replacen('#', &format!("{}#", forge.as_source), 1)
            }
            _ => &forge.template,
        };
        let path = [&home.repository.prefix[..], path].concat();
        let address = template
            .replace("{commit}", home.commit.as_str())
            .replace(
                "{line}",
                &diff.nearest_line(Side::After, place.line).to_string(),
            )
            .replace(
                "{path}",
                &percent_encode(&path, ESCAPED_IN_PATH).to_string(),
            );

        Ok(Link {
            address,
            is_pushed: home.is_pushed,
            is_committed: !diff.is_changed(Side::After, place.line),
            commit: home.commit.clone(),
            remote: home.remote.clone(),
        })
    }

    fn file(&mut self, path: &[u8]) -> Result<LinkedFile> {
        let top = self.checkout.other_repository(path);
        let is_as_on_disk = self.revision.is_working() || top.is_some();
        let home = match self.homes.get(&top) {
            Some(home) => home.clone(),
            None => self.home(path)?.into(),
        };
        self.homes.insert(top, home.clone());

        let now = self.revision.text(self.checkout, path);
        let now = now.map_err(|skip| anyhow!("{}: {}", path.as_bstr(), skip.reason()))?;
        let inside = if is_as_on_disk {
            self.checkout.repository_of(path)?.1
        } else {
            path.into()
        };
        let (path, committed) = committed_file(&home.repository, &home.commit, &inside)?;

        Ok(LinkedFile {
            home,
            path,
            lines: now.lines().count().max(1),
            diff: Diff::of(&committed, &now),
        })
    }

    fn home(&self, path: &[u8]) -> Result<Home> {
        let (repository, _, commit) = self.revision.past_of(self.checkout, path)?;
        let remote = repository.remote()?;
        let site = Site::read(&remote.address)
            .with_context(|| format!("the remote {} is on no web host", remote.name))?;
        let forge = forge_of(site.host, self.templates)?;

        Ok(Home {
            is_pushed: repository.is_pushed(&commit, &remote),
            forge: Forge {
                template: site.fill_in(&forge.template),
                ..forge
            },
            repository,
            commit,
            remote: remote.name,
        })
    }

    /// Whether a file's repository has a remote that links can lead to.
    pub fn has_home(&self, path: &[u8]) -> bool {
        self.homes
            .contains_key(&self.checkout.other_repository(path))
    }
}

/// A file's path and text in a commit, which a staged rename has not reached.
fn committed_file(
    repository: &Repository,
    commit: &ObjectId,
    path: &[u8],
) -> Result<(Vec<u8>, Vec<u8>)> {
    let read = |path: &[u8]| Ok((path.to_vec(), repository.text_in(commit, path)?));
    let renamed = || read(&repository.name_before_staging(path).ok_or(Skip::Vanished)?);

    read(path)
        .or_else(|skip| {
            if skip == Skip::Vanished {
                renamed()
            } else {
                Err(skip)
            }
        })
        .map_err(|skip| match skip {
            Skip::Vanished => anyhow!("{} is not committed", path.as_bstr()),
            skip => anyhow!("{}: {}", path.as_bstr(), skip.reason()),
        })
}

fn is_rendered(path: &[u8]) -> bool {
    let ending = path.rsplit_str(".").next().unwrap_or_default();
    RENDERED
        .iter()
        .any(|rendered| ending.eq_ignore_ascii_case(rendered.as_bytes()))
}

fn forge_of(host: &str, templates: &BTreeMap<String, String>) -> Result<Forge> {
    let mut forges: BTreeMap<String, Forge> = toml::from_str(FORGES)?;
    let names = forges.keys().cloned().collect::<Vec<_>>().join(", ");

    if let Some(own) = templates.get(host) {
        return match forges.remove(own) {
            Some(forge) => Ok(forge),
            None if own.contains("{path}") => Ok(Forge {
                template: own.clone(),
                ..Forge::default()
            }),
            None => bail!(
                "under [links], {host} needs one of {names}, or a template with {{path}} in it"
            ),
        };
    }

    let host = host.to_lowercase();
    let known = forges
        .into_values()
        .find(|forge| forge.hosts.iter().any(|word| host.contains(word)));
    known.with_context(|| {
        format!(
            "the links of {host} are not known: under [links] in config.toml, \
             set \"{host}\" to one of {names}, or to a template"
        )
    })
}

impl<'a> Site<'a> {
    /// `https://user:secret@host:8443/a/b.git`, `ssh://git@host:22/a/b` or `git@host:a/b.git`.
    fn read(address: &'a str) -> Option<Site<'a>> {
        let (scheme, rest) = address.split_once("://").unwrap_or(("", address));

        let separator = if scheme.is_empty() { ':' } else { '/' };

        // A password may have a slash in it, though it should not: `user:se/cret@host`.
        let first = rest.split('/').next()?;
        let is_port = |text: &str| text.parse::<u16>().is_ok();
        let is_cut_password = !scheme.is_empty()
            && !first.contains('@')
            && first
                .split_once(':')
                .is_some_and(|(_, after)| !is_port(after));
        let last_at = if is_cut_password {
            rest.rfind('@')
        } else {
            first.rfind('@')
        };

        let rest = rest[last_at.map_or(0, |at| at + 1)..]
            .split(['?', '#'])
            .next()?;
        let (authority, path) = rest.split_once(separator)?;
        let (host, port) = authority
            .split_once(':')
            .map_or((authority, None), |(host, port)| (host, Some(port)));

        let is_host = !host.is_empty()
            && host
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-._".contains(letter));
        let is_web = scheme.starts_with("http");
        (is_host && scheme != "file").then_some(Site {
            scheme: if scheme == "http" { scheme } else { "https" },
            host,
            port: port.filter(|port| is_web && is_port(port)),
            path: path.trim_matches('/'),
        })
    }

    fn fill_in(&self, template: &str) -> String {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let path = percent_encode(self.path.as_bytes(), ESCAPED_IN_REMOTE).to_string();
        template
            .replace("{site}", &format!("{}://{}{port}", self.scheme, self.host))
            .replace("{host}", self.host)
            .replace("{repository}", path.strip_suffix(".git").unwrap_or(&path))
            .replace("{remote_path}", &path)
    }
}
