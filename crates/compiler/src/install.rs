//! Installs a release's wheel into the user's cache, with the user's own pip.

use crate::hash::sha256;
use crate::releases::PLATFORMS;
use crate::{Error, Release, io_error};
use std::env::{self, consts};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const OWN_BINARY: &str = "or name your own binary with --heir-opt";

/// Ways to reach pip, best first. uv has no download command, but can run pip.
const PIPS: [&[&str]; 4] = [&["python3", "-m", "pip"], &["pip3"], &["pip"], &["uv", "tool", "run", "pip"]];

/// `$HEIR_FUZZ_CACHE`, or `heir-fuzz` in the user's cache folder.
pub fn cache_folder() -> PathBuf {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let base = variable("XDG_CACHE_HOME")
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .unwrap_or_else(env::temp_dir);
    let folder = variable("HEIR_FUZZ_CACHE").unwrap_or_else(|| base.join("heir-fuzz"));
    std::path::absolute(&folder).unwrap_or(folder)
}

pub(crate) fn install(release: &Release, announce: impl FnOnce()) -> Result<PathBuf, Error> {
    let releases = cache_folder().join("releases");
    let home = releases.join(release.version);
    let binary = home.join("heir/heir-opt");
    if binary.is_file() {
        return Ok(binary);
    }
    let platform =
        PLATFORMS.iter().position(|p| (p.0, p.1) == (consts::OS, consts::ARCH)).ok_or_else(|| {
            Error::Setup(format!(
                "HEIR has no release for {} on {}; build it, and name the binary with --heir-opt",
                consts::OS,
                consts::ARCH
            ))
        })?;
    let unwritable = |cause: io::Error| {
        Error::Setup(format!(
            "cannot write to {}: {cause}; set HEIR_FUZZ_CACHE to a writable folder",
            releases.display()
        ))
    };
    let lock = fs::create_dir_all(&releases)
        .and_then(|()| File::create(releases.join(".lock")))
        .map_err(unwritable)?;
    // The lock only saves a second download, so a file system without locks is no obstacle.
    drop(lock.lock());
    if binary.is_file() {
        return Ok(binary);
    }
    announce();
    let staging = tempfile::tempdir_in(&releases).map_err(unwritable)?;
    let wheel = download(release.version, PLATFORMS[platform].2, staging.path())?;
    let (expected, actual) = (release.wheels[platform], sha256(&wheel)?);
    if actual != expected {
        return Err(Error::Setup(format!(
            "the wheel of heir-py {} has the wrong checksum (SHA-256 {actual}, expected {expected}), so it was not \
             installed; check pip's index and cache, {OWN_BINARY}",
            release.version
        )));
    }
    let unpacked = staging.path().join("unpacked");
    unpack(&wheel, &unpacked).map_err(unwritable)?;
    if !binary.is_file() {
        drop(fs::remove_dir_all(&home));
        fs::rename(&unpacked, &home).map_err(unwritable)?;
    }
    Ok(binary)
}

fn download(version: &str, platform: &str, folder: &Path) -> Result<PathBuf, Error> {
    let command = |words: &[&str]| {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).stdin(Stdio::null());
        command
    };
    let works = |words: &&[&str]| {
        command(words).arg("--version").output().is_ok_and(|output| output.status.success())
    };
    let pip = PIPS.into_iter().find(works).ok_or_else(|| {
        Error::Setup(format!(
            "found neither pip nor uv, one of which must download heir-opt; install one, {OWN_BINARY}"
        ))
    })?;
    // The binary needs no Python, so the wheel is chosen for a fixed version and not for the user's.
    let output = command(pip)
        .args([
            "download",
            "--no-deps",
            "--only-binary=:all:",
            "--python-version=3.12",
            "--retries=2",
            "--platform",
            platform,
        ])
        .arg("--dest")
        .arg(folder)
        .arg(format!("heir-py=={version}"))
        .output()
        .map_err(io_error("run pip"))?;
    let files = fs::read_dir(folder).map_err(io_error("list pip's downloads"))?.flatten();
    files.map(|entry| entry.path()).find(|path| path.extension().is_some_and(|end| end == "whl")).ok_or_else(|| {
        let log = String::from_utf8_lossy(&output.stderr);
        let reason = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("no message");
        Error::Setup(format!(
            "pip could not download heir-py {version} ({reason}); check the network and pip's index settings, {OWN_BINARY}"
        ))
    })
}

/// Unpacks heir-opt, and the ABC binary and technology maps that its Yosys pass needs.
fn unpack(wheel: &Path, folder: &Path) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(File::open(wheel)?)?;
    fs::create_dir_all(folder.join("heir/techmaps"))?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let is_program = matches!(entry.name(), "heir/heir-opt" | "heir/abc_bin");
        let wanted = entry.is_file() && (is_program || entry.name().starts_with("heir/techmaps/"));
        if let Some(name) = entry.enclosed_name().filter(|_| wanted) {
            let mut file = File::create(folder.join(name))?;
            io::copy(&mut entry, &mut file)?;
            file.set_permissions(fs::Permissions::from_mode(if is_program { 0o755 } else { 0o644 }))?;
        }
    }
    Ok(())
}
