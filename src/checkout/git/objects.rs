//! Reads a repository's objects as they are stored, through runs of `git cat-file` that are kept.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, MutexGuard, PoisonError};

use bstr::ByteSlice;

use super::{Repository, process};
use crate::checkout::Skip;
use crate::checkout::read::{LARGEST_FILE, text_from};

/// How much of an id is shown.
const SHORT: usize = 10;

/// All the hexadecimal digits of an object's name. No option of Git's looks like one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(Arc<str>);

impl ObjectId {
    pub fn read(digits: &[u8]) -> Option<ObjectId> {
        let is_id = matches!(digits.len(), 40 | 64) && digits.iter().all(u8::is_ascii_hexdigit);
        Some(ObjectId(
            str::from_utf8(digits).ok().filter(|_| is_id)?.into(),
        ))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self) -> &str {
        &self.0[..SHORT]
    }
}

/// What Git says to a name.
enum Stored {
    Object { is_blob: bool, bytes: Vec<u8> },
    Missing,
}

pub(super) struct Reader {
    git: Child,
    names: ChildStdin,
    objects: BufReader<ChildStdout>,
}

impl Reader {
    fn start(repository: &Repository) -> Option<Reader> {
        let mut command = repository.git().command();
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stderr(Stdio::null());

        let mut git = process::start(&mut command).ok()?;
        Some(Reader {
            names: git.stdin.take()?,
            objects: BufReader::new(git.stdout.take()?),
            git,
        })
    }

    /// The answer is `ID TYPE SIZE` and then the object, or the name and `missing`.
    fn read(&mut self, name: &[u8]) -> io::Result<Stored> {
        self.names.write_all(&[name, b"\n"].concat())?;
        let mut head = Vec::new();
        self.objects.read_until(b'\n', &mut head)?;

        let mut words = head.trim_end().rsplit_str(" ");
        let last = words.next().filter(|last| !last.is_empty());
        let last = last.ok_or(io::ErrorKind::UnexpectedEof)?;
        let Ok(size) = last.to_str_lossy().parse::<u64>() else {
            return Ok(Stored::Missing);
        };
        if size > LARGEST_FILE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }

        // A line feed follows the object.
        let mut bytes = vec![0; size as usize + 1];
        self.objects.read_exact(&mut bytes)?;
        bytes.pop();

        let is_blob = words.next() == Some(b"blob");
        Ok(Stored::Object { is_blob, bytes })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        process::end(&mut self.git);
    }
}

impl Repository {
    /// A blob as text, by the same rules as a file on the disk.
    pub fn text(&self, blob: &ObjectId) -> Result<Vec<u8>, Skip> {
        let bytes = self.bytes(blob)?;
        text_from(&bytes[..], bytes.len() as u64)
    }

    /// A file's text in a commit.
    pub fn text_in(&self, commit: &ObjectId, path: &[u8]) -> Result<Vec<u8>, Skip> {
        // A name is one line, so such a path is found the slow way.
        if path.contains(&b'\n') || path.ends_with(b"\r") {
            return self.text(&self.node(commit, path).ok_or(Skip::Vanished)?.id);
        }

        match self.stored(&[commit.as_str().as_bytes(), b":", &self.prefix, path].concat())? {
            Stored::Object {
                is_blob: true,
                bytes,
            } => text_from(&bytes[..], bytes.len() as u64),
            Stored::Object { .. } => Err(Skip::Special),
            Stored::Missing if self.node(commit, path).is_some() => Err(Skip::Unfetched),
            Stored::Missing => Err(Skip::Vanished),
        }
    }

    pub(in crate::checkout) fn bytes_in(&self, commit: &ObjectId, path: &[u8]) -> Option<Vec<u8>> {
        self.bytes(&self.node(commit, path)?.id).ok()
    }

    pub(super) fn bytes(&self, id: &ObjectId) -> Result<Vec<u8>, Skip> {
        match self.stored(id.as_str().as_bytes())? {
            Stored::Object { bytes, .. } => Ok(bytes),
            Stored::Missing => Err(Skip::Unfetched),
        }
    }

    fn stored(&self, name: &[u8]) -> Result<Stored, Skip> {
        // One that was idle may have died, as of a Ctrl-C that was meant for the editor.
        let idle = self.idle_readers().pop();
        let readers = idle
            .into_iter()
            .chain(std::iter::once_with(|| Reader::start(self)).flatten());

        let mut failure = Skip::Failed;
        for mut reader in readers {
            match reader.read(name) {
                Ok(stored) => {
                    self.idle_readers().push(reader);
                    return Ok(stored);
                }
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    return Err(Skip::TooLarge);
                }
                // Some versions of Git die of an object that they may not fetch.
                Err(_) => failure = Skip::Unfetched,
            }
        }
        Err(failure)
    }

    fn idle_readers(&self) -> MutexGuard<'_, Vec<Reader>> {
        self.readers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
