//! The web address of a line, made from a remote's. Nothing here uses the network.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Deserialize;

use super::Revision;
use crate::checkout::{Checkout, ObjectId, Repository, Skip};
use crate::lang::diff::{Diff, Side};
use crate::search::Place;

const FORGES: &str = include_str!("../../assets/forges.toml");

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

#[derive(Deserialize)]
struct Forge {
    template: String,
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

/// Line 0 stands for the whole file. `templates` has the user's for each host, or a forge's name.
pub fn link(
    checkout: &Checkout,
    revision: &Revision,
    place: &Place,
    templates: &BTreeMap<String, String>,
) -> Result<Link> {
    let (repository, path) = revision.repository_of(checkout, &place.path)?;
    let remote = repository.remote()?;
    let site = Site::read(&remote.address)
        .with_context(|| format!("the remote {} is on no web host", remote.name))?;
    let template = template_for(site.host, templates)?;

    let is_of_root = checkout.other_repository(&place.path).is_none();
    let commit = if is_of_root {
        revision
    } else {
        &Revision::Working
    }
    .commit(&repository)?;
    let now = revision
        .text(checkout, &place.path)
        .map_err(|skip| anyhow!("{}: {}", place.path, skip.reason()))?;
    let count = now.lines().count().max(1);
    ensure!(
        place.line as usize <= count,
        "{} has no line {}: it has {count}",
        place.path,
        place.line
    );

    let (path, committed) = committed_file(&repository, &commit, &path)?;
    let diff = Diff::of(&committed, &now);

    let template = match place.line {
        0 => template.split('#').next().unwrap_or_default(),
        _ => &template,
    };
    let path = [&repository.prefix[..], &path].concat();
    let address = site
        .fill_in(template)
        .replace("{commit}", commit.as_str())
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
        is_pushed: repository.is_pushed(&commit, &remote),
        is_committed: !diff.is_changed(Side::After, place.line),
        commit,
        remote: remote.name,
    })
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

fn template_for(host: &str, templates: &BTreeMap<String, String>) -> Result<String> {
    let mut forges: BTreeMap<String, Forge> = toml::from_str(FORGES)?;
    let names = forges.keys().cloned().collect::<Vec<_>>().join(", ");

    if let Some(own) = templates.get(host) {
        return match forges.remove(own) {
            Some(forge) => Ok(forge.template),
            None if own.contains("{path}") => Ok(own.clone()),
            None => bail!(
                "under [links], {host} needs one of {names}, or a template with {{path}} in it"
            ),
        };
    }

    let host = host.to_lowercase();
    let known = forges
        .into_values()
        .find(|forge| forge.hosts.iter().any(|word| host.contains(word)));
    known.map(|forge| forge.template).with_context(|| {
        format!("the links of {host} are not known: under [links] in config.toml, set \"{host}\" to one of {names}, or to a template")
    })
}

impl<'a> Site<'a> {
    /// `https://user:secret@host:8443/a/b.git`, `ssh://git@host:22/a/b` or `git@host:a/b.git`.
    fn read(address: &'a str) -> Option<Site<'a>> {
        let (scheme, rest) = address.split_once("://").unwrap_or(("", address));

        // A password can hold any sign, so all up to the last `@` goes.
        let rest = rest.rsplit('@').next()?;
        let rest = rest.split(['?', '#']).next()?;
        let (authority, path) = rest.split_once(if scheme.is_empty() { ':' } else { '/' })?;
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
            port: port.filter(|port| is_web && port.parse::<u16>().is_ok()),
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
