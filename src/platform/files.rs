//! Paths, and files on the disk.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use bstr::{BStr, ByteSlice};

/// Linux watches one folder at a time. Elsewhere one watch covers the tree.
pub const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

pub const NANOSECONDS_IN_SECOND: i64 = 1_000_000_000;

/// The modes of a folder and of a file that only their owner may use.
const PRIVATE_FOLDER: u32 = 0o700;
const PRIVATE_FILE: u32 = 0o600;
const READ_ONLY_FILE: u32 = 0o400;

pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub fn bytes_of(path: &(impl AsRef<OsStr> + ?Sized)) -> &BStr {
    path.as_ref().as_bytes().as_bstr()
}

/// The values that change when a file does. Times are in nanoseconds since 1970.
pub struct FileIdentity {
    pub size: i64,
    pub inode: i64,
    pub written: i64,
    /// The last change of any kind. Unlike `written`, no program can set it back.
    pub changed: i64,
}

impl FileIdentity {
    pub fn of(metadata: &Metadata) -> FileIdentity {
        let nanoseconds = |seconds: i64, fraction: i64| {
            let whole = seconds.wrapping_mul(NANOSECONDS_IN_SECOND);
            whole.wrapping_add(fraction)
        };
        FileIdentity {
            size: metadata.size() as i64,
            inode: metadata.ino() as i64,
            written: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// Tells a folder from another that later has its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FolderIdentity {
    device: u64,
    inode: u64,
}

impl FolderIdentity {
    pub fn of(path: &Path) -> Option<FolderIdentity> {
        let metadata = path.metadata().ok()?;
        Some(FolderIdentity {
            device: metadata.dev(),
            inode: metadata.ino(),
        })
    }
}

/// What a symbolic link stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Links {
    #[default]
    Skipped,
    Followed,
}

impl Links {
    pub fn metadata(self, path: &Path) -> io::Result<Metadata> {
        match self {
            Links::Skipped => path.symlink_metadata(),
            Links::Followed => path.metadata(),
        }
    }
}

/// Opens what was a regular file a moment ago. If it is now a FIFO, this does not wait.
pub fn open_regular(path: &Path, links: Links) -> io::Result<File> {
    let flags = match links {
        Links::Skipped => libc::O_NONBLOCK | libc::O_NOFOLLOW,
        Links::Followed => libc::O_NONBLOCK,
    };
    OpenOptions::new().read(true).custom_flags(flags).open(path)
}

/// So many bytes from a place in a file.
pub fn read_at(file: &File, start: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, start)?;
    Ok(bytes)
}

pub fn stdout_as_file() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(PRIVATE_FOLDER)
        .create(path)
}

/// Opens a file for writing, and makes it, for its owner alone, if it is not there.
pub fn open_private(path: &Path) -> io::Result<File> {
    OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(false)
        .mode(PRIVATE_FILE)
        .open(path)
}

/// Makes a file that its owner may only read, and the folders on the way to it.
pub fn write_read_only(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_private_folder(path.parent().unwrap_or(path))?;
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(READ_ONLY_FILE)
        .open(path)?;
    file.write_all(bytes)
}

pub fn is_executable(metadata: &Metadata) -> bool {
    metadata.permissions().mode() & 0o100 != 0
}

/// Resolves `.` and `..` by the text alone, since the folders may be gone.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

/// The file that runs for a program's name, by `$PATH` and through any links.
pub fn real_program(name: &Path) -> Option<PathBuf> {
    if bytes_of(name).contains(&b'/') {
        return name.canonicalize().ok();
    }

    let can_run = |file: &PathBuf| {
        let is_program =
            |found: Metadata| found.is_file() && found.permissions().mode() & 0o111 != 0;
        file.metadata().is_ok_and(is_program)
    };
    let folders = std::env::var_os("PATH")?;
    let mut files = std::env::split_paths(&folders).map(|folder| folder.join(name));
    files.find(can_run)?.canonicalize().ok()
}
