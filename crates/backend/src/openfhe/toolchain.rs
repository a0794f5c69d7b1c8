//! The C++ compiler, and what it builds once for all programs.

use super::library::Library;
use crate::{Host, Missing, write_file};
use heir_fuzz_compiler::Error;
use heir_fuzz_process::Command;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) const IO: &str = include_str!("cpp/io.h");
pub(super) const REAL: &str = include_str!("cpp/real.h");
const THIN: &str = include_str!("cpp/thin.h");
const LEAN: &str = include_str!("cpp/lean.h");
const RUNNER: &str = include_str!("cpp/runner.cpp");

/// With the assertions, an index out of range aborts, and does not read what happens to lie there.
pub(super) const FLAGS: [&str; 4] = ["-std=c++17", "-O0", "-w", "-D_GLIBCXX_ASSERTIONS"];

pub(super) struct Toolchain {
    compiler: PathBuf,
    /// The compiler, the library and the flags.
    identity: String,
    pub library: Library,
    /// Holds the runner, and the precompiled thin headers.
    thin: PathBuf,
}

/// By the user's choice of library. A failure is kept too, so that it costs its time once.
type Toolchains = BTreeMap<Option<PathBuf>, Result<Arc<Toolchain>, Missing>>;
static TOOLCHAINS: Mutex<Toolchains> = Mutex::new(BTreeMap::new());

pub(super) fn find_compiler(host: &Host) -> Result<PathBuf, Missing> {
    let remedy = "install one (apt install g++), or name it in CXX";
    host.find("CXX", &["g++", "c++", "clang++"]).ok_or_else(|| Missing::new("a C++ compiler", remedy))
}

/// Gives the first error, if there is one.
fn build(command: Command) -> Result<Result<(), String>, Error> {
    let finished = command.run()?;
    let error = finished.stderr.lines().find(|line| line.contains("error"));
    Ok(if finished.succeeded() { Ok(()) } else { Err(error.map_or_else(|| finished.ending(), String::from)) })
}

impl Toolchain {
    /// What is known to be missing, without installing or building anything.
    pub fn missing(host: &Host) -> Option<Missing> {
        let own = host.tools.openfhe.as_ref().and_then(|folder| Library::in_folder(folder, true).err());
        let earlier = || TOOLCHAINS.try_lock()?.get(&host.tools.openfhe)?.clone().err();
        find_compiler(host).err().or(own).or_else(earlier)
    }

    pub fn of(host: &Host) -> Result<Result<Arc<Self>, Missing>, Error> {
        let mut known = TOOLCHAINS.lock();
        if !known.contains_key(&host.tools.openfhe) {
            known.insert(host.tools.openfhe.clone(), Self::prepare(host)?.map(Arc::new));
        }
        Ok(known[&host.tools.openfhe].clone())
    }

    fn prepare(host: &Host) -> Result<Result<Self, Missing>, Error> {
        let compiler = match find_compiler(host) {
            Ok(compiler) => compiler,
            Err(missing) => return Ok(Err(missing)),
        };
        let library = match Library::find(host)? {
            Ok(library) => library,
            Err(missing) => return Ok(Err(missing)),
        };
        let version = host.setup_command(&compiler).arg("--version").run()?.stdout;
        let identity = format!("{version} {FLAGS:?} {:?} {}", library.link_flags(), library.stamp);
        let mut toolchain = Self { compiler, identity, library, thin: PathBuf::new() };
        let ingredients = [toolchain.identity.as_str(), IO, THIN, LEAN, RUNNER];
        match host.cached("openfhe-thin", &ingredients, |folder| toolchain.build_thin(host, folder))? {
            Ok(folder) => toolchain.thin = folder,
            Err(why) => {
                let remedy = format!("name another in CXX, as {} says: {why}", toolchain.compiler.display());
                return Ok(Err(Missing::new("a C++ compiler that builds against OpenFHE", remedy)));
            }
        }
        Ok(Ok(toolchain))
    }

    fn with_flags<'a>(&self, command: Command<'a>, folder: &Path) -> Command<'a> {
        // Messages are matched, so they must be in English, with plain quotes.
        command.folder(folder).args(FLAGS).env("LC_ALL", "C")
    }

    fn setup<'a>(&self, host: &Host<'a>, folder: &Path) -> Command<'a> {
        self.with_flags(host.setup_command(&self.compiler), folder)
    }

    fn build_thin(&self, host: &Host, folder: &Path) -> Result<Result<(), String>, Error> {
        host.announce("building the runner for OpenFHE, once");
        for (name, text) in [("io.h", IO), ("thin.h", THIN), ("lean.h", LEAN), ("runner.cpp", RUNNER)] {
            write_file(folder, name, text)?;
        }
        // Batches link to the runner. Its unoptimised copies of inline functions must not replace the library's.
        let runner = self
            .setup(host, folder)
            .args(["-rdynamic", "-fvisibility-inlines-hidden", "runner.cpp", "-o", "runner"])
            .args(self.library.include_flags())
            .args(self.library.link_flags())
            .arg("-ldl");
        let header = |name| {
            self.setup(host, folder)
                .args(["-fPIC", "-x", "c++-header", name, "-o"])
                .arg(format!("{name}.gch"))
        };
        for command in [runner, header("thin.h"), header("lean.h")] {
            if let Err(why) = build(command)? {
                return Ok(Err(why));
            }
        }
        Ok(Ok(()))
    }

    pub fn runner(&self) -> PathBuf {
        self.thin.join("runner")
    }

    /// Builds `source` against the thin `header`, into a library for the runner.
    pub fn thin_command<'a>(
        &self,
        host: &Host<'a>,
        folder: &Path,
        header: &str,
        source: &str,
        output: &str,
    ) -> Command<'a> {
        self.with_flags(host.build_command(&self.compiler), folder)
            .arg("-include")
            .arg(self.thin.join(header))
            .args(["-pipe", "-fPIC", "-shared", "-nodefaultlibs", source, "-o", output])
    }

    /// Builds `source` against OpenFHE's own headers, into a program.
    pub fn real_command<'a>(
        &self,
        host: &Host<'a>,
        folder: &Path,
        source: &str,
        output: &str,
    ) -> Result<Result<Command<'a>, String>, Error> {
        let headers = host.cached("openfhe-real", &[&self.identity, IO, REAL], |folder| {
            host.announce("precompiling the headers of OpenFHE, once");
            write_file(folder, "io.h", IO)?;
            write_file(folder, "real.h", REAL)?;
            let command = self.setup(host, folder).args(self.library.include_flags());
            build(command.args(["-x", "c++-header", "real.h", "-o", "real.h.gch"]))
        })?;
        Ok(headers.map(|headers| {
            self.with_flags(host.build_command(&self.compiler), folder)
                .arg("-include")
                .arg(headers.join("real.h"))
                .args(self.library.include_flags())
                .args(["-pipe", source, "-o", output])
                .args(self.library.link_flags())
        }))
    }
}
